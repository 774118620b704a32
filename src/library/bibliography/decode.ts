import { isUtf8 } from "node:buffer";

/** A word in a Western language has few accented letters in a row; one in Cyrillic or Greek has nothing else. */
const LONGEST_WESTERN_RUN = 3;

function decoded(bytes: Uint8Array, encoding: string): string | undefined {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

function utf16Of(bytes: Uint8Array): string | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf-16be";
  const start = bytes.subarray(0, 400);
  const [even = 0, odd = 0] = [0, 1].map((side) => start.filter((byte, at) => byte === 0 && at % 2 === side).length);
  if (Math.max(even, odd) < start.length / 8) return undefined;
  return odd > even ? "utf-16le" : "utf-16be";
}

const share = (parts: string[], test: (part: string) => boolean): number => parts.filter(test).length / parts.length;

/**
 * Text in UTF-8, UTF-16, GBK or Windows-1252, and nothing for any other bytes. A bibliography is mostly ASCII, which
 * misleads detectors that count letters, so this looks only at the runs of other bytes.
 */
export function decodeText(bytes: Uint8Array): string | undefined {
  const utf16 = utf16Of(bytes);
  if (utf16) return decoded(bytes, utf16);
  if (isUtf8(bytes)) return decoded(bytes, "utf-8");
  const raw = Buffer.from(bytes.buffer, bytes.byteOffset, Math.min(bytes.length, 20_000_000)).toString("latin1");
  const runs = raw.match(/[\x80-\xff]+/g) ?? ["\x80"];
  // Both bytes of a common Chinese character are above 0xA0. So are those of Korean, whose first is below 0xC9.
  const pairs = raw.match(/[\x81-\xfe]./gs) ?? [];
  const isKorean = pairs.length > 10 && pairs.every((pair) => pair < "\xc9");
  const isChinese = share(pairs, (pair) => /^[\xa1-\xfe]{2}$/.test(pair)) > 0.75 && !isKorean;
  // Mostly UTF-8, with bytes of something else: a cut file, or two joined.
  if (share(runs, (run) => isUtf8(Buffer.from(run, "latin1"))) > 0.8) return undefined;
  const chinese = isChinese ? decoded(bytes, "gb18030") : undefined;
  // "ção" is a pair too, but stands inside a Latin word.
  if (chinese && /(?<![a-zA-Z])\P{ASCII}|\P{ASCII}(?![a-z])/u.test(chinese)) return chinese;
  const isWestern = share(runs, (run) => run.length > LONGEST_WESTERN_RUN) < 0.1;
  return isWestern ? decoded(bytes, "windows-1252") : undefined;
}

/** With one kind of line end, and without the byte-order marks that start a file or each of several joined ones. */
export const plainLines = (text: string): string => text.replace(/\r\r?\n|\r/g, "\n").replace(/(?<=^|\n)\ufeff+/g, "");
