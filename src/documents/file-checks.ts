import { CarrelError } from "../errors.ts";
import { documentWords, type OtherFormat } from "../wording/documents.ts";

/** Download scripts and mail gateways put headers, warnings or a whole page before the PDF. */
const HEADER_SEARCH_BYTES = 65_536;
const ZIP = "PK\x03\x04";
const GZIP = "\x1f\x8b";
const OLD_OFFICE = "\xd0\xcf\x11\xe0";

export function checkSize(byteCount: number, name: string, limitMb: number): void {
  if (byteCount > limitMb * 2 ** 20) throw new CarrelError("file_too_large", documentWords.tooLarge(name, limitMb));
}

/** The PDF from its header on. Throws for whatever can be told from the bytes alone. */
export function wholePdf(bytes: Uint8Array, name: string): Uint8Array {
  if (bytes.length === 0) throw new CarrelError("file_empty", documentWords.empty(name));
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const head = file.toString("latin1", 0, HEADER_SEARCH_BYTES);
  const start = head.search(/%PDF-/);
  const format = otherFormat(head, file);
  const onlyMentionsPdf = format === "html" && !file.includes("endobj");
  if (start < 0 || format === "zip" || format === "word" || onlyMentionsPdf) {
    throw new CarrelError("file_not_pdf", documentWords.notPdf(name, format));
  }
  if (isCutOff(file)) throw new CarrelError("file_damaged", documentWords.truncated(name));
  return bytes.subarray(start);
}

function otherFormat(head: string, file: Buffer): OtherFormat {
  if (head.startsWith(ZIP)) return file.includes("word/document.xml") ? "word" : "zip";
  if (head.startsWith(GZIP)) return "zip";
  if (head.startsWith(OLD_OFFICE) || head.startsWith("{\\rtf")) return "word";
  // Dropping zero bytes finds the tags of a page saved as UTF-16.
  return /<(!doctype html|html|head|body|script)\b/i.test(head.slice(0, 4096).replaceAll("\0", "")) ? "html" : "other";
}

/** pdf.js would rebuild half a file without a word. Linearised and updated files hold several end marks. */
function isCutOff(file: Buffer): boolean {
  const end = Math.max(file.lastIndexOf("%%EOF"), file.lastIndexOf("startxref"));
  return end < 0 || /\d \d{1,5} obj\b|endobj/.test(file.toString("latin1", end, end + HEADER_SEARCH_BYTES));
}
