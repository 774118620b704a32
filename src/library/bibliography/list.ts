import type { PaperRef } from "../../sources/record.ts";
import { findPaperRefs } from "../../sources/references.ts";
import { bibliographyWords } from "../../wording/bibliography.ts";
import { type Found, LONGEST_TITLE } from "./entry.ts";

const BULLET = /^\s*(?:[-*•]|\[\d{1,5}\]|\d{1,5}[.)、])\s+/;
const QUOTED = /^["“《](.+)["”》][,.]?$/;

/** A line gives its ids, DOIs and links to papers. One that has none is a title. */
export function* readList(text: string): Generator<Found<PaperRef>> {
  for (const [index, written] of text.split("\n").entries()) {
    const line = written.replace(BULLET, "").trim();
    if (line.startsWith("#") || !/[\p{L}\p{N}]/u.test(line)) continue;
    const at = bibliographyWords.line(index + 1);
    const refs = findPaperRefs(line);
    for (const record of refs) yield { at, record };
    if (refs.length > 0) continue;
    if (/^https?:\/\/\S+$/i.test(line)) yield { at, record: { kind: "url", url: line } };
    else if (line.length > LONGEST_TITLE) yield { at, fault: bibliographyWords.notATitle };
    else yield { at, record: { kind: "title", title: line.replace(QUOTED, "$1") } };
  }
}
