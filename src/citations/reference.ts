import { bibtexEntries } from "./reference-bibtex.ts";
import type { CitedPaper } from "./reference-items.ts";
import { referenceList, textOf } from "./reference-list.ts";
import type { Style } from "./reference-styles.ts";

export type { CitedPaper } from "./reference-items.ts";

/** The styles that are offered by name. Any other CSL style works too. */
export const REFERENCE_STYLES = [
  "apa",
  "ieee",
  "gb-t-7714",
  "harvard",
  "vancouver",
  "mla",
  "chicago",
  "bibtex",
] as const;

/** One entry of a bibliography, as plain text and without a number. */
export async function formatReference(paper: CitedPaper, style: Style): Promise<string> {
  if (style === "bibtex") return bibtexEntries([paper]).join("");
  const { entries } = await referenceList([paper], style);
  return textOf(entries[0]?.runs ?? []).replace(/^(?:1\.|\[1\])\s+/, "");
}
