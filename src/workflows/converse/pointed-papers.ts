/** The papers that a question points to by description, date, author or nickname. */
import type { Turn } from "../../chat/turn.ts";
import { CarrelError } from "../../errors.ts";
import { searchNotes } from "../../library/note-search.ts";
import { listPapers, papersNamed, type Shelved } from "../../library/shelf.ts";
import { hasChinese } from "../../retrieval/terms.ts";
import { askWords } from "../../wording/ask.ts";
import { compares, fitsAnyPaper, keyTermsOf, withoutComparing } from "../ask/question.ts";
import { distinctPapers, idsOf } from "./focus.ts";
import { papersFitting, papersNamedIn, readDuring } from "./match-papers.ts";
import { asksLibrary, type Mention, mentionsIn } from "./mentions.ts";
import { bestPapers, MOST_FOUND, papersOn, speakOf, termsLacking } from "./search-papers.ts";

export interface Meant {
  papers: Shelved[];
  by: "focus" | "name" | "search";
  /** The question without the words that pointed to them. */
  wording?: string | undefined;
  /** The question is put to each of them. */
  inEach?: boolean;
  /** More papers fitted than were taken. */
  isCut?: boolean;
}

export interface Unsure {
  /** The likeliest first. */
  candidates: Shelved[];
  /** The papers that the question's other mentions mean. */
  settled?: Shelved[];
  /** None of them fits the description; they only come closest. */
  areGuesses?: boolean;
  wording?: string | undefined;
}

