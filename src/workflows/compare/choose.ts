/** Finds the papers that a wish names, for `compare` and `cite`. */
import type { Turn } from "../../chat/turn.ts";
import { CarrelError } from "../../errors.ts";
import { foldTag } from "../../library/marks.ts";
import { listPapers, papersNamed, type Shelved } from "../../library/shelf.ts";
import type { PaperRef } from "../../sources/record.ts";
import { describeRef, findPaperRefs } from "../../sources/references.ts";
import { compareWords } from "../../wording/compare.ts";
import { libraryWords } from "../../wording/library.ts";
import { distinctPapers, idsOf, papersById, papersInFocus } from "../converse/focus.ts";
import { papersFitting, papersNamedIn } from "../converse/match-papers.ts";
import { papersDescribed } from "../converse/pointed-papers.ts";
import type { Identifier } from "../read/fetch.ts";
import type { Target } from "../read/reading.ts";
import { justListed, listedTargets } from "../search/follow-ups.ts";
import type { Wish } from "./wish.ts";

export interface Chosen {
  papers: Shelved[];
  /** Named by arXiv id or DOI, and not in the library. */
  outside: Identifier[];
  /** Names that fit nothing here. */
  unknown: string[];
  /** All of them as they were asked for: ids of papers, descriptions of identifiers, and unknown names. */
  order: string[];
}

const MOST_LISTED = 5;
const MOST_NAMES = 60;

export async function libraryOf(turn: Turn): Promise<Shelved[]> {
  return listPapers(turn.services.db, await turn.scope());
}

const tagged = (library: Shelved[], tag: string): Shelved[] =>
  library.filter(({ holdings }) => holdings.some(({ tags }) => tags?.includes(foldTag(tag))));

const fitting = (papers: Shelved[], words: string): Shelved[] => papersFitting(papers, { span: words, words });

/** A shell drops the quotes from `compare "deep residual" BERT`, so runs of words are tried as names, the longest first. */
function inRuns(library: Shelved[], words: string[]): Shelved[] | undefined {
  if (words.length === 0) return [];
  for (let length = words.length; length > 0; length--) {
    const run = words.slice(0, length);
    const found = library.filter(({ title }) => run.every((word) => title.toLowerCase().includes(word.toLowerCase())));
    if (found.length === 0 && length > 1) continue;
    const [only, another] = found.length === 1 ? found : fitting(found.length > 0 ? found : library, run.join(" "));
    const rest = only && !another ? inRuns(library, words.slice(length)) : undefined;
    return only && rest && [only, ...rest];
  }
  return undefined;
}

/** A model may read the error, so a guarded file goes by its id. */
function onlyOne(found: Shelved[]): Shelved[] {
  if (found.length <= 1) return found;
  const candidates = found
    .slice(0, MOST_LISTED)
    .map(({ title, paper, files }) => (files.some(({ guard }) => guard) ? paper._id : `${title} (${paper._id})`));
  throw new CarrelError("ambiguous_paper", libraryWords.severalMatch(candidates));
}

async function papersMeant(turn: Turn, library: Shelved[], name: string, isStrict: boolean): Promise<Shelved[]> {
  const { found, exact } = await papersNamed(turn.services.db, await turn.scope(), name);
  if (exact || findPaperRefs(name).length > 0) return exact ? onlyOne(found) : [];
  const ofTag = tagged(library, name);
  if (ofTag.length > 1) return ofTag;
  const best = found.length > 1 ? fitting(found, name) : found;
  if (found.length > 0) return onlyOne(best.length > 0 ? best : found);
  const described = await papersDescribed(turn, name);
  if (described.length > 0) return onlyOne(described);
  if (isStrict) return onlyOne(papersNamedIn(library, name).flatMap(({ papers }) => papers));
  return inRuns(library, name.split(/\s+/).slice(0, MOST_NAMES)) ?? onlyOne(fitting(library, name));
}

/** With `isStrict`, a word that is only in a paper's abstract does not name it. */
export async function choosePapers(turn: Turn, library: Shelved[], wish: Wish, isStrict = false): Promise<Chosen> {
  if (wish.names.length > MOST_NAMES) throw new CarrelError("too_many_papers", compareWords.tooManyNames(MOST_NAMES));
  const meansList = wish.withFocus && wish.names.length + wish.tags.length + wish.latest === 0;
  const listed = meansList ? await justListed(turn) : [];
  const inFocus = wish.withFocus && listed.length === 0 ? await papersInFocus(turn) : [];
  const papers = [...inFocus, ...library.slice(0, wish.latest)];
  for (const tag of wish.tags) {
    const own = tagged(library, tag);
    if (own.length === 0) throw new CarrelError("not_found", compareWords.noSuchTag(tag, turn.commandLine("library")));
    papers.push(...own);
  }
  const outside = new Map<string, Identifier>();
  const unknown: string[] = [];
  const order = idsOf(papers);
  function takePapers(found: Shelved[]): void {
    papers.push(...found);
    order.push(...idsOf(found));
  }
  function takeRef(ref: PaperRef | undefined, name: string): void {
    const isIdentifier = ref?.kind === "arxiv" || ref?.kind === "doi";
    if (isIdentifier) outside.set(ref.kind === "arxiv" ? ref.id : ref.doi, ref);
    else unknown.push(name);
    order.push(isIdentifier ? describeRef(ref) : name);
  }
  async function takeListed(targets: Target[]): Promise<void> {
    for (const target of targets) {
      if ("paperId" in target) takePapers(await papersById(turn, [target.paperId]));
      else if ("ref" in target)
        takeRef(target.ref, target.ref.kind === "title" ? target.ref.title : describeRef(target.ref));
    }
  }
  await takeListed(listed);
  for (const name of wish.names) {
    const numbered = await listedTargets(turn, name);
    const meant = numbered ? [] : await papersMeant(turn, library, name, isStrict);
    if (numbered) await takeListed(numbered);
    else if (meant.length > 0) takePapers(meant);
    else takeRef(findPaperRefs(name)[0], name);
  }
  return { papers: distinctPapers(papers), outside: [...outside.values()], unknown, order };
}
