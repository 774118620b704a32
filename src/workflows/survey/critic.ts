import type { Claim } from "../../citations/citation.ts";
import type { ModelEnv } from "../grounding/env.ts";
import { oneLine } from "../grounding/keyed-passages.ts";
import { askOnce } from "../grounding/model-calls.ts";
import { checkSupport, type Support } from "../grounding/support.ts";
import { type Evidence, type KeyedQuote, keysOf, quotesAmong, quotesKeyed } from "./evidence.ts";
import { criticPrompt } from "./prompts.ts";
import type { Desk, ReadPaper } from "./reach.ts";
import type { Fault, Part } from "./store.ts";

/** A part, or one paper's cells, is seldom longer, and so takes one call. */
export const CLAIMS_PER_CALL = 12;

export const isRefuted = (verdict?: Support): boolean => verdict === "contradicted" || verdict === "not_enough";

export const cites = (claims: Claim[], { fileIds = [] }: ReadPaper): boolean =>
  claims.some(({ citations }) => citations.some(({ fileId }) => fileIds.includes(fileId)));

export const unsupported = (text: string, why: string): Fault => ({
  kind: "unsupported",
  remark: `"${oneLine(text, 300)}" was taken out. ${oneLine(why, 200)}`,
});

/** Takes out the sentences, among `fresh`, that the model finds their quotes do not bear out. */
export async function keepSupported(
  desk: Desk,
  env: ModelEnv,
  evidence: Evidence,
  paragraphs: Claim[][],
  fresh: Claim[],
) {
  const cited = fresh.filter(({ standing }) => standing === "cited");
  const verdicts: Support[] = desk.turn.services.settings.CARREL_SURVEY_CHECK_SUPPORT
    ? await checkSupport(env, cited, { sources: evidence.sources, claimsPerCall: CLAIMS_PER_CALL })
    : cited.map(() => "unchecked");
  const failing = cited.filter((_, at) => isRefuted(verdicts[at]));
  return {
    paragraphs: paragraphs.map((own) => own.filter((one) => !failing.includes(one))).filter(({ length }) => length > 0),
    faults: failing.map(({ text }) => unsupported(text, "Its quotes do not bear it out.")),
    unjudged: verdicts.filter((verdict) => verdict === "unchecked").length,
  };
}

async function noticedDisputes(desk: Desk, env: ModelEnv, evidence: Evidence, part: Part): Promise<Evidence["points"]> {
  if (evidence.section.kind !== "theme" || evidence.papers.length < 2 || part.paragraphs.length === 0) return [];
  const outcome = await askOnce(env, criticPrompt(env, desk.survey, evidence, part));
  return ("reply" in outcome ? outcome.reply.missed : [])
    .map(({ quotes, about }) => ({ text: about, sides: quotesKeyed(evidence.quotes, quotes) }))
    .filter(({ sides }) => new Set(sides.map(({ paper }) => paper)).size > 1);
}

/** Looks for sentences that their quotes do not support, disagreements that were missed, and papers left unused. */
export async function criticise(desk: Desk, env: ModelEnv, evidence: Evidence, part: Part): Promise<Part> {
  const [support, noticed] = await Promise.all([
    keepSupported(desk, env, evidence, part.paragraphs, part.paragraphs.flat()),
    noticedDisputes(desk, env, evidence, part),
  ]);
  const { paragraphs, unjudged } = support;
  const isReported = (sides: KeyedQuote[]): boolean =>
    paragraphs.some(
      (claims) =>
        quotesAmong(
          sides,
          claims.flatMap(({ citations }) => citations),
        ).length > 1,
    );
  const known = evidence.section.kind === "theme" ? evidence.points : [];
  const missed = [...known.filter(({ sides }) => !isReported(sides)), ...noticed].map(
    ({ text, sides }): Fault => ({
      kind: "disagreement",
      remark: `Say that ${keysOf(sides)} disagree: ${oneLine(text, 300)}`,
    }),
  );
  const unused = (evidence.section.kind === "theme" ? evidence.papers : [])
    .filter((paper) => !cites(paragraphs.flat(), paper))
    .map(({ shelved }): Fault => ({ kind: "unused", remark: `"${oneLine(shelved.title, 160)}" is not used.` }));
  const faults = [...missed, ...unused, ...part.faults, ...support.faults];
  return { ...part, stage: "criticised", paragraphs, unjudged, faults };
}
