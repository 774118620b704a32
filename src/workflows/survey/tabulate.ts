import type { Source } from "../../citations/citation.ts";
import { openSources } from "../../library/shelf.ts";
import { paperCells } from "../compare/cells.ts";
import type { Cell, Comparison, PaperCells } from "../compare/comparison.ts";
import { type Dimension, dimensionsFor } from "../compare/dimensions.ts";
import { findFindings } from "../compare/findings.ts";
import type { WorkflowEnv } from "../grounding/env.ts";
import { checkSupport } from "../grounding/support.ts";
import { CLAIMS_PER_CALL, isRefuted } from "./critic.ts";
import { keepingModelBusy } from "./prompting.ts";
import { type Quote, type Topic, wholeSentence, withoutRepeats } from "./quotes.ts";
import { checkCleared, type Desk, type ReadPaper } from "./reach.ts";
import { candidates, type Survey, updateSurvey } from "./store.ts";

const TOPIC_OF: Record<NonNullable<Dimension["kind"]>, Topic> = {
  problem: "problem",
  method: "method",
  data: "experiments",
  results: "results",
  cost: "experiments",
  limits: "limitations",
};

const dimensionsOf = ({ request }: Survey): Dimension[] => dimensionsFor([], request.language);

/** The table is part of the draft, so its claims are judged as the sections' are. */
async function supportedCells(env: WorkflowEnv, paper: PaperCells, sources: Source[]): Promise<PaperCells> {
  const all = paper.cells.flatMap(({ claims }) => claims);
  const verdicts = await checkSupport(env, all, { sources, claimsPerCall: CLAIMS_PER_CALL });
  const cells = paper.cells.map((cell): Cell => {
    const claims = cell.claims.filter((claim) => !isRefuted(verdicts[all.indexOf(claim)]));
    return claims.length > 0 ? { claims } : { claims, gap: cell.gap ?? "unverified" };
  });
  return { ...paper, cells };
}

async function fillIn({ turn, survey, env }: Desk, paper: ReadPaper) {
  const dimensions = dimensionsOf(survey);
  const sources = await openSources(turn.services, paper.shelved, paper.files, turn.signal);
  const found = await paperCells(env, sources, {
    dimensions,
    language: survey.request.language,
    focus: survey.question,
  });
  const cells = turn.services.settings.CARREL_SURVEY_CHECK_SUPPORT ? await supportedCells(env, found, sources) : found;
  // These were chosen with the question in mind, as a note's were not, so they come first.
  const chosen = dimensions.flatMap(({ kind = "results" }, index): Quote[] =>
    (cells.cells[index]?.claims ?? [])
      .flatMap(({ citations }) => citations)
      .map((citation) => ({ topic: TOPIC_OF[kind], citation: wholeSentence(citation, sources) })),
  );
  const quotes = withoutRepeats([...(paper.quotes ?? []).slice(0, 1), ...chosen, ...(paper.quotes ?? [])]);
  await candidates(env.db).updateOne({ _id: paper._id }, { $set: { cells, quotes } });
  return cells;
}

/** The compare worker: each paper's cells, then what they show together. */
export async function tabulate(desk: Desk, report: (done: number, total: number) => void): Promise<void> {
  const { survey, papers, env } = desk;
  checkCleared(desk);
  let done = 0;
  report(done, papers.length);
  const cells = await keepingModelBusy(desk.turn, papers, async (paper) => {
    const own = paper.cells ?? (await fillIn(desk, paper));
    report(++done, papers.length);
    return own;
  });
  const about = { dimensions: dimensionsOf(survey), language: survey.request.language };
  await updateSurvey(env.db, survey, { findings: await findFindings(env, cells, about) });
}

export function comparisonOf({ survey, papers }: Desk): Comparison {
  return {
    dimensions: dimensionsOf(survey),
    papers: papers.flatMap(({ cells }) => cells ?? []),
    findings: survey.findings ?? { agreements: [], contradictions: [], warnings: [], sought: "no" },
  };
}
