import type { Db } from "mongodb";

import type { Request } from "../../chat/turn.ts";
import type { Citation, Claim } from "../../citations/citation.ts";
import type { Style } from "../../citations/reference-styles.ts";
import { CarrelError } from "../../errors.ts";
import type { ModelChoice } from "../../models/models.ts";
import { defineCollection } from "../../storage/collections.ts";
import type { Phrase } from "../../wording/phrase.ts";
import { screenFaults } from "../../wording/screen-faults.ts";

import type { ImportInput } from "../import/inputs.ts";

export const VERDICTS = ["include", "exclude", "unsure"] as const;
export type Verdict = (typeof VERDICTS)[number];

/** What is screened. With nothing given, it is the library or shelf of the place. */
export interface Inputs {
  /** These are imported first. */
  files: ImportInput[];
  tag?: string | undefined;
  /** An import that was done before. */
  importId?: string | undefined;
}

export interface Direction {
  name: string;
  about: string;
}

export interface Progress {
  step: "files" | "records" | "pdfs" | "fetch" | "index" | "propose" | "sort" | "write";
  done: number;
  total: number;
  secondsLeft?: number | undefined;
}

/** The ids of the texts that make up the report. */
export interface Report {
  overview?: string | undefined;
  /** The articles that fit no direction have the empty name. */
  directions: { name: string; summary?: string | undefined; periods: string[] }[];
}

export interface Run {
  _id: string;
  /** Short enough to type. */
  name: string;
  /** The same command has the same recipe, and so finds its run again. */
  recipe: string;
  personId: string;
  /** The library or shelf of the place where it was asked for. It is found nowhere else. */
  home: string;
  /** Its place is the run's thread. */
  request: Request;
  criteria: string;
  inputs: Inputs;
  /** "people": no model is asked, even if one is set up. */
  model: ModelChoice | "people";
  auto: boolean;
  style?: Style | undefined;
  /** "waiting" is for people: to screen, or to approve the directions. "stopped" follows a failure. */
  status: "working" | "waiting" | "paused" | "stopped" | "cancelled" | "done";
  /** The request whose job may work on it. A later request takes over by writing its own id, so there is no lock. */
  worker?: string | undefined;
  /** When that job was last alive. */
  beatAt?: Date | undefined;
  progress?: Progress | undefined;
  /** The latest import of its files. */
  importId?: string | undefined;
  isListed: boolean;
  /** Each retry asks under a new id, or else it would be given the kept replies that failed. */
  retries: number;
  directions?: Direction[] | undefined;
  directionsBy?: "person" | "model" | "words" | undefined;
  /** Guarded files whose words may be in the directions' names. */
  directionsFrom?: string[] | undefined;
  isApproved: boolean;
  report?: Report | undefined;
  startedAt: Date;
}

export type Wish = Pick<Run, "criteria" | "inputs" | "model">;

/** What round one made of an article. By "words" it has no verdict, since matching words is no judgement. */
export interface Entry {
  by: "model" | "words";
  topic: string;
  keywords: string[];
  /** From 0 to `TOP_RELEVANCE`. */
  relevance: number;
  verdict?: Verdict | undefined;
  reason?: string | undefined;
  citation?: Citation | undefined;
  /** What the article did and found. The report is written from these. */
  findings: Citation[];
}

export const TOP_RELEVANCE = 10;

export interface Dating {
  year: number;
  /** "references" is a guess: the latest year that the article cites. */
  from: "record" | "page" | "file" | "references";
}

/** One article in one run. */
export interface Row {
  _id: string;
  runId: string;
  number: number;
  paperId: string;
  /** Absent for a record with neither a PDF nor an abstract. */
  fileId?: string | undefined;
  title: string;
  abstract: string;
  state: "waiting" | "done" | "failed";
  dating?: Dating | undefined;
  entry?: Entry | undefined;
  failure?: { code: string; wording: Phrase } | undefined;
  /** One a person. */
  votes: { personId: string; verdict: Verdict }[];
  /** `among` names the list of directions that it was sorted for. */
  sorted?: { among: string; name: string; by: "model" | "words" } | undefined;
}

/** One paragraph of the report, or a step towards one. Its id follows from all that it was written from. */
export interface Text {
  _id: string;
  runId: string;
  /** The first and last year of its articles, where they have one. */
  years?: [number, number] | undefined;
  claims: Claim[];
  /** Sentences that failed the check twice. */
  dropped: number;
  /** A model was asked and wrote nothing that stood. */
  hasFailed: boolean;
}

export const runs = defineCollection<Run>("screenRuns", [
  { key: { home: 1, startedAt: -1 } },
  { key: { personId: 1 } },
]);
export const rows = defineCollection<Row>("screenRows", [
  { key: { runId: 1, number: 1 } },
  { key: { fileId: 1 } },
  { key: { "votes.personId": 1 } },
]);
export const texts = defineCollection<Text>("screenTexts", [{ key: { runId: 1 } }]);

/** Under which the model's replies are kept. */
export const replyId = ({ _id, retries }: Pick<Run, "_id" | "retries">): string => `screen ${_id} ${retries}`;

export const replyIds = ({ _id, retries }: Run): string[] =>
  Array.from({ length: retries + 1 }, (_, retry) => replyId({ _id, retries: retry }));

/** The id must come from a run that was found in scope. */
export async function loadRun(db: Db, _id: string): Promise<Run> {
  const run = await runs(db).findOne({ _id });
  if (!run) throw new CarrelError("not_found", screenFaults.gone);
  return run;
}

/** What a change gives as undefined is removed. */
function asUpdate<Change extends object>(change: Change) {
  const gone = Object.entries(change).flatMap(([key, value]) => (value === undefined ? [[key, true]] : []));
  return { $set: change, $unset: Object.fromEntries(gone) };
}

export async function updateRun(db: Db, run: Run, change: Partial<Run>): Promise<void> {
  await runs(db).updateOne({ _id: run._id }, asUpdate(change));
  Object.assign(run, change);
}

export async function updateRow(db: Db, row: Row, change: Partial<Row>): Promise<void> {
  await rows(db).updateOne({ _id: row._id }, asUpdate(change));
  Object.assign(row, change);
}
