import { shortened } from "../../citations/render.ts";
import { sentencesOf } from "../../retrieval/sentences.ts";
import type { DigestPaper } from "../subscriptions.ts";

export const LONGEST_SENTENCE = 320;
const CONTRIBUTION =
  /\b(?:we|this (?:paper|work|study|article|report|survey|note))\b[^.]{0,40}?\b(?:propose|introduce|present|develop|show|prove|study|investigate|describe|design|establish|examine|derive|release|provide|construct)/i;
const OWN_WORK = /\b(?:we|our|this (?:paper|work|study))\b|本文|我们/i;
const LEAD_IN =
  /^(?:(?:to (?:address|bridge|overcome|tackle|solve|mitigate|fill|close) (?:this|these|that|the above)[^,]{0,30}|to this end|in this (?:paper|work|study|article)|(?:(?:motivated|inspired|guided) by|(?:building|based) on) (?:this|these)[^,]{0,30}|here|therefore|thus|hence|in response),? +)+(?=we\b)/i;

/** The abstract's own sentence that says what the paper does. */
export function keySentence({ abstract }: DigestPaper): string {
  const text = abstract.replace(/\s+/g, " ");
  const sentences = sentencesOf(text).map(({ start, end }) => text.slice(start, end));
  const found = sentences.find((it) => CONTRIBUTION.test(it)) ?? sentences.find((it) => OWN_WORK.test(it));
  return shortened((found ?? sentences[0] ?? "").replace(LEAD_IN, "").replace(/^we\b/, "We"), LONGEST_SENTENCE);
}
