import { unzipSync } from "fflate";
import { Parser } from "htmlparser2";
import { CarrelError } from "../../errors.ts";
import { bibliographyWords } from "../../wording/bibliography.ts";
import { findHeader } from "./table.ts";

const PARTS = /^xl\/(?:sharedStrings|worksheets\/sheet\d+)\.xml$/;
/** Excel's own last row, and more columns than any export has. */
const [MOST_ROWS, MOST_COLUMNS] = [1_048_576, 500];

/** Calls `onCell` with the text of each `si` or `c` element, without phonetic guides or formulas. */
function readCells(xml: Uint8Array, onCell: (text: string, attributes: Record<string, string>) => void): void {
  const open: string[] = [];
  let [text, attributes] = ["", {}];
  const parser = new Parser(
    {
      onopentag(name, given) {
        open.push(name.replace(/^\w+:/, ""));
        if (open.at(-1) === "si" || open.at(-1) === "c") [text, attributes] = ["", given];
      },
      ontext(part) {
        if (/^[tv]$/.test(open.at(-1) ?? "") && !open.includes("rPh")) text += part;
      },
      onclosetag() {
        if (!/^(?:si|c)$/.test(open.pop() ?? "")) return;
        onCell(
          text.replace(/_x([\da-f]{4})_/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16))),
          attributes,
        );
      },
    },
    { xmlMode: true },
  );
  parser.end(new TextDecoder().decode(xml));
}

function rowsOfSheet(xml: Uint8Array, strings: string[]): string[][] {
  const rows: string[][] = [];
  readCells(xml, (text, { r = "", t }) => {
    const [, letters = "", number = "0"] = /^([A-Z]+)(\d+)$/.exec(r) ?? [];
    const column = [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
    if (text === "" || column < 1 || column > MOST_COLUMNS || Number(number) > MOST_ROWS) return;
    rows[Number(number) - 1] ??= [];
    const cells = rows[Number(number) - 1] ?? [];
    cells[column - 1] = t === "s" ? (strings[Number(text)] ?? "") : text;
  });
  const width = rows.reduce((most, { length }) => Math.max(most, length), 0);
  return Array.from(rows, (cells) => (cells ? Array.from({ length: width }, (_, at) => cells[at] ?? "") : []));
}

/** The rows of the first sheet that lists papers. */
export function rowsOfWorkbook(bytes: Uint8Array, mostBytes: number): string[][] {
  let parts: Record<string, Uint8Array>;
  let size = 0;
  try {
    parts = unzipSync(bytes, {
      filter({ name, originalSize }) {
        size += PARTS.test(name) ? originalSize : 0;
        return PARTS.test(name) && size <= mostBytes;
      },
    });
  } catch (cause) {
    throw new CarrelError("bad_workbook", bibliographyWords.badWorkbook, { cause });
  }
  if (size > mostBytes) throw new CarrelError("file_too_large", bibliographyWords.tooLarge(mostBytes / 2 ** 20));
  const { "xl/sharedStrings.xml": shared, ...sheets } = parts;
  const strings: string[] = [];
  if (shared) readCells(shared, (text) => strings.push(text));
  const tables = Object.entries(sheets)
    .sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }))
    .map(([, xml]) => rowsOfSheet(xml, strings));
  if (!tables[0]) throw new CarrelError("bad_workbook", bibliographyWords.badWorkbook);
  return tables.find(findHeader) ?? tables[0];
}
