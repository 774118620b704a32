import { posix } from "node:path";
import pLimit from "p-limit";
import type { Turn } from "../../chat/turn.ts";
import { importWords } from "../../wording/import.ts";
import { faultOf } from "./contents.ts";
import { MEGABYTE } from "./kinds.ts";
import { hasFullText, type Known } from "./known.ts";
import { Merger } from "./merger.ts";
import type { Opener } from "./opener.ts";
import { giveWay, pdfsAtOnce } from "./pace.ts";
import { type GivenPdf, importPdf, inspectPdf } from "./pdf.ts";
import type { Run } from "./run.ts";
import { type Content, type Fault, type ImportItem, importItems, itemsAt } from "./store.ts";

/** Does something with an item's PDF, or says why it could not be done. */
export async function withPdf<Result>(
  turn: Turn,
  opener: Opener,
  { location = { origin: -1 }, file = "" }: Content,
  work: (pdf: GivenPdf) => Promise<Result>,
): Promise<{ result: Result; fault?: undefined } | { result?: undefined; fault: Fault }> {
  try {
    const bytes = await opener.read(location, turn.services.settings.CARREL_MAX_PDF_MB * MEGABYTE);
    return { result: await work({ bytes, name: posix.basename(file), signal: turn.signal }) };
  } catch (error) {
    const fault = faultOf(error, turn);
    const isLocked = fault.code === "file_password";
    return { fault: isLocked ? { ...fault, wording: importWords.lockedPdf(turn.commandLine("read")) } : fault };
  }
}

/** Works on several items at a time. It waits for all that have begun, and begins none after a failure. */
export async function eachItem(
  run: Run,
  items: ImportItem[],
  atOnce: number,
  work: (item: ImportItem) => Promise<unknown>,
) {
  const failures: unknown[] = [];
  await pLimit(atOnce).map(items, async (item) => {
    if (failures.length === 0)
      await giveWay(run.turn)
        .then(() => work(item))
        .catch((error) => failures.push(error));
  });
  if (failures.length > 0) throw failures[0];
}

/** Looks into every PDF before any is read, so that the time for OCR can be told beforehand. */
async function inspectAll(run: Run, items: ImportItem[]): Promise<void> {
  const { turn, opener, report } = run;
  const { db } = turn.services;
  let done = 0;
  await eachItem(
    run,
    items.filter(({ estimate }) => !estimate),
    pdfsAtOnce(turn),
    async (item) => {
      report("files", done++, items.length);
      // A fault shows again when the file is read.
      const { result } = await withPdf(turn, opener, item, (pdf) => inspectPdf(turn.services, pdf));
      item.estimate = { ocrPages: result?.ocrPages ?? 0, ocrSeconds: result?.ocrSeconds ?? 0 };
      await importItems(db).updateOne({ _id: item._id }, { $set: { estimate: item.estimate } });
    },
  );
  const sum = (field: "ocrPages" | "ocrSeconds"): number =>
    items.reduce((all, { estimate }) => all + (estimate?.[field] ?? 0), 0);
  if (sum("ocrSeconds") === 0) return;
  await turn.reply(importWords.ocrAhead(sum("ocrPages"), sum("ocrSeconds")), { label: "import ocr" });
}

async function readAll(run: Run, items: ImportItem[]): Promise<void> {
  const { turn, scope, opener, report } = run;
  const holder = { personId: scope.personId, owners: [scope.home] };
  let done = 0;
  await eachItem(run, items, pdfsAtOnce(turn), async (item) => {
    report("pdfs", done, items.length);
    const { result, fault } = await withPdf(turn, opener, item, (pdf) =>
      importPdf(turn.services, { ...pdf, ...holder }),
    );
    const $set = fault
      ? { step: "done" as const, fault }
      : { papers: result.map(({ paperId }) => ({ paperId })), fileIds: result.map(({ fileId }) => fileId) };
    await importItems(turn.services.db).updateOne({ _id: item._id }, { $set });
    done++;
  });
}

/** In the items' order, whichever file was read first, so that the same files always give the same papers. */
async function mergeAll({ turn, scope, row }: Run): Promise<void> {
  const { db } = turn.services;
  const items = await itemsAt(db, row._id, "pdf").toArray();
  const read = new Set(items.flatMap(({ papers = [] }) => papers.map(({ paperId }) => paperId)));
  const settled = new Set(
    await importItems(db).distinct("papers.paperId", { importId: row._id, step: { $ne: "pdf" } }),
  );
  const isNew = ({ paperId, addedAt }: Known): boolean =>
    read.has(paperId) && !settled.has(paperId) && addedAt >= row.startedAt;
  const merger = await Merger.open(db, scope, isNew);
  for (const { _id, papers: articles = [], fileIds = [] } of items) {
    turn.signal.throwIfAborted();
    // A column or a series keeps its title and its author from one volume to the next.
    const accepts = (known: Known): boolean =>
      articles.length === 1 || !hasFullText({ files: known.files.filter((file) => file.private) });
    const papers = [];
    for (const [at, { paperId }] of articles.entries()) {
      const holder = merger.holderOf(fileIds[at] ?? "");
      papers.push(await merger.settle(paperId, { accepts, sameAs: holder }));
    }
    await importItems(db).updateOne({ _id }, { $set: { step: "done", papers } });
  }
}

export async function addPdfs(run: Run): Promise<void> {
  const items = await itemsAt(run.turn.services.db, run.row._id, "pdf").toArray();
  if (items.length === 0) return;
  const unread = items.filter(({ papers }) => !papers);
  await inspectAll(run, unread);
  await readAll(run, unread);
  await mergeAll(run);
}
