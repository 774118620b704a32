import type { Claim, Passage, Source } from "../../citations/citation.ts";
import type { WorkflowEnv } from "../grounding/env.ts";
import { keyPassages } from "../grounding/keyed-passages.ts";
import { withinContext } from "../grounding/model-calls.ts";
import { groupsOf, inTurn, type Material } from "./choose-passages.ts";
import { extractAnswer } from "./extract-answer.ts";
import { type Briefing, modelAnswer } from "./model-answer.ts";
import { partExtracts } from "./part-extracts.ts";
import { findParts, samePart } from "./parts.ts";
import type { Answer } from "./turns.ts";

const EXTRACTS_PER_PAPER = 2;

/** A redo without a model can only offer other sentences, or fewer. */
async function extracts(material: Material, { question, reasons, rejected }: Briefing): Promise<Claim[]> {
  const isTooLong = reasons.some(({ kind }) => kind === "unclear");
  const given = rejected?.answer.claims.flatMap(({ citations }) => citations.map(({ quote }) => quote)) ?? [];
  const spurned = reasons.at(-1)?.kind === "unclear" ? [] : given;
  const isFresh = ({ text }: Pick<Passage, "text">): boolean => !spurned.some((quote) => text.includes(quote));
  if (material.parts.length > 0) return partExtracts(material.parts, question.keyTerms).filter(isFresh);

  const groups = groupsOf(material);
  const most = isTooLong ? 1 : groups.length > 1 ? EXTRACTS_PER_PAPER : undefined;
  const found = await Promise.all(
    groups.map(async (passages) => {
      const best = (await extractAnswer(passages, question, material)).filter(isFresh);
      const isSpent = best.length === 0 && spurned.length > 0;
      return (isSpent ? await extractAnswer(passages.filter(isFresh), question, material) : best).slice(0, most);
    }),
  );
  return inTurn(found);
}

export async function findAnswer(
  env: WorkflowEnv,
  sources: Source[],
  search: Pick<Material, "rank" | "reranker" | "inEach">,
  briefing: Briefing,
): Promise<Answer> {
  const { question, notes, reasons, rejected } = briefing;
  const [parts, earlierParts] = [findParts(sources, question.parts), findParts(sources, question.earlierParts)];
  const missing = question.parts.filter((name) => !parts.some((part) => samePart(part.name, name)));
  const titles = new Map(sources.toReversed().map(({ paperId, title }) => [paperId, title]));
  const nothing: Answer = {
    kind: "extract",
    claims: [],
    abstained: true,
    model: null,
    searched: sources.length > 0 && sources.every(({ role }) => role === "abstract") ? "abstract" : "all",
    byMeaning: search.reranker !== undefined,
    someUnreadable: sources.some(({ document }) => document.pages.some(({ source }) => source === "unreadable")),
    papers: [...titles].map(([id, title]) => ({ id, title })).reverse(),
    dropped: 0,
    setback: null,
    missing,
  };
  // Given no Figure 9, a model would describe whichever figure it was shown.
  if (sources.length === 0 || (missing.length > 0 && parts.length === 0)) return nothing;

  const passages = keyPassages(
    sources,
    [...parts, ...earlierParts].flatMap(({ own }) => own),
  );
  const hints = [...notes.map(({ text }) => text), rejected ? (reasons.at(-1)?.comment ?? "") : ""].join(" ");
  const material = { ...search, passages: passages.all, parts, earlierParts, hints, signal: env.signal };
  const written =
    env.model &&
    (await withinContext(env, env.model, (modelEnv) => modelAnswer(modelEnv, passages, material, briefing)));
  const byModel = written?.setback === null ? written : undefined;
  const claims = byModel?.claims ?? (await extracts(material, briefing));
  return {
    ...nothing,
    kind: byModel ? "model" : "extract",
    claims,
    abstained: claims.length === 0,
    model: (byModel && env.model?.name) ?? null,
    searched: byModel?.sawAll === false && nothing.searched === "all" ? "passages" : nothing.searched,
    dropped: written?.dropped ?? 0,
    setback: written?.setback ?? null,
  };
}
