import type { Document } from "../../documents/document.ts";
import { sentencesOf } from "../../retrieval/sentences.ts";

export interface Change {
  /** A section's heading, or a table's label. */
  part: string;
  kind: "added" | "removed" | "revised" | "table";
  /** In the new version, where the first change stands. */
  page?: number;
  /** Sentences that the other version has nowhere, so that moving or renumbering a section changes nothing. */
  sentencesAdded: number;
  sentencesRemoved: number;
}

/** These shift whenever something is inserted before them. */
const POINTERS =
  /\[\d+(?:\s*[-–,]\s*\d+)*\]|\b(?:tables?|figures?|figs?\.|sections?|sec\.|equations?|eqs?\.|appendix|theorem|lemma)\s*\(?[A-Z]?[\d.]*\d\)?/gi;
/** A shorter piece is more often a scrap of a formula or a figure than a sentence. */
const SHORTEST_SENTENCE = 20;

/** Typesetting moves spaces and hyphens, so only letters, digits and decimal points are compared. */
const gist = (text: string): string =>
  text
    .normalize("NFKC")
    .replace(POINTERS, "")
    .toLowerCase()
    .match(/[\p{L}\p{N}]|(?<=\d)\.(?=\d)/gu)
    ?.join("") ?? "";

const wholeText = ({ sections }: Document): string =>
  sections.flatMap(({ paragraphs }) => paragraphs.map(({ text }) => gist(text))).join("");

/** Each section, with the pages of its sentences that the other version lacks. */
function against(document: Document, other: Document) {
  const otherText = wholeText(other);
  return document.sections
    .filter(({ heading }) => heading)
    .map(({ heading, number = "", paragraphs }) => {
      const sentences = paragraphs
        .flatMap(({ text, page, breaks }) =>
          sentencesOf(text).map(({ start, end }) => ({
            gist: gist(text.slice(start, end)),
            page: breaks.findLast(({ offset }) => offset <= start)?.page ?? page,
          })),
        )
        .filter((sentence) => sentence.gist.length >= SHORTEST_SENTENCE);
      const own = sentences.filter((sentence) => !otherText.includes(sentence.gist));
      return { heading, name: gist(heading.replace(number, "")), own, allOwn: own.length === sentences.length };
    });
}

function changedTables(before: Document, after: Document): Change[] {
  const cells = (rows: string[][]): string => gist(rows.flat().join(" "));
  const earlier = new Set(before.tables.map(({ rows }) => cells(rows)));
  return after.tables
    .filter(({ number, rows }) => number && !earlier.has(cells(rows)))
    .map(({ number = "", page }) => ({ part: number, kind: "table", page, sentencesAdded: 0, sentencesRemoved: 0 }));
}

/** What differs between two versions: sections in the new one's order, then those that are gone, then tables. */
export function changesBetween(before: Document, after: Document): Change[] {
  const unmatched = against(before, after);
  const changes = against(after, before).flatMap(({ heading, name, own, allOwn }): Change[] => {
    const at = unmatched.findIndex((section) => section.name === name);
    const [earlier] = at < 0 ? [] : unmatched.splice(at, 1);
    const counts = { sentencesAdded: own.length, sentencesRemoved: earlier?.own.length ?? 0 };
    if (counts.sentencesAdded + counts.sentencesRemoved === 0) return [];
    const page = own[0] && { page: own[0].page };
    return [{ part: heading, kind: !earlier && allOwn ? "added" : "revised", ...page, ...counts }];
  });
  const gone = unmatched
    .filter(({ own }) => own.length > 0)
    .map(
      ({ heading, own, allOwn }): Change => ({
        part: heading,
        kind: allOwn ? "removed" : "revised",
        sentencesAdded: 0,
        sentencesRemoved: own.length,
      }),
    );
  return [...changes, ...gone, ...changedTables(before, after)];
}
