import { explain } from "../../chat/failure.ts";
import type { Turn } from "../../chat/turn.ts";
import { CarrelError } from "../../errors.ts";
import { filesToRead, openSources, papersByKey } from "../../library/shelf.ts";
import { indexFile } from "../../retrieval/index/library-search.ts";
import { isPassingTrouble } from "../../storage/job.ts";
import { libraryWords } from "../../wording/library.ts";
import { readWords } from "../../wording/read.ts";
import { surveyFaults } from "../../wording/survey-faults.ts";
import { acquire, failsEveryPaper } from "../read/acquire.ts";
import { draftNote } from "../read/drafts.ts";
import { withheld, workflowEnv } from "../read/model-access.ts";
import { stillHeld } from "../review/remove.ts";
import { keepingModelBusy } from "./prompting.ts";
import { quotesOfNote } from "./quotes.ts";
import { type Candidate, candidates, candidatesOf, notePrivateFiles, type Survey } from "./store.ts";

const ignore = (): void => {};

async function inLibrary(turn: Turn, { found: { target } }: Candidate): Promise<{ paperId: string; fileId?: string }> {
  if ("paperId" in target) return target;
  if (!("ref" in target) || target.ref.kind === "title") throw new CarrelError("paywalled", readWords.nothingOpen);
  return acquire(turn, target.ref, turn.request.place);
}

async function read(turn: Turn, survey: Survey, paper: Candidate): Promise<Partial<Candidate>> {
  const { services, signal } = turn;
  const { paperId, fileId } = await inLibrary(turn, paper);
  const [shelved] = await papersByKey(services.db, await turn.scope(), [paperId]);
  const files = shelved ? filesToRead(shelved, fileId) : [];
  if (!shelved || files.length === 0) throw new CarrelError("file_removed", libraryWords.fileRemoved);
  if (withheld(turn, files).length > 0)
    throw new CarrelError("consent_needed", surveyFaults.guarded(turn.commandLine("read")));
  await notePrivateFiles(services.db, survey, files);
  const sources = await openSources(services, shelved, files, signal);
  const fileIds = files.map((file) => file.fileId);
  const [{ note }] = await Promise.all([
    draftNote(turn, workflowEnv(turn, files), { sources, instruction: "", onProgress: ignore }),
    ...fileIds.map((id) => indexFile(services, id, { signal })),
  ]);
  await stillHeld(turn, paperId, files);
  const quotes = quotesOfNote(note, sources);
  return { status: "read", paperId, fileIds, quotes, byExtracts: note.setback !== null, failure: null };
}

/** The second half of the review. A paper that fails is recorded, and the rest go on. */
export async function readListed(turn: Turn, survey: Survey, report: (done: number, total: number) => void) {
  const { db } = turn.services;
  const all = await candidatesOf(db, survey);
  const due = all.filter(({ status, failure }) => status === "listed" || (status === "failed" && failure?.mayPass));
  const hadAny = all.some(({ status }) => status === "read");
  let done = 0;
  report(done, due.length);
  const outcomes = await keepingModelBusy(turn, due, async (paper) => {
    const change = await read(turn, survey, paper).catch((error: unknown): Partial<Candidate> => {
      const { code, wording, temporary } = explain(error, turn.request.id);
      if (turn.signal.aborted || isPassingTrouble(error) || failsEveryPaper(code)) throw error;
      turn.log[code === "internal" ? "error" : "info"]({ err: error, recovery: "list it" }, "a survey's paper failed");
      return { status: "failed", failure: { code, wording, mayPass: temporary } };
    });
    await candidates(db).updateOne({ _id: paper._id }, { $set: change });
    report(++done, due.length);
    return change;
  });
  if (hadAny || outcomes.some(({ status }) => status === "read")) return;
  const failures = [...outcomes, ...all].flatMap(({ failure }) => failure ?? []);
  const temporary = outcomes.some(({ failure }) => failure?.mayPass);
  throw new CarrelError("no_papers", surveyFaults.noneRead(failures[0]?.wording), { temporary });
}