const HAS_NAME = /\S \p{Lu}|\w[A-Z\d]|[A-Za-z]{2}\s*\p{sc=Han}|["“]/u;
/** The paper in focus is spoken of beside the one that is named. */
const SPEAKS_OF_FOCUS = /\b(?:this (?:paper|one|work|method|model)|they|their|here|cites?)\b|本文|这篇|他们|引用/i;
const POINTS_TO_FOCUS = /\b(?:it|its|this|that)\b|^\W*(?:and )?compare[ds]? (?:with|to)\b|^[那和与跟]|[它这]/i;

export function wordingWithout(question: string, spans: string[], isSeveral: boolean): string {
  const standIn = isSeveral ? " " : hasChinese(question) ? "这篇论文" : "this paper";
  const rest = spans.reduce((text, span) => text.replace(span, standIn), question);
  if (!isSeveral) return rest;
  const subject = withoutComparing(rest).replace(/\s+/g, " ").trim();
  // "How do A and B differ?" is answered by what each sets out to do.
  return keyTermsOf(subject).length > 0 ? subject : "summary";
}

/** The papers whose records fit a command's words: "the S2ORC paper", "Sanh et al.", "the one from last week". */
export async function papersDescribed(turn: Turn, description: string): Promise<Shelved[]> {
  const [mention] = mentionsIn(description, new Date());
  return mention ? papersFitting(await listPapers(turn.services.db, await turn.scope()), mention) : [];
}

/** By its record; then by the asker's own public papers and notes; last by its text, which may only give guesses. */
async function findMentioned(
  turn: Turn,
  library: Shelved[],
  mention: Mention,
): Promise<{ fit: Shelved[]; guesses: Shelved[] }> {
  const [{ db }, scope] = [turn.services, await turn.scope()];
  const fit = papersFitting(library, mention);
  if (fit.length > 0 || !mention.firm || !mention.words) return { fit, guesses: [] };
  if (mention.period)
    return {
      fit,
      guesses: [...papersFitting(library, { ...mention, period: undefined }), ...readDuring(library, mention)],
    };
  const { found } = await papersNamed(db, scope, mention.words);
  if (found.length > 0) return { fit: found, guesses: [] };
  const noted = await searchNotes(db, scope, mention.words, { savedOnly: true });
  const inOwnWords = noted.filter(
    ({ kind, text }) => kind !== "saved" && keyTermsOf(mention.words).every((term) => keyTermsOf(text).includes(term)),
  );
  if (inOwnWords.some(({ shelved }) => shelved))
    return { fit: distinctPapers(inOwnWords.flatMap(({ shelved }) => shelved ?? [])), guesses: [] };
  const { sure, near } = await papersOn(turn, mention.words);
  // A paper may only cite the one that is meant.
  return { fit: [], guesses: sure.length > 0 ? sure : near };
}

/** Of papers that fit equally, the one in focus, or else those that speak of what is asked. */
async function narrow(turn: Turn, fit: Shelved[], focus: Shelved[], wording: string): Promise<Shelved[]> {
  const inFocus = fit.filter(({ paper }) => idsOf(focus).includes(paper._id));
  if (inFocus.length > 0) return inFocus;
  if (fit.length === 1 || fitsAnyPaper(wording)) return fit;
  const { sure, near } = await papersOn(turn, wording, fit);
  return sure.length > 0 ? sure : distinctPapers([...near, ...fit]);
}

interface Pointer extends Pick<Mention, "span" | "firm" | "plural"> {
  fit: Shelved[];
  /** The paper's own text has the name, so it is worth searching for. */
  isSearchable?: boolean;
}

async function pointersIn(turn: Turn, question: string, focus: Shelved[]): Promise<Pointer[] | Unsure> {
  const mentions = mentionsIn(question, new Date());
  if (mentions.length === 0 && focus.length > 0 && !HAS_NAME.test(question)) return [];
  const library = distinctPapers([...(await listPapers(turn.services.db, await turn.scope())), ...focus]);
  const pointers: Pointer[] = [];
  for (const mention of mentions) {
    // "The ablation study" is part of the paper in focus.
    if (!mention.firm && focus.length > 0 && !/^\p{Lu}/u.test(mention.words)) continue;
    const { fit, guesses } = await findMentioned(turn, library, mention);
    if (fit.length > 0) pointers.push({ ...mention, fit });
    if (fit.length > 0 || !mention.firm || library.length === 0) continue;
    // The paper in focus may be the one described, or may cite it.
    if (focus.length > 0 && !mention.period && (await speakOf(turn, focus, mention.words))) continue;
    if (guesses.length > 0)
      return {
        candidates: distinctPapers(guesses),
        wording: wordingWithout(question, [mention.span], false),
        areGuesses: true,
      };
    throw new CarrelError("not_found", askWords.noSuchPaper(mention.span, turn.commandLine("library")));
  }
  const isComparing = compares(question);
  if ((pointers.length > 0 && !isComparing) || asksLibrary(question)) return pointers;
  const rest = pointers.reduce((text, { span }) => text.replace(span, " "), question);
  const namings = papersNamedIn(library, rest);
  const counted = isComparing || namings.some(({ isSubject }) => isSubject) ? namings : [];
  const isListed = (span: string): boolean =>
    isComparing || new RegExp(`(?:\\b(?:and|or)|[,和与])\\s*${RegExp.escape(span)}`).test(rest);
  const named = counted.filter(({ isSubject, span }) => isSubject || isListed(span));
  return [...pointers, ...named.map(({ span, papers, isLabel }) => ({ span, fit: papers, isSearchable: !isLabel }))];
}

/** Undefined when the question points to none. */
export async function pointedPapers(
  turn: Turn,
  question: string,
  focus: Shelved[],
): Promise<Meant | Unsure | undefined> {
  const pointers = await pointersIn(turn, question, focus);
  if (!Array.isArray(pointers)) return pointers;
  if (pointers.length === 0) return undefined;
  const spans = pointers.map(({ span }) => span);
  const bare = wordingWithout(question, spans, true);
  const each = await Promise.all(
    pointers.map(async ({ fit, plural }) => {
      if (!plural) return narrow(turn, fit, focus, bare);
      return distinctPapers([...(await bestPapers(turn, bare, fit)), ...fit]).slice(0, MOST_FOUND);
    }),
  );
  const open = each.find((papers, at) => papers.length > 1 && !pointers[at]?.plural);
  const papers = distinctPapers(each.filter((own) => own !== open).flat());
  const isSeveral = papers.length + Number(open !== undefined) > 1;
  const labels = pointers.filter(({ isSearchable }) => !isSearchable).map(({ span }) => span);
  const wording = isSeveral ? bare : wordingWithout(question, labels, false);

  const rest = spans.reduce((text, span) => text.replace(span, " "), question);
  const isBeside = compares(rest) && (POINTS_TO_FOCUS.test(rest) || pointers.length === 1);
  const isOutside = papers.some(({ paper }) => !idsOf(focus).includes(paper._id)) || open !== undefined;
  if (focus.length > 0 && isOutside) {
    const isKnownHere =
      pointers.every(({ firm }) => !firm) && (await termsLacking(turn, focus, spans.join(" "))).length === 0;
    // A baseline's name in a question about this paper does not change the subject.
    if (isKnownHere || (SPEAKS_OF_FOCUS.test(rest) && !isBeside))
      return { papers: distinctPapers([...focus, ...papers]), by: "focus" };
    if (isBeside && open) return { candidates: open, settled: [...focus, ...papers], wording: bare };
    if (isBeside) return { papers: distinctPapers([...focus, ...papers]), by: "name", wording: bare, inEach: true };
  }
  if (open) return { candidates: open, settled: papers, wording };
  const isCut = pointers.some(({ fit, plural }) => plural && fit.length > MOST_FOUND);
  return { papers, by: "name", wording, inEach: isSeveral, isCut };
}
