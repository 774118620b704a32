import { z } from "zod";
import type { Passage, Source } from "../../citations/citation.ts";
import { searchPassages } from "../../retrieval/search.ts";
import type { Ranker } from "../ask/choose-passages.ts";
import { CLAIM_RULES, claimSchema, judge, listOf, saysSomething } from "../grounding/claims.ts";
import type { ModelEnv, WorkflowEnv } from "../grounding/env.ts";
import type { Sentence } from "../grounding/extracts.ts";
import { fitPassages, type KeyedPassages, keyPassages, oneLine } from "../grounding/keyed-passages.ts";
import { languageName } from "../grounding/languages.ts";
import { askOnce, type Prompt, replyTokens, roomLeft, type Setback, withinContext } from "../grounding/model-calls.ts";
import { repairClaims } from "../grounding/repair.ts";
import { sectionKindOf } from "../grounding/section-kinds.ts";
import type { Cell, Measure, PaperCells } from "./comparison.ts";
import { type Dimension, GUIDES, searchWords } from "./dimensions.ts";
import { extractCell, sentencesFor } from "./extract-cells.ts";
import { checkMeasure, measureSchema } from "./measures.ts";

export interface CellOptions {
  dimensions: Dimension[];
  /** The language that the cells are written in, as a code. */
  language: string;
  /** What the comparison is about, such as a survey's question. */
  focus?: string;
  /** Finds passages for a user's own columns. Without it, they are found by their words. */
  rank?: Ranker;
}

const PASSAGE_TOKENS = 6000;
const PASSAGES_PER_DIMENSION = 6;
const CLAIMS_PER_CELL = 2;
const TOKENS_PER_CELL = 220;
const TOKENS_PER_MEASURE = 110;
const MOST_MEASURES = 6;
/** Below this a reply has room for one claim a cell and few numbers. */
const ROOMY_CONTEXT = 8000;
const LABEL_CHARACTERS = 100;

const cellsSchema = (claims: number, numbers: number) =>
  z.object({
    cells: listOf(z.object({ column: z.number(), ...claimSchema.shape }), claims),
    numbers: listOf(measureSchema, numbers),
  });

const SYSTEM = `You fill in one paper's part of a comparison table, from its passages alone. Report the paper's own work, not work that it cites. Give each numbered column one short claim, and leave out a column on which the passages say nothing.
${CLAIM_RULES}
Under "numbers" list the paper's headline measurements of its own system: a key and a quote that has the value, then the system, metric, data set, split (such as test or dev), value and unit, each in the paper's words, or "" if it is not stated.
Reply in JSON: {"cells": [{"column", "evidence", "text"}], "numbers": [{"key", "quote", "system", "metric", "dataSet", "split", "value", "unit"}]}.`;

/** The abstract, then each dimension's best passage, then each one's second, so that a small context serves them all. */
async function byPromise(all: Passage[], sentences: Sentence[][], options: CellOptions): Promise<Passage[]> {
  const { dimensions, focus = "", rank = searchPassages } = options;
  const lists: Passage[][] = [all.filter((passage) => sectionKindOf(passage) === "abstract").slice(0, 2)];
  for (const [index, dimension] of dimensions.entries()) {
    const search = { text: searchWords(dimension), background: focus };
    const found = await (dimension.kind ? searchPassages : rank)(all, search);
    lists.push([...(sentences[index] ?? []).slice(0, 2).map(({ passage }) => passage), ...found]);
  }
  if (dimensions.some(({ kind }) => kind === "results")) {
    const captions = all.filter(({ kind, label }) => kind === "caption" && label?.startsWith("Table"));
    const found = await searchPassages(captions, { text: `${GUIDES.results.words} comparison`, background: focus });
    lists.push(found.flatMap((caption) => all.filter(({ label }) => label === caption.label).slice(0, 3)));
  }
  const inTurn = Array.from({ length: PASSAGES_PER_DIMENSION }, (_, place) => lists.flatMap((own) => own[place] ?? []));
  return [...inTurn.flat(), ...all.slice(0, PASSAGES_PER_DIMENSION)];
}

