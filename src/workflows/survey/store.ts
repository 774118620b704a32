import type { Db } from "mongodb";
import type { Request } from "../../chat/turn.ts";
import type { Claim } from "../../citations/citation.ts";
import type { Style } from "../../citations/reference-styles.ts";
import { CarrelError } from "../../errors.ts";
import type { HeldFile } from "../../library/holdings.ts";
import { defineCollection, EXPIRY_INDEX } from "../../storage/collections.ts";
import type { Phrase } from "../../wording/phrase.ts";
import { surveyFaults } from "../../wording/survey-faults.ts";
import type { Findings, PaperCells } from "../compare/comparison.ts";
import type { Found, Wish } from "../search/find.ts";
import type { Quote } from "./quotes.ts";

/** As long as the graph's checkpoints are kept. */
export const KEPT_DAYS = 180;

export interface SurveyOptions {
  papers: number;
  auto: boolean;
  until?: "search" | "table";
  style?: Style;
}

/** A place where the graph waits. `serial` tells one visit from the next, so that a late button moves nothing. */
export interface Pause {
  at: "papers" | "table" | "outline" | "draft";
  serial: number;
}

export type Choice =
  { kind: "go" } | { kind: "outline"; wish: string } | { kind: "redo"; section: number; wish: string };

export interface Section {
  kind: "opening" | "theme" | "closing";
  heading: string;
  aim: string;
  /** Their numbers on the list. */
  papers: number[];
}

export interface Fault {
  kind: "unsupported" | "disagreement" | "unused";
  /** For the model that revises. */
  remark: string;
}

/** As much of a section as one prompt can hold. */
export interface Part {
  section: number;
  papers: number[];
  stage: "planned" | "written" | "criticised" | "final";
  paragraphs: Claim[][];
  faults: Fault[];
  /** Sentences that the revision could not mend, and that were left out. */
  dropped: number;
  /** Sentences that stand without a verdict on their support. */
  unjudged: number;
  /** What the person asked of a redo. */
  wish?: string;
  /** The model wrote nothing that stood: these are the papers' own sentences, or the text from before a redo. */
  fallback?: "extracts" | "earlier";
}

/** All that holds text is here and in the candidates. The graph's checkpoints have only this row's id. */
export interface Survey {
  _id: string;
  /** Short enough to type. */
  name: string;
  personId: string;
  /** The library or shelf of the place where it was asked for. It is found nowhere else. */
  home: string;
  /** Its place is the survey's thread. */
  request: Request;
  question: string;
  options: SurveyOptions;
  status: "working" | "waiting" | "stopped" | "done";
  pause?: Pause;
  decision?: { serial: number; choice: Choice; requestId: string };
  searches: { wish: Wish; queries: string[]; unanswered: string[]; caveats?: Phrase[]; at: Date }[];
  gap?: string;
  findings?: Findings;
  outline?: { title: string; sections: Section[]; byCode: boolean };
  parts: Part[];
  privateFileIds: string[];
  startedAt: Date;
  expiresAt: Date;
}

/** A paper that a search found or a person added. */
export interface Candidate {
  _id: string;
  surveyId: string;
  /** The search that found it. Absent for one that was added. */
  round?: number;
  rank: number;
  found: Found;
  /** Given when it comes onto the list, and never reused. */
  number?: number;
  /** "barred": it fitted the question, but is retracted or may not go to the model. */
  status: "found" | "barred" | "listed" | "dropped" | "read" | "failed";
  failure?: { code: string; wording: Phrase; mayPass?: boolean } | null;
  paperId?: string;
  fileIds?: string[];
  quotes?: Quote[];
  /** The model's note was of no use, so code chose the quotes. */
  byExtracts?: boolean;
  cells?: PaperCells;
  expiresAt: Date;
}

export const surveys = defineCollection<Survey>("surveys", [
  { key: { personId: 1, home: 1, startedAt: -1 } },
  { key: { privateFileIds: 1 } },
  EXPIRY_INDEX,
]);

export const candidates = defineCollection<Candidate>("surveyPapers", [{ key: { surveyId: 1 } }, EXPIRY_INDEX]);

export const threadOf = ({ _id }: Pick<Survey, "_id">): string => `survey ${_id}`;
/** The question with its first query, which is in English whatever the question's language. */
export const topicOf = ({ question, searches }: Survey): string => `${question} ${searches[0]?.queries[0] ?? ""}`;
export const isOnList = ({ status }: Candidate): boolean => status === "listed" || status === "read";
export const nextNumber = (papers: Candidate[]): number => 1 + Math.max(0, ...papers.map(({ number = 0 }) => number));

/** The id must come from a survey that was found in scope. */
export async function loadSurvey(db: Db, _id: string): Promise<Survey> {
  const survey = await surveys(db).findOne({ _id });
  if (!survey) throw new CarrelError("not_found", surveyFaults.gone);
  return survey;
}

export async function updateSurvey(db: Db, { _id }: Pick<Survey, "_id">, change: Partial<Survey>): Promise<void> {
  await surveys(db).updateOne({ _id }, { $set: change });
}

export function candidatesOf(db: Db, { _id }: Survey): Promise<Candidate[]> {
  return candidates(db).find({ surveyId: _id }).sort({ number: 1, round: 1, rank: 1 }).toArray();
}

/** So that the survey is erased with any of them. */
export async function notePrivateFiles(db: Db, { _id }: Survey, files: HeldFile[]): Promise<void> {
  const fileIds = files.flatMap((file) => (file.private ? file.fileId : []));
  if (fileIds.length > 0) await surveys(db).updateOne({ _id }, { $addToSet: { privateFileIds: { $each: fileIds } } });
}
