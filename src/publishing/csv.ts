import { stringify } from "csv-stringify/sync";

/** Spreadsheets run a cell that starts so, even after spaces or in full-width form. */
const FORMULA = /^(?:[\t\r]|[\s\p{Cc}]*[=+\-@＝＋－＠])/u;

/** Text stays text, and only a number is a number. The byte-order mark makes Excel read UTF-8. */
export function writeCsv(rows: (string | number)[][]): Uint8Array {
  const safe = rows.map((row) =>
    row.map((cell) => (typeof cell === "string" && FORMULA.test(cell) ? `'${cell}` : cell)),
  );
  return new TextEncoder().encode(stringify(safe, { bom: true, quoted_string: true, record_delimiter: "windows" }));
}
