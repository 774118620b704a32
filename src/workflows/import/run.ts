import { Turn } from "../../chat/turn.ts";
import { CarrelError } from "../../errors.ts";
import { holdings } from "../../library/holdings.ts";
import type { Scope } from "../../library/scope.ts";
import { inDays } from "../../storage/collections.ts";
import { fingerprint } from "../../storage/keys.ts";
import { withLease } from "../../storage/lease.ts";
import { importWords } from "../../wording/import.ts";
import type { Phrase } from "../../wording/phrase.ts";
import { contentsOf } from "./contents.ts";
import { fetchPapers } from "./fetch.ts";
import { type ImportInput, originsOf } from "./inputs.ts";
import { ImportRefused, Tally } from "./kinds.ts";
import { Opener } from "./opener.ts";
import { importedPaperIds } from "./outcome.ts";
import { addPdfs } from "./pdfs.ts";
import { addRecords } from "./records.ts";
import { deleteImports, type ImportRow, importItems, imports } from "./store.ts";

const KEPT_DAYS = 30;
const ITEMS_A_WRITE = 1000;

export interface ImportOptions {
  /** Whether to look for the open PDFs of records. By default they are looked for if the records are few. */
  fetch?: boolean | undefined;
  /** For every paper that it brings, folded already. */
  tags?: string[];
}

export interface ImportProgress {
  stage: "files" | "records" | "pdfs" | "fetch";
  done: number;
  total: number;
  /** In the asker's language. */
  text: string;
}

/** What the steps of one import share. */
export interface Run {
  turn: Turn;
  scope: Scope;
  row: ImportRow;
  opener: Opener;
  report(stage: ImportProgress["stage"], done: number, total: number, detail?: Phrase): void;
}

/**
 * Lists the inputs and stores the import, for `runImport` to do. It gives the same id for the same request, and for
 * the same files as long as their import is unfinished.
 */
export async function openImport(turn: Turn, inputs: ImportInput[], options: ImportOptions = {}): Promise<string> {
  const { db } = turn.services;
  const { personId, home: owner } = await turn.scope();
  const { fetch, tags = [] } = options;
  const { origins, skipped } = await originsOf(turn, inputs);
  if (origins.length === 0) throw new CarrelError("nothing_to_import", importWords.nothingIn);
  const stamp = fingerprint(owner, origins, fetch, tags);
  const unfinished = await imports(db).findOne({ personId, stamp, stage: { $ne: "done" } });
  if (unfinished) return unfinished._id;
  const _id = fingerprint("import", turn.request.id, stamp);
  const dates = { startedAt: new Date(), expiresAt: inDays(KEPT_DAYS) };
  const row = { personId, owner, stamp, origins, skipped, fetch, tags, stage: "opened" as const, ...dates };
  await imports(db).updateOne({ _id }, { $setOnInsert: row }, { upsert: true });
  return _id;
}

/** Every item is stored before any is imported, so that an import past a limit adds nothing. */
async function gather({ turn, row, opener }: Run): Promise<void> {
  const { db, settings } = turn.services;
  const { _id: importId, expiresAt } = row;
  const tally = new Tally(settings, row.skipped);
  await importItems(db).deleteMany({ importId });
  let position = 0;
  try {
    for await (const contents of contentsOf(turn, opener, tally)) {
      const items = contents.map((content) => ({
        ...content,
        _id: `${importId} ${position}`,
        position: position++,
        importId,
        expiresAt,
      }));
      for (let from = 0; from < items.length; from += ITEMS_A_WRITE)
        await importItems(db).insertMany(items.slice(from, from + ITEMS_A_WRITE));
      turn.signal.throwIfAborted();
    }
    if (position === 0) throw new ImportRefused("nothing_to_import", importWords.nothingIn);
  } catch (error) {
    if (error instanceof ImportRefused) await deleteImports(db, [importId]);
    throw error;
  }
  await imports(db).updateOne({ _id: importId }, { $set: { stage: "gathered", skipped: tally.skipped } });
}

async function finish({ turn, scope, row }: Run): Promise<void> {
  const { db } = turn.services;
  if (row.tags.length > 0) {
    const brought = { owner: scope.home, paperId: { $in: await importedPaperIds(db, scope, row._id) } };
    await holdings(db).updateMany(brought, { $addToSet: { tags: { $each: row.tags } } });
  }
  await imports(db).updateOne({ _id: row._id }, { $set: { stage: "done", origins: [] } });
}

/**
 * Does what is left of an import, and resolves when it is done. Call it from a job: all progress is stored, so after
 * a kill or an abort of the turn's signal it goes on where it stopped. It posts only the time that OCR will take.
 */
export async function runImport(
  asked: Turn,
  importId: string,
  onProgress?: (progress: ImportProgress) => void,
): Promise<void> {
  const { services, request } = asked;
  const { db, settings } = services;
  const leaseMs = settings.CARREL_LEASE_MS;
  const scope = await asked.scope();
  await withLease(db, { key: `import ${importId}`, leaseMs, signal: asked.signal }, async ({ signal }) => {
    const row = await imports(db).findOne({ _id: importId, personId: scope.personId });
    if (!row) throw new CarrelError("nothing_to_import", importWords.nothingIn);
    if (row.stage === "done") return;
    const turn = new Turn(services, request, signal);
    await using opener = new Opener(turn, row.origins);
    const report: Run["report"] = (stage, done, total, detail) => {
      const words = [importWords.progress(stage, done, total), ...(detail ? [detail] : [])];
      onProgress?.({ stage, done, total, text: words.map((phrase) => turn.say(phrase)).join(" ") });
    };
    const run = { turn, scope, row, opener, report };
    if (row.stage === "opened") await gather(run);
    // Two imports into one library would each miss the other's duplicates.
    await withLease(db, { key: `import into ${scope.home}`, leaseMs, signal }, () => addRecords(run));
    await addPdfs(run);
    await fetchPapers(run);
    await finish(run);
  });
}
