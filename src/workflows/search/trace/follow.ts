import type { Citation } from "../../../citations/citation.ts";
import { citeSpan } from "../../../citations/cite.ts";
import type { Shelved } from "../../../library/shelf.ts";
import { passagesOf } from "../../../retrieval/passages.ts";
import { sentencesOf } from "../../../retrieval/sentences.ts";
import { isSamePaper, type Listing } from "../../../sources/listing.ts";
import type { Literature } from "../../../sources/literature.ts";
import { titleKey } from "../../../sources/title-match.ts";
import { openPapers } from "../../converse/open-papers.ts";
import { dateOf, shareOfWords } from "../fit.ts";
import { type Found, foundInLibrary, foundOutside } from "../found.ts";
import { markHeld } from "../in-library.ts";
import { MOST_LINKS } from "../related.ts";
import { seedOf } from "../seed.ts";
import type { Viewer } from "../viewer.ts";
import { entriesCitedBy } from "./marks.ts";

/** One paper on the way back. */
export interface Step {
  paper: Found;
  shelved?: Shelved;
  /** Where its own text makes the statement. Only a paper in the library has one. */
  citation?: Citation;
  /** The entries of its reference list that this sentence cites. */
  cites: string[];
  /** The sentence of its abstract that is nearest to the statement. */
  inAbstract?: string;
  /** Why the trail came here: the paper before cites it for the statement, or only lists it. */
  link?: "cited" | "listed";
}

export interface Trail {
  steps: Step[];
  /** "origin": its references were read, and none is earlier. "unlisted": no service gives its references. */
  end: "origin" | "unlisted" | "private" | "outage" | "long";
}

/** The statement is matched here, and only ids of public papers go to a service. */
export interface Tracer {
  viewer: Viewer;
  literature: Literature;
  wordings: string[];
}

const MOST_STEPS = 5;
/** Of sentences that fit about as well, one that cites is the one to follow. */
const WORTH_OF_CITING = 0.15;
const SHORTEST_TELLING_TITLE = 12;

function best<Item>(items: Item[], score: (item: Item) => number): Item | undefined {
  const scored = items.map((item) => ({ item, score: score(item) })).filter(({ score }) => score > 0);
  return scored.sort((a, b) => b.score - a.score)[0]?.item;
}

/** A short statement changes its sense with each word lost, while a long one is seldom repeated whole. */
function leastShare(wording: string): number {
  const count = wording.split(/\s+/).length;
  if (count <= 5) return 0.75;
  return count <= 10 ? 0.6 : 0.5;
}

/** The share of the statement's words that a text has, or 0 if that is too few. */
function fit({ wordings }: Tracer, text: string): number {
  return Math.max(
    ...wordings.map((wording) => {
      const share = shareOfWords([wording], text);
      return share >= leastShare(wording) ? share : 0;
    }),
  );
}

async function inOwnText(tracer: Tracer, shelved: Shelved): Promise<Pick<Step, "citation" | "cites">> {
  const sentences = (await openPapers(tracer.viewer.turn, [shelved]))
    .flatMap((source) => passagesOf(source))
    .filter(({ kind, text }) => kind === "text" && fit(tracer, text) > 0)
    .flatMap((passage) =>
      sentencesOf(passage.text).flatMap(({ start, end }) => {
        const text = passage.text.slice(start, end);
        const share = fit(tracer, text);
        const entries = share > 0 ? passage.source.document.references.map((entry) => entry.text) : [];
        return share > 0 ? [{ passage, start, end, share, cites: entriesCitedBy(text, entries) }] : [];
      }),
    );
  const found = best(sentences, ({ share, cites }) => share + (cites.length > 0 ? WORTH_OF_CITING : 0));
  return found ? { citation: citeSpan(found.passage, found.start, found.end), cites: found.cites } : { cites: [] };
}

export async function stepInLibrary(tracer: Tracer, shelved: Shelved): Promise<Step> {
  return { paper: foundInLibrary(shelved), shelved, ...(await inOwnText(tracer, shelved)) };
}

export async function stepAt(tracer: Tracer, listing: Listing, link?: Step["link"]): Promise<Step> {
  const outside = foundOutside(listing, []);
  const { papers, held } = await markHeld(tracer.viewer, [outside]);
  const [[paper = outside], [shelved]] = [papers, held];
  const { abstract = "" } = listing;
  const sentences = sentencesOf(abstract).map(({ start, end }) => abstract.slice(start, end));
  const inAbstract = best(sentences, (sentence) => fit(tracer, sentence));
  return { paper, shelved, link, inAbstract, ...(shelved ? await inOwnText(tracer, shelved) : { cites: [] }) };
}

export const earliest = <Paper extends Listing>(papers: Paper[]): Paper | undefined =>
  papers.toSorted((a, b) => (dateOf(a) || "9").localeCompare(dateOf(b) || "9"))[0];

export function isEntryOf(entry: string, { title, doi, arxivId }: Listing): boolean {
  const hasTitle = titleKey(title).length >= SHORTEST_TELLING_TITLE && titleKey(entry).includes(titleKey(title));
  return hasTitle || [doi, arxivId].some((id) => id && entry.toLowerCase().includes(id));
}

/** The paper's own sentence is believed first, then a service's record of its sentences, then abstracts. */
function nextBack(tracer: Tracer, { cites }: Step, references: Listing[]): [Listing, Step["link"]] | undefined {
  const states = ({ title, abstract }: Listing) => fit(tracer, `${title} ${abstract ?? ""}`) > 0;
  const byEntry = references.filter((paper) => cites.some((entry) => isEntryOf(entry, paper)));
  const byContext = references.filter(({ contexts = [] }) => contexts.some((text) => fit(tracer, text) > 0));
  const cited = byEntry.length > 0 ? byEntry : byContext;
  const source = earliest(cited.filter(states)) ?? earliest(cited);
  if (source) return [source, "cited"];
  const listed = earliest(references.filter(states));
  return listed && [listed, "listed"];
}

/** Goes from paper to reference for as long as one is cited for the statement, or makes it. */
export async function followBack(tracer: Tracer, first: Step): Promise<Trail> {
  const steps = [first];
  for (let last = first; ; ) {
    if (last.shelved && !seedOf(last.shelved).isPublic) return { steps, end: "private" };
    const references = await tracer.literature.linked(last.paper, "references", MOST_LINKS);
    if (!references?.length) return { steps, end: references ? "unlisted" : "outage" };
    const unseen = references.filter((paper) => !steps.some((step) => isSamePaper(step.paper, paper)));
    const next = nextBack(tracer, last, unseen);
    if (!next) return { steps, end: "origin" };
    if (steps.length === MOST_STEPS) return { steps, end: "long" };
    last = await stepAt(tracer, ...next);
    steps.push(last);
  }
}
