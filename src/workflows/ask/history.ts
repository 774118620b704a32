/** What a prompt says of the conversation so far. */
import { oneLine } from "../grounding/keyed-passages.ts";
import type { ErrorKind, Reason } from "./feedback.ts";
import { withoutAsking } from "./question.ts";
import type { History, Turn } from "./turns.ts";

const WHOLE_TURNS = 2;
const GIST_CHARACTERS = 140;
const SUMMARY_CHARACTERS = 2000;
/** The rest of a summary is kept for the subjects of still older turns. */
const GIST_SHARE = 0.65;

const LESSONS: Record<ErrorKind, string> = {
  wrong: "It had a wrong fact or number. Check what each figure belongs to before you state it.",
  unsupported: "Its quote did not support its claim. Claim only what the quote itself says.",
  incomplete: "It missed something. Cover every part of the question, with all that the passages give.",
  wrong_paper: "It was about the wrong paper. Use only the paper that the question means.",
  unclear: "It was too long or unclear. Give one or two short, plain claims.",
};

export const saidIn = ({ answer }: Pick<Turn, "answer">): string =>
  answer.claims.map(({ text }) => text).join(" ") || "The paper does not say.";

function subjectsOf(old: Turn[]): string {
  return [...new Set(old.map(({ question }) => withoutAsking(question)).filter(Boolean))].join("; ");
}

/**
 * The latest of the old turns as question and gist, and the rest as subjects. Code writes it, so it costs no call,
 * invents nothing, and loses a turn the moment that turn is erased.
 */
export function summarise(old: Turn[], characters: number): string[] {
  const gists: string[] = [];
  let left = characters;
  for (const turn of old.toReversed()) {
    const gist = `- ${oneLine(turn.question, GIST_CHARACTERS)} → ${oneLine(saidIn(turn), GIST_CHARACTERS)}`;
    if (left - gist.length < characters * (1 - GIST_SHARE)) break;
    gists.unshift(gist);
    left -= gist.length;
  }
  const subjects = oneLine(subjectsOf(old.slice(0, old.length - gists.length).reverse()), left);
  return [...(subjects ? [`- Subjects before that, latest first: ${subjects}`] : []), ...gists];
}

export function showHistory({ own, colleagues }: History, characters: number): string[] {
  const whole = (who: string, turn: Turn): string =>
    `${who} asked: ${oneLine(turn.question, characters)}\nAnswer: ${oneLine(saidIn(turn), characters)}`;
  const summary = summarise(own.slice(0, -WHOLE_TURNS), Math.min(SUMMARY_CHARACTERS, 2 * characters));
  const lines = [
    ...(summary.length > 0 ? ["Summary of the reader's older turns:", ...summary] : []),
    ...colleagues.map((turn) => whole("A colleague", turn)),
    ...own.slice(-WHOLE_TURNS).map((turn) => whole("The reader", turn)),
  ];
  if (lines.length === 0) return [];
  const whose = own.length > 0 ? "the reader's own last turn" : "the last turn";
  return [
    `<earlier>\n${lines.join("\n")}\n</earlier>`,
    `Words such as "that" point to ${whose}. Earlier turns are not evidence.`,
  ];
}

export function showReasons(reasons: Reason[], rejected: Turn | undefined, characters: number): string[] {
  const lessons = reasons.flatMap(({ kind, comment }) => [
    ...(kind ? [`- ${LESSONS[kind]}`] : []),
    ...(comment ? [`- In their words: ${oneLine(comment, characters)}`] : []),
  ]);
  return [
    ...(lessons.length > 0 ? ["A reader objected to an earlier answer here. Do better:", ...new Set(lessons)] : []),
    ...(rejected ? [`This answer to the question was rejected: ${oneLine(saidIn(rejected), characters)}`] : []),
  ];
}
