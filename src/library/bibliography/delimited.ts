import { CsvError, parse } from "csv-parse/sync";
import { CarrelError } from "../../errors.ts";
import { bibliographyWords } from "../../wording/bibliography.ts";
import { findHeader, MOST_ROWS_ABOVE } from "./table.ts";

const SEPARATORS = [",", ";", "\t", "|"];
const LENIENT = { relax_column_count: true, relax_quotes: true, record_delimiter: "\n" };

/** The separator that makes the most sense of the header, if any does. */
export function separatorOf(text: string): string | undefined {
  const lines = text.slice(0, 100_000).split("\n", MOST_ROWS_ABOVE);
  const known = SEPARATORS.map((separator) => findHeader(lines.map((line) => line.split(separator)))?.known ?? 0);
  return Math.max(...known) > 0 ? SEPARATORS[known.indexOf(Math.max(...known))] : undefined;
}

export function rowsOfCsv(text: string): string[][] {
  const delimiter = separatorOf(text) ?? ",";
  // Web of Science parts its cells with tabs and quotes none, so a title may start with a quotation mark.
  const quote = !/^PT\tAU\t/.test(text);
  // In a list of one column, a comma is part of the title.
  const isList = findHeader([[text.trimStart().split("\n", 1)[0] ?? ""]]) !== undefined;
  try {
    const rows: string[][] = parse(text, {
      ...LENIENT,
      delimiter: isList ? "\0" : delimiter,
      quote,
      ltrim: delimiter !== "\t",
    });
    // The apostrophe keeps a spreadsheet from running the cell as a formula.
    return rows.map((cells) => cells.map((cell) => cell.replace(/^'(?=\s*[=+\-@＝＋－＠])/, "")));
  } catch (cause) {
    if (!(cause instanceof CsvError)) throw cause;
    throw new CarrelError("bad_csv", bibliographyWords.openQuote(Number(cause.records) + 1), { cause });
  }
}
