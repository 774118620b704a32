import { CarrelError } from "../../../errors.ts";
import type { Shelved } from "../../../library/shelf.ts";
import { hasChinese } from "../../../retrieval/terms.ts";
import { traceWords } from "../../../wording/trace.ts";
import { papersById, papersInFocus } from "../../converse/focus.ts";
import { Adviser } from "../advice.ts";
import { findLiterature } from "../find.ts";
import { keywords, queriesFor } from "../queries.ts";
import type { Viewer } from "../viewer.ts";
import {
  earliest,
  followBack,
  isEntryOf,
  type Step,
  stepAt,
  stepInLibrary,
  type Tracer,
  type Trail,
} from "./follow.ts";
import { withoutCitationMarks } from "./marks.ts";
import { lastQuote } from "./statement.ts";

const SEARCHED = 20;

export interface Traced extends Trail {
  statement: string;
  tracer: Tracer;
}

async function firstThatStates(tracer: Tracer, papers: Shelved[]): Promise<Step | undefined> {
  for (const shelved of papers.filter(tracer.viewer.mayShow)) {
    const step = await stepInLibrary(tracer, shelved);
    if (step.citation) return step;
  }
  return undefined;
}

/** A statement is searched for as it stands: a year or a name in it is no filter. */
async function search({ viewer, literature }: Tracer, statement: string) {
  const wish = { topic: statement, authors: [] };
  const findings = await findLiterature(viewer.turn, { question: "", wish, limit: SEARCHED, literature });
  return findings.papers;
}

/** "This" may be a private file's sentence, so it goes to no search and to no model. */
async function traceQuote(base: Omit<Tracer, "wordings">): Promise<Traced> {
  const { turn } = base.viewer;
  const { quote = "", paperId } = (await lastQuote(turn)) ?? {};
  const tracer = { ...base, wordings: [withoutCitationMarks(quote)] };
  const first = paperId && (await firstThatStates(tracer, await papersById(turn, [paperId])));
  if (!first) throw new CarrelError("no_statement", traceWords.whichStatement);
  return { ...(await followBack(tracer, first)), statement: quote, tracer };
}

/** Starts from the paper under discussion, else the library, else the earliest paper that a search finds. */
export async function traceStatement(viewer: Viewer, statement: string): Promise<Traced> {
  const { turn } = viewer;
  const base = { viewer, literature: turn.services.sources.literature(turn.signal) };
  if (!/[\p{L}\p{N}]/u.test(statement)) return traceQuote(base);
  const english = hasChinese(statement) ? (await queriesFor(statement, new Adviser(turn))).queries : [];
  const tracer = { ...base, wordings: [keywords(withoutCitationMarks(statement)).join(" ") || statement, ...english] };
  const traced = (trail: Trail): Traced => ({ ...trail, statement, tracer });

  const inFocus = await firstThatStates(tracer, await papersInFocus(turn));
  const trail = inFocus && (await followBack(tracer, inFocus));
  if (trail && trail.end !== "private") return traced(trail);

  const results = await search(tracer, statement);
  const ownIds = results.flatMap(({ paperId }) => paperId ?? []);
  const own = inFocus ?? (await firstThatStates(tracer, await papersById(turn, ownIds)));
  const fromOwn = trail ?? (own && (await followBack(tracer, own)));
  if (fromOwn && fromOwn.end !== "private") return traced(fromOwn);

  // A private file's references are not looked up, but one of them may be among the results.
  const open = results.filter((paper) => !paper.private);
  const cited = earliest(open.filter((paper) => own?.cites.some((entry) => isEntryOf(entry, paper))));
  const start = cited ?? earliest(open.filter(({ close }) => close));
  if (!start) return traced(fromOwn ?? { steps: [], end: tracer.literature.unanswered.size > 0 ? "outage" : "origin" });
  const { steps, end } = await followBack(tracer, await stepAt(tracer, start, cited && "cited"));
  return traced({ steps: own ? [own, ...steps] : steps, end });
}
