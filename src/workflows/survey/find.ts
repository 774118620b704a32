import type { Turn } from "../../chat/turn.ts";
import { CarrelError } from "../../errors.ts";
import { papersByKey } from "../../library/shelf.ts";
import { surveyFaults } from "../../wording/survey-faults.ts";
import { findLiterature } from "../search/find.ts";
import { queryCaveats } from "../search/result-lines.ts";
import { type Candidate, candidates, candidatesOf, notePrivateFiles, type Survey, updateSurvey } from "./store.ts";

/** Triage turns some away, so more are found than will be read. */
const FOUND_PER_WANTED = 1.5;
const GAP_SHARE = 0.25;

/** How many papers a round of searching may add to the list. */
export const roomInRound = ({ options }: Survey, round: number): number =>
  round === 0 ? options.papers : Math.ceil(options.papers * GAP_SHARE);

async function look(turn: Turn, survey: Survey, round: number, known: Candidate[]) {
  const limit = Math.ceil(roomInRound(survey, round) * FOUND_PER_WANTED);
  if (round === 0) return findLiterature(turn, { question: survey.question, limit });
  const wish = { authors: [], ...survey.searches[0]?.wish, topic: survey.gap ?? "" };
  const exclude = known.flatMap(({ found }) => found.keys);
  const literature = turn.services.sources.literature(turn.signal);
  const search = { question: wish.topic, wish, limit, exclude, fromLibrary: 0, literature };
  return findLiterature(turn, search).catch((error: unknown) => {
    if (turn.signal.aborted || !(error instanceof CarrelError)) throw error;
    turn.log.warn({ err: error, recovery: "go on with the papers at hand" }, "the search for a gap failed");
    return {
      papers: [],
      wish,
      queries: [],
      refined: undefined,
      modelFailed: false,
      unanswered: [...literature.unanswered],
    };
  });
}

/** The search worker. Round 0 is for the question, and a later one for the gap that the review named. */
export async function searchRound(turn: Turn, survey: Survey, round: number): Promise<void> {
  if (survey.searches[round]) return;
  const { db } = turn.services;
  await candidates(db).deleteMany({ surveyId: survey._id, round });
  const known = await candidatesOf(db, survey);
  const findings = await look(turn, survey, round, known);
  const { papers, wish, queries, refined, unanswered } = findings;
  const caveats = queryCaveats(findings);
  if (round === 0 && papers.length === 0) {
    throw new CarrelError("no_papers", surveyFaults.nothingFound(unanswered, caveats), {
      temporary: unanswered.length > 0,
    });
  }
  const own = papers.flatMap((paper) => (paper.private && paper.paperId) || []);
  const held = await papersByKey(db, await turn.scope(), own);
  await notePrivateFiles(
    db,
    survey,
    held.flatMap(({ files }) => files),
  );
  const rows = papers.map(
    (found, rank): Candidate => ({
      _id: `${survey._id} ${round} ${rank}`,
      surveyId: survey._id,
      round,
      rank,
      found,
      status: "found",
      expiresAt: survey.expiresAt,
    }),
  );
  if (rows.length > 0) await candidates(db).insertMany(rows);
  const search = {
    wish,
    queries: [...queries, ...(refined ? [refined] : [])],
    unanswered,
    caveats,
    at: turn.services.now(),
  };
  await updateSurvey(db, survey, { searches: [...survey.searches, search] });
}
