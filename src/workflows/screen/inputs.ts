/** From what a person names to the run's rows. */
import { Turn } from "../../chat/turn.ts";
import { CarrelError } from "../../errors.ts";
import { foldTag, marksOf } from "../../library/marks.ts";
import { filesToRead, listPapers, type Shelved } from "../../library/shelf.ts";
import { compareWords } from "../../wording/compare.ts";
import { screenFaults } from "../../wording/screen-faults.ts";
import { importedPaperIds, importReport, runImport } from "../import/index.ts";
import { importOutcomes } from "../import/outcome.ts";
import { imports } from "../import/store.ts";
import type { Desk } from "./desk.ts";
import { shelvedByKey } from "./reach.ts";
import { type Row, type Run, rows, updateRun } from "./store.ts";

const ABSTRACT_CHARACTERS = 3000;

export async function lastImportId(turn: Turn): Promise<string> {
  const { home } = await turn.scope();
  const last = await imports(turn.services.db).findOne({ owner: home, stage: "done" }, { sort: { startedAt: -1 } });
  if (!last) throw new CarrelError("not_found", screenFaults.noImport(turn.commandLine("import")));
  return last._id;
}

/** An import's papers in the order of its files, and others by title, so that the same papers get the same numbers. */
export async function papersOf(turn: Turn, { inputs, importId = inputs.importId }: Pick<Run, "inputs" | "importId">) {
  const [{ db }, scope, { tag }] = [turn.services, await turn.scope(), inputs];
  const { compare } = new Intl.Collator("en", { numeric: true });
  const byTitle = (a: Shelved, b: Shelved): number => compare(a.title, b.title) || compare(a.paper._id, b.paper._id);
  const imported = importId ? await importedPaperIds(db, scope, importId) : undefined;
  const byKey = await shelvedByKey(db, scope, imported ?? []);
  const all = imported?.flatMap((id) => byKey.get(id) ?? []) ?? (await listPapers(db, scope)).sort(byTitle);
  const found = all.filter((shelved) => !tag || marksOf(shelved).tags.includes(foldTag(tag)));
  if (found.length > 0) return found;
  if (tag) throw new CarrelError("not_found", compareWords.noSuchTag(tag, turn.commandLine("library")));
  throw new CarrelError("no_papers", screenFaults.nothingToScreen(turn.commandLine("import")));
}

async function importFiles({ turn, run, meter }: Desk, importId: string): Promise<void> {
  // An import belongs to the person who began it, even when an admin resumes the run.
  const importer = new Turn(turn.services, { ...turn.request, personId: run.personId }, turn.signal);
  await runImport(importer, importId, ({ stage, done, total }) => meter.report({ step: stage, done, total }));
  const { card, fileIds } = await importReport(importer, importId);
  const result = { run: run.name, stage: "import", ...(card.result as object) };
  await turn.reply({ ...card, result }, { label: "screen import", fileIds });
}

/** Gives a row to each paper that has none yet. */
export async function listArticles(desk: Desk): Promise<void> {
  const { turn, run } = desk;
  const { db } = turn.services;
  if (run.importId) await importFiles(desk, run.importId);
  const papers = await papersOf(turn, run);
  const known = await rows(db)
    .find({ runId: run._id })
    .project<Pick<Row, "paperId" | "number">>({ paperId: 1, number: 1 })
    .toArray();
  const listed = new Set(known.map(({ paperId }) => paperId));
  const last = known.reduce((most, { number }) => Math.max(most, number), 0);
  const fresh = papers.filter(({ paper }) => !paper.keys.some((key) => listed.has(key)));
  const inserts = fresh.map((shelved, at) => {
    const { paper, title } = shelved;
    const row: Omit<Row, "_id"> = {
      runId: run._id,
      number: last + at + 1,
      paperId: paper._id,
      fileId: filesToRead(shelved)[0]?.fileId,
      title,
      abstract: (paper.abstract ?? "").slice(0, ABSTRACT_CHARACTERS).toWellFormed(),
      state: "waiting",
      votes: [],
    };
    return { updateOne: { filter: { _id: `${run._id} ${paper._id}` }, update: { $setOnInsert: row }, upsert: true } };
  });
  turn.signal.throwIfAborted();
  if (inserts.length > 0) await rows(db).bulkWrite(inserts);
  await updateRun(db, run, { isListed: true });
}

/** How many files and records are missing from the run because they could not be imported. */
export async function countNotImported(turn: Turn, { importId }: Run): Promise<number> {
  const outcomes = importId ? await importOutcomes(turn.services.db, await turn.scope(), importId) : [];
  return outcomes.filter(({ kind }) => kind === "failed").length;
}
