/** Works out which papers a question means, before anything is retrieved. No model is asked. */
import type { Conversation } from "../../chat/conversations.ts";
import { conversationKey } from "../../chat/events.ts";
import type { Turn } from "../../chat/turn.ts";
import { CarrelError } from "../../errors.ts";
import { keysIn, listPapers, type Shelved } from "../../library/shelf.ts";
import { askWords } from "../../wording/ask.ts";
import { compares, fitsAnyPaper, hasPronoun, keyTermsOf, leansBack } from "../ask/question.ts";
import { latestTurn, papersOf } from "../ask/turns.ts";
import { distinctPapers, papersById } from "./focus.ts";
import { asksLibrary, identifiersIn, meansOnePaper, mentionsIn, withoutLibrary } from "./mentions.ts";
import { type Meant, pointedPapers, type Unsure, wordingWithout } from "./pointed-papers.ts";
import { bestPapers, MOST_FOUND, papersOn, termsLacking } from "./search-papers.ts";

export type { Meant, Unsure } from "./pointed-papers.ts";

/** The papers in focus, or for "and why is that?" those of the answer before. */
async function underDiscussion(turn: Turn, question: string, conversation: Conversation | null): Promise<Shelved[]> {
  const { place, personId } = turn.request;
  if (conversation?.focus?.length && leansBack(question)) {
    const here = { conversationId: conversationKey(place), personId, since: conversation.focusedAt };
    const last = await latestTurn(turn.services.db, here);
    const followed = last
      ? await papersById(turn, last.inEach ? last.answer.papers.map(({ id }) => id) : papersOf(last.answer))
      : [];
    if (followed.length > 0) return followed;
  }
  return papersById(turn, conversation?.focus);
}

/** A thread keeps to its papers. A direct chat moves on, when a question is plainly about something else. */
async function fromFocus(turn: Turn, question: string, focus: Shelved[], isLoose: boolean): Promise<Meant> {
  const stay: Meant = {
    papers: focus,
    by: "focus",
    inEach: focus.length > 1 && focus.length <= MOST_FOUND && (compares(question) || /\beach\b|各/i.test(question)),
  };
  const mayMoveOn = isLoose || turn.request.place.thread === undefined;
  if (!mayMoveOn || hasPronoun(question) || meansOnePaper(question) || leansBack(question) || fitsAnyPaper(question))
    return stay;
  // "Which GPU?" is still about this paper, though it names none. A name or several strange words are not.
  const lacking = await termsLacking(turn, focus, question);
  const names = keyTermsOf(question.match(/(?<=\S )\p{Lu}\p{Ll}+\w*|\w*\p{Ll}\p{Lu}\w*/gu)?.join(" ") ?? "");
  const isStrange = lacking.length > 1 || lacking.some((term) => names.includes(term));
  if (lacking.length === 0 || !(isStrange || isLoose || keyTermsOf(question).length > 2)) return stay;
  const { sure, near } = await papersOn(turn, question);
  const others = (sure.length > 0 || lacking.length < 2 ? sure : near).slice(0, MOST_FOUND - 1);
  return others.length > 0 ? { papers: distinctPapers([...others, ...focus]), by: "search" } : stay;
}

export async function fromLibrary(turn: Turn, question: string): Promise<Meant> {
  const inEach = asksLibrary(question);
  const wording = inEach ? withoutLibrary(question) : undefined;
  return { papers: await bestPapers(turn, wording ?? question), by: "search", wording, inEach };
}

async function withoutFocus(turn: Turn, question: string): Promise<Meant | Unsure> {
  const recent = await listPapers(turn.services.db, await turn.scope(), {}, MOST_FOUND);
  if (recent.length === 0) throw new CarrelError("no_papers", askWords.nothingToAsk(turn.commandLine("read")));
  if (recent.length === 1) return { papers: recent, by: "search" };
  if (asksLibrary(question)) return fromLibrary(turn, question);
  if (fitsAnyPaper(question)) return { candidates: recent };
  if (!meansOnePaper(question)) return fromLibrary(turn, question);
  const { sure, near } = await papersOn(turn, question);
  return sure.length === 1 ? { papers: sure, by: "name" } : { candidates: distinctPapers([...near, ...recent]) };
}

/** Without a conversation, only the question and the library count. */
export async function whichPapers(
  turn: Turn,
  question: string,
  conversation: Conversation | null,
): Promise<Meant | Unsure> {
  const identified = await papersById(turn, keysIn(question));
  if (identified.length > 0) {
    const inEach = identified.length > 1;
    return {
      papers: identified,
      by: "name",
      inEach,
      wording: wordingWithout(question, identifiersIn(question), inEach),
    };
  }
  const focus = await underDiscussion(turn, question, conversation);
  // "Which paper is faster?" in a thread on several is about those.
  const isAmongFocus =
    focus.length > 1 &&
    !conversation?.focusIsLoose &&
    !/library|shelf|other|\b(?:my|our)\b|文库|书架|其他/i.test(question);
  const pointed = await pointedPapers(turn, question, focus);
  if (pointed) return pointed;
  const isWider =
    asksLibrary(question) && !isAmongFocus && !meansOnePaper(question) && !/\bthey\b|\bcite|引用/i.test(question);
  if (focus.length === 0 || isWider) return withoutFocus(turn, question);
  const meant = await fromFocus(turn, question, focus, conversation?.focusIsLoose ?? false);
  // A paper was described, and the one in focus may only cite it, so the answer says where it is from.
  const isGuess = meant.by === "focus" && mentionsIn(question, new Date()).some(({ firm }) => firm);
  return isGuess ? { ...meant, by: "name" } : meant;
}
