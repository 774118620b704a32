import type { Claim } from "../../citations/citation.ts";
import type { ModelEnv } from "../grounding/env.ts";
import { askTwice, inParallel } from "../grounding/model-calls.ts";
import { criticise, keepSupported, unsupported } from "./critic.ts";
import { checkSentence, type Evidence, gatherEvidence } from "./evidence.ts";
import { evenRuns } from "./prompting.ts";
import { sectionPrompt } from "./prompts.ts";
import { quoteKey } from "./quotes.ts";
import { type Desk, withWriter } from "./reach.ts";
import { type Fault, type Part, updateSurvey } from "./store.ts";

const MOST_PAPERS_IN_PART = 8;
const CONTEXT_PER_PAPER = 1000;
const EXTRACTS_PER_PAPER = 2;

type Report = (done: number, total: number) => void;
type Step = (desk: Desk, env: ModelEnv, evidence: Evidence, part: Part) => Promise<Part>;

const identity = ({ text, citations }: Claim): string => [text, ...citations.map(quoteKey)].join();

async function compose({ survey }: Desk, env: ModelEnv, evidence: Evidence, part: Part) {
  const outcome = await askTwice(env, sectionPrompt(env, survey, evidence, part));
  const faults: Fault[] = [];
  const seen = new Set<string>();
  const paragraphs = ("reply" in outcome ? outcome.reply.paragraphs : []).map(({ sentences }) =>
    sentences.flatMap((sentence) => {
      if (!/\p{L}/u.test(sentence.text) || seen.has(sentence.text)) return [];
      seen.add(sentence.text);
      const checked = checkSentence(sentence, evidence);
      if (typeof checked !== "string") return [checked];
      faults.push(unsupported(sentence.text, checked));
      return [];
    }),
  );
  return { paragraphs: paragraphs.filter(({ length }) => length > 0), faults };
}

function extracts({ papers, quotes }: Evidence): Claim[][] {
  return papers
    .map((paper) =>
      quotes
        .filter((quote) => quote.paper === paper && !quote.citation.cell)
        .slice(0, EXTRACTS_PER_PAPER)
        .map(({ citation }): Claim => ({ text: citation.quote, standing: "extract", citations: [citation] })),
    )
    .filter(({ length }) => length > 0);
}

const write: Step = async (desk, env, evidence, part) => {
  const { paragraphs, faults } = await compose(desk, env, evidence, part);
  if (paragraphs.length === 0 && part.paragraphs.length > 0) return { ...part, stage: "final", fallback: "earlier" };
  return { ...part, stage: "written", paragraphs, faults };
};

/** The one revision. Its new sentences are judged too, and those that fail are left out. */
const revise: Step = async (desk, env, evidence, part) => {
  const stood = new Set(part.paragraphs.flat().map(identity));
  const revised = await compose(desk, env, evidence, part);
  const fresh = revised.paragraphs.flat().filter((claim) => !stood.has(identity(claim)));
  const kept = await keepSupported(desk, env, evidence, revised.paragraphs, fresh);
  if (kept.paragraphs.length === 0) {
    return { ...part, stage: "final", dropped: part.faults.filter(({ kind }) => kind === "unsupported").length };
  }
  const dropped = revised.faults.length + kept.faults.length;
  return { ...part, stage: "final", paragraphs: kept.paragraphs, dropped, unjudged: part.unjudged + kept.unjudged };
};

const finish: Step = async (desk, env, evidence, part) => {
  const done: Part = part.faults.length > 0 ? await revise(desk, env, evidence, part) : { ...part, stage: "final" };
  const citesAny = done.paragraphs.flat().some(({ citations }) => citations.length > 0);
  return citesAny ? done : { ...done, paragraphs: extracts(evidence), fallback: "extracts" };
};

/** Takes every part that is at `stage` one step on, all at once. */
const advance = (stage: Part["stage"], step: Step) => async (desk: Desk, report: Report) => {
  const { survey, env } = desk;
  const total = survey.parts.filter((part) => part.stage === stage).length;
  let done = 0;
  report(done, total);
  const parts = await inParallel(survey.parts, async (part): Promise<Part> => {
    const section = survey.outline?.sections[part.section];
    if (part.stage !== stage || !section) return part;
    const evidence = await gatherEvidence(desk, part, section);
    if (evidence.quotes.length === 0) return { ...part, stage: "final" };
    const next = await withWriter(desk, (sized) => step(desk, sized, evidence, part));
    report(++done, total);
    return next;
  });
  await updateSurvey(env.db, survey, { parts });
};

export const writeParts = advance("planned", write);
export const criticiseParts = advance("written", criticise);
export const reviseParts = advance("criticised", finish);

const planned = (section: number, papers: number[]): Part => ({
  section,
  papers,
  stage: "planned",
  paragraphs: [],
  faults: [],
  dropped: 0,
  unjudged: 0,
});

/** Cuts the outline into parts that the model's context can hold. The opening and the close take a sample. */
export async function planParts(desk: Desk): Promise<void> {
  const { survey, env } = desk;
  const contextTokens = await withWriter(desk, async (sized) => sized.contextTokens);
  const most = Math.max(2, Math.min(MOST_PAPERS_IN_PART, Math.floor(contextTokens / CONTEXT_PER_PAPER)));
  const parts = (survey.outline?.sections ?? []).flatMap(({ kind, papers }, section) =>
    evenRuns(kind === "theme" ? papers : papers.slice(0, most), most).map((run) => planned(section, run)),
  );
  await updateSurvey(env.db, survey, { parts });
}

/** Marks one section to be written again. Its text stays until there is a new one. */
export async function planRedo({ survey, env }: Desk, section: number, wish: string): Promise<void> {
  const parts = survey.parts.map((part) =>
    part.section === section ? { ...planned(section, part.papers), paragraphs: part.paragraphs, wish } : part,
  );
  await updateSurvey(env.db, survey, { parts });
}