function brief({ dimensions, language, focus }: CellOptions): string {
  return [
    ...(focus ? [`The comparison is about: ${oneLine(focus, 2 * LABEL_CHARACTERS)}`] : []),
    "Columns:",
    ...dimensions.map(
      ({ kind, label }, index) => `${index + 1}. ${kind ? GUIDES[kind].question : oneLine(label, LABEL_CHARACTERS)}`,
    ),
    `Write the claims in ${oneLine(languageName(language), LABEL_CHARACTERS)}.`,
  ].join("\n");
}

/** One call, and a second only for another try or a repair. */
async function modelCells(
  env: ModelEnv,
  passages: KeyedPassages,
  wanted: Passage[],
  options: CellOptions,
): Promise<{ cells: Cell[]; measures: Measure[] } | { setback: Setback }> {
  const { dimensions } = options;
  const [perCell, numbers] = env.contextTokens >= ROOMY_CONTEXT ? [CLAIMS_PER_CELL, MOST_MEASURES] : [1, 2];
  const frame: Prompt<z.infer<ReturnType<typeof cellsSchema>>> = {
    purpose: "compare_cells",
    system: SYSTEM,
    user: brief(options),
    schema: cellsSchema(dimensions.length * perCell, numbers),
    maxOutputTokens: replyTokens(env, (dimensions.length + 1) * TOKENS_PER_CELL + numbers * TOKENS_PER_MEASURE),
  };
  const shown = fitPassages(wanted, Math.min(PASSAGE_TOKENS, roomLeft(env, frame)));
  if (shown.length === 0) return { setback: "cut_off" };
  const prompt = { ...frame, user: `${passages.show(shown)}\n\n${frame.user}` };
  const first = await askOnce(env, prompt);
  const outcome = "reply" in first ? first : await askOnce(env, prompt, first.setback);
  if ("setback" in outcome) return outcome;

  const drafts = outcome.reply.cells.filter(saysSomething);
  const judged = dimensions.map((_, index) =>
    drafts
      .filter(({ column }) => column === index + 1)
      .slice(0, CLAIMS_PER_CELL)
      .map((draft) => ({ draft, ...judge(draft, passages) })),
  );
  const failures = judged.flat().filter((one) => "fault" in one);
  const repaired = await repairClaims(env, passages, failures, outcome === first ? 1 : 0);
  const cells = judged.map((own): Cell => {
    const standing = own.flatMap((one) => ("claim" in one ? one.claim : (repaired[failures.indexOf(one)] ?? [])));
    const claims = [...new Map(standing.map((claim) => [claim.text, claim])).values()];
    return claims.length > 0 ? { claims } : { claims, gap: own.length > 0 ? "unverified" : "not_reported" };
  });
  if (failures.length > 0 && cells.every(({ gap }) => gap)) return { setback: "ungrounded" };
  const measures = outcome.reply.numbers.slice(0, MOST_MEASURES).flatMap((one) => checkMeasure(one, passages) ?? []);
  return { cells, measures };
}

/**
 * One paper's checked cells, from its own files. With no model in `env`, or one whose replies are useless, they are
 * extracts. An outage is thrown, as is a paper with no text.
 */
export async function paperCells(env: WorkflowEnv, sources: Source[], options: CellOptions): Promise<PaperCells> {
  env.signal?.throwIfAborted();
  const passages = keyPassages(sources);
  const { paperId = "", title = "" } = sources[0] ?? {};
  const paper = { paperId, title, openToModel: env.model !== undefined };
  const sentences = await sentencesFor(passages.all, options.dimensions, options.focus);
  const extracts = { ...paper, cells: sentences.map(extractCell), measures: [], writtenBy: "extracts" as const };
  if (!env.model) return extracts;
  const wanted = await byPromise(passages.all, sentences, options);
  const written = await withinContext(env, env.model, (modelEnv) => modelCells(modelEnv, passages, wanted, options));
  return "setback" in written ? { ...extracts, ...written } : { ...paper, ...written, writtenBy: "model" };
}
