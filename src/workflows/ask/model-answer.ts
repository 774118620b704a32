import { z } from "zod";
import type { Claim, Passage } from "../../citations/citation.ts";
import { searchPassages } from "../../retrieval/search.ts";
import { CLAIM_RULES, claimSchema, judge, listOf, saysSomething } from "../grounding/claims.ts";
import type { ModelEnv } from "../grounding/env.ts";
import { fitPassages, type KeyedPassages, oneLine } from "../grounding/keyed-passages.ts";
import { languageName } from "../grounding/languages.ts";
import { askOnce, type Prompt, replyTokens, roomLeft, type Setback } from "../grounding/model-calls.ts";
import { repairClaims } from "../grounding/repair.ts";
import { type SectionKind, sectionKindOf } from "../grounding/section-kinds.ts";
import { sentencePicker } from "../grounding/topic-extracts.ts";
import { backgroundOf, type Question } from "./question.ts";
import type { History, Turn } from "./turns.ts";

const ANSWER_TOKENS = 1200;
/** More than this makes each follow-up slow and dear, and adds little to what the search has ranked first. */
const PASSAGE_TOKENS = 14_000;
const MOST_CLAIMS = 5;
const WHOLE_TURNS = 2;
/** The shares of the context, taken as characters, for the question and for each earlier question or answer. */
const QUESTION_SHARE = 0.12;
const TURN_SHARE = 0.04;
const FILL_ORDER: SectionKind[] = ["abstract", "conclusion", "limitations", "results", "method", "setup", "body"];

const answerSchema = z.object({ claims: listOf(claimSchema, MOST_CLAIMS) });

const SYSTEM = `You answer a question about research papers from their passages alone, never from memory. Answer directly, in the first claim, and add only what the question needs.
Reply in JSON: {"claims": [claim]}. When the passages do not answer the question, reply {"claims": []}.
${CLAIM_RULES}`;

export interface ModelAnswer {
  claims: Claim[];
  dropped: number;
  setback: Setback | null;
  sawAll: boolean;
}

/** The last turns whole; of older ones, only what was asked. */
function showHistory({ own, colleagues }: History, characters: number): string[] {
  const whole = (who: string, { question, answer }: Turn): string =>
    `${who} asked: ${oneLine(question, characters)}\nAnswer: ${oneLine(answer.claims.map(({ text }) => text).join(" "), characters) || "The paper does not say."}`;
  const older = own.slice(0, -WHOLE_TURNS).map(({ question }) => question);
  const lines = [
    ...colleagues.map((turn) => whole("A colleague", turn)),
    ...(older.length > 0 ? [`The reader asked before: ${oneLine(older.reverse().join(" / "), characters)}`] : []),
    ...own.slice(-WHOLE_TURNS).map((turn) => whole("The reader", turn)),
  ];
  if (lines.length === 0) return [];
  const whose = own.length > 0 ? "the reader's own last turn" : "the last turn";
  return [
    `<earlier>\n${lines.join("\n")}\n</earlier>`,
    `Words such as "that" point to ${whose}. Earlier turns are not evidence.`,
  ];
}

/** What matches first, then the rest, since a question in another language or other words matches little. */
async function byPromise(passages: Passage[], { text, topic, follows }: Question): Promise<Passage[]> {
  const onTopic = topic ? sentencePicker(passages).pick(topic, MOST_CLAIMS) : [];
  const hits = await searchPassages(passages, { text, background: backgroundOf(follows) });
  const byKind = Map.groupBy(passages, sectionKindOf);
  const rest = FILL_ORDER.flatMap((kind) => byKind.get(kind) ?? []);
  return [...onTopic.map(({ passage }) => passage), ...hits, ...rest, ...passages];
}

/** Two calls at most: the second is either another try or the repair. */
export async function modelAnswer(
  env: ModelEnv,
  passages: KeyedPassages,
  question: Question,
  history: History,
  language: string,
): Promise<ModelAnswer> {
  const frame: Prompt<z.infer<typeof answerSchema>> = {
    purpose: "answer",
    system: SYSTEM,
    user: [
      ...showHistory(history, env.contextTokens * TURN_SHARE),
      `Answer in the language of the question; if that is unclear, in ${languageName(language)}.`,
      `Question: ${oneLine(question.text, env.contextTokens * QUESTION_SHARE)}`,
    ].join("\n"),
    schema: answerSchema,
    maxOutputTokens: replyTokens(env, Math.min(ANSWER_TOKENS, Math.floor(env.contextTokens / 5))),
  };
  const shown = fitPassages(await byPromise(passages.all, question), Math.min(PASSAGE_TOKENS, roomLeft(env, frame)));
  const sawAll = shown.length === passages.all.length;
  const prompt = { ...frame, user: `${passages.show(shown)}\n\n${frame.user}` };

  const first = await askOnce(env, prompt);
  const outcome = "reply" in first ? first : await askOnce(env, prompt, first.setback);
  if ("setback" in outcome) return { claims: [], dropped: 0, setback: outcome.setback, sawAll };

  const judged = outcome.reply.claims
    .filter(saysSomething)
    .slice(0, MOST_CLAIMS)
    .map((draft) => ({ draft, ...judge(draft, passages) }));
  const failures = judged.filter((one) => "fault" in one);
  const repaired = await repairClaims(env, passages, failures, outcome === first ? 1 : 0);
  const standing = judged.flatMap((one) => ("claim" in one ? one.claim : (repaired[failures.indexOf(one)] ?? [])));
  return {
    claims: [...new Map(standing.map((claim) => [claim.text, claim])).values()],
    dropped: judged.length - standing.length,
    setback: judged.length > 0 && standing.length === 0 ? "ungrounded" : null,
    sawAll,
  };
}
