import { bibliographyWords } from "../../wording/bibliography.ts";
import type { Found } from "./entry.ts";

export interface BibtexEntry {
  kind: string;
  key: string;
  /** By their names in lower case, and still in LaTeX. */
  fields: Map<string, string>;
}

const START = /^[ \t]*%.*|@[ \t]*([a-z][\w-]*)\s*([{(])|^@(?:article|book|in\w+|misc)\b/gim;
/** An entry ends here at the latest, so that a missing brace costs one record and not the rest of the file. */
const NEXT_ENTRY = /\n[ \t]*@[\w-]+[ \t]*\{[^\s=]*,/gi;
const GAP = /(?:[\s,]|%.*)*/y;
const KEY = /\s*([^,=\n]*?)\s*(?:,|(?=[})]\s))/y;
const NAME = /([^\s=,{}"#%]+)\s*=\s*/y;
const WORD = /[^\s,#{}()"]*/y;
const JOIN = /\s*#\s*/y;

class Scanner {
  at = 0;
  readonly text: string;
  readonly strings: Map<string, string>;

  constructor(text: string, strings: Map<string, string>) {
    this.text = text;
    this.strings = strings;
  }

  take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.text);
    if (match) this.at = pattern.lastIndex;
    return match;
  }

  /** Biber skips an escaped brace and BibTeX counts it. Files are written for both. */
  delimited(skipsEscaped: boolean): string | undefined {
    const closer = this.text[this.at] === '"' ? '"' : "}";
    const marks = skipsEscaped ? /\\.|[{}"]/gs : /[{}"]/g;
    marks.lastIndex = this.at + 1;
    let depth = 0;
    for (let mark = marks.exec(this.text); mark; mark = marks.exec(this.text)) {
      if (depth === 0 && mark[0] === closer) {
        const value = this.text.slice(this.at + 1, mark.index);
        this.at = mark.index + 1;
        return value;
      }
      depth += Number(mark[0] === "{") - Number(mark[0] === "}");
    }
    return undefined;
  }

  value(skipsEscaped: boolean): string | undefined {
    let value = "";
    do {
      const word = /[{"]/.test(this.text[this.at] ?? "") ? undefined : (this.take(WORD)?.[0] ?? "");
      const part = word === undefined ? this.delimited(skipsEscaped) : (this.strings.get(word.toLowerCase()) ?? word);
      if (part === undefined) return undefined;
      value += part;
      // Strings that each join the last one twice would fill the memory.
      if (value.length > this.text.length + 10_000) return undefined;
    } while (this.take(JOIN));
    return value;
  }

  fields(from: number, closer: string, skipsEscaped: boolean): Map<string, string> | undefined {
    const fields = new Map<string, string>();
    this.at = from;
    for (this.take(GAP); this.text[this.at] !== closer; this.take(GAP)) {
      const name = this.take(NAME)?.[1]?.toLowerCase();
      const value = name && this.value(skipsEscaped);
      if (name === undefined || value === undefined) return undefined;
      const earlier = fields.get(name);
      fields.set(name, earlier && name === "keywords" ? `${earlier}, ${value}` : earlier || value);
    }
    return fields;
  }
}

/** Where a comment's braces close, since JabRef and others keep whole entries in them. */
function endOfBlock(text: string, opening: number): number | undefined {
  const scanner = new Scanner(text, new Map());
  scanner.at = opening;
  if (text[opening] !== "{") return opening + 1;
  return scanner.delimited(false) === undefined ? undefined : scanner.at;
}

export function* scanBibtex(text: string): Generator<Found<BibtexEntry>> {
  const strings = new Map<string, string>();
  const [start, next] = [new RegExp(START), new RegExp(NEXT_ENTRY)];
  let commentsClose = true;
  let [line, counted, end] = [1, 0, -1];
  for (let match = start.exec(text); match; match = start.exec(text)) {
    if (!match[0].startsWith("@")) continue;
    const kind = match[1]?.toLowerCase() ?? "";
    const from = start.lastIndex;
    if (kind === "comment" || kind === "preamble") {
      // After one that never closes, each search would run to the end of the file again.
      const closed: number | undefined = commentsClose ? endOfBlock(text, from - 1) : undefined;
      commentsClose = closed !== undefined;
      start.lastIndex = closed ?? from;
      continue;
    }
    for (; counted < match.index; counted++) if (text[counted] === "\n") line++;
    next.lastIndex = from;
    if (end < from) end = next.exec(text)?.index ?? text.length;
    const scanner = new Scanner(text.slice(from, end), strings);
    const key = kind === "string" ? "" : (scanner.take(KEY)?.[1] ?? "");
    const [first, closer] = [scanner.at, match[2] === "{" ? "}" : ")"];
    const fields = kind && (scanner.fields(first, closer, true) ?? scanner.fields(first, closer, false));
    const at = bibliographyWords.line(line);
    if (fields) start.lastIndex = from + scanner.at;
    if (!fields) yield { at, fault: bibliographyWords.brokenEntry(key.slice(0, 80)) };
    else if (kind === "string") for (const [name, value] of fields) strings.set(name, value);
    else yield { at, record: { kind, key, fields } };
  }
}
