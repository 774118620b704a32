import { posix } from "node:path";
import pLimit from "p-limit";
import { notice } from "../../chat/cards.ts";
import type { Turn } from "../../chat/turn.ts";
import type { OcrProgress } from "../../documents/parser.ts";
import { holdings } from "../../library/holdings.ts";
import { queueEmbedding } from "../../retrieval/index/background.ts";
import { importWords } from "../../wording/import.ts";
import { SUPPLEMENT } from "../read/upload.ts";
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
  const unseen = items.filter(({ estimate }) => !estimate);
  let done = 0;
  await eachItem(run, unseen, pdfsAtOnce(turn), async (item) => {
    report("files", done++, unseen.length);
    // A fault shows again when the file is read.
    const { result } = await withPdf(turn, opener, item, (pdf) => inspectPdf(turn.services, pdf));
    item.estimate = { ocrPages: result?.ocrPages ?? 0, ocrSeconds: result?.ocrSeconds ?? 0 };
    await importItems(turn.services.db).updateOne({ _id: item._id }, { $set: { estimate: item.estimate } });
  });
}

async function readAll(run: Run, items: ImportItem[]): Promise<void> {
  const { turn, scope, opener, report } = run;
  const sum = (field: "ocrPages" | "ocrSeconds"): number =>
    items.reduce((all, { estimate }) => all + (estimate?.[field] ?? 0), 0);
  const ocrAhead = sum("ocrSeconds") > 0 ? importWords.ocrAhead(sum("ocrPages"), sum("ocrSeconds")) : undefined;
  // With a result, so that --json tells it too.
  const result = { stage: "ocr", ocrPages: sum("ocrPages"), ocrSeconds: sum("ocrSeconds") };
  if (ocrAhead) await turn.reply({ ...notice(turn.say(ocrAhead)), result }, { label: "import ocr" });
  let done = 0;
  await eachItem(run, items, pdfsAtOnce(turn), async (item) => {
    report("pdfs", done, items.length, done === 0 ? ocrAhead : undefined);
    const onOcr = (ocr: OcrProgress): void =>
      report("pdfs", done, items.length, importWords.ocrAt(ocr.done, ocr.total));
    const wish = { personId: scope.personId, owners: [scope.home], onOcr };
    const { result, fault } = await withPdf(turn, opener, item, (pdf) => importPdf(turn.services, { ...pdf, ...wish }));
    const $set = fault
      ? { step: "done" as const, fault }
      : { papers: result.map(({ paperId }) => ({ paperId })), fileIds: result.map(({ fileId }) => fileId) };
    await importItems(turn.services.db).updateOne({ _id: item._id }, { $set });
    done++;
  });
}

/** A supplement often bears its paper's title, and would otherwise be taken for a later version. */
async function markSupplements({ turn, scope }: Run, known: Known | undefined): Promise<void> {
  const texts = known?.files.filter(({ role }) => role === "paper") ?? [];
  const extras = texts.filter(({ name = "" }) => SUPPLEMENT.test(name.replaceAll("_", " ")));
  if (!known || extras.length === 0 || extras.length === texts.length) return;
  await holdings(turn.services.db).updateOne(
    { owner: scope.home, paperId: known.paperId },
    { $set: { "files.$[extra].role": "supplement" } },
    { arrayFilters: [{ "extra.fileId": { $in: extras.map(({ fileId }) => fileId) } }] },
  );
}

/** In the items' order, whichever file was read first, so that the same files always give the same papers. */
async function mergeAll(run: Run): Promise<void> {
  const { turn, scope, row } = run;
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
    for (const { paperId } of papers) await markSupplements(run, merger.get(paperId));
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
  await queueEmbedding(run.turn.services);
}
