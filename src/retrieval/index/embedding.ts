import type { Db } from "mongodb";
import { CarrelError } from "../../errors.ts";
import { loadStoredDocument, withFileLease } from "../../library/files.ts";
import { holdings } from "../../library/holdings.ts";
import type { Embedder } from "../../models/encoder.ts";
import type { Services } from "../../services.ts";
import { embeddingText } from "../search.ts";
import { createVectorIndex } from "./atlas-index.ts";
import { eraseIndex, passagesByKey, unlessRemoved } from "./index-words.ts";
import { embedderKey, fileTerms, type TermsRow } from "./rows.ts";
import { type Finished, loadVectors, publishVectors, saveVectors } from "./vectors.ts";

const PASSAGES_A_CALL = 16;
/** After so many, the list is read again, in case a paper has been read meanwhile. */
const GROUPS_A_PAGE = 8;
/** So many failures in a row mean that the model is down, rather than that a file is odd. */
const MOST_FAILURES = 3;

type Pending = Pick<TermsRow, "_id" | "stamp" | "passages" | "embeddingFailedAt">;

/** Consent is given for the chat model, not for this. A file that nobody holds yet may be about to get a guard. */
async function mayLeave(db: Db, fileId: string): Promise<boolean> {
  const held = await holdings(db)
    .find({ "files.fileId": fileId }, { projection: { "files.$": 1 } })
    .toArray();
  const copies = held.flatMap(({ files }) => files);
  return copies.some((copy) => !copy.private) || (copies.length > 0 && copies.every(({ guard }) => !guard));
}

/** Small files go together, so that an import of abstracts does not cost a call each. */
function grouped(files: Pending[]): Pending[][] {
  const groups: Pending[][] = [];
  for (const file of files) {
    const last = groups.at(-1);
    const size = (last ?? []).reduce((sum, { passages }) => sum + passages, file.passages);
    if (last && size <= PASSAGES_A_CALL && !file.embeddingFailedAt) last.push(file);
    else groups.push([file]);
  }
  return groups;
}

async function open(db: Db, embedder: string, { _id: fileId, stamp }: Pending) {
  const document = await loadStoredDocument(db, fileId).catch(unlessRemoved);
  if (!document) return [];
  const passages = passagesByKey(fileId, document);
  const vectors = new Map([...(await loadVectors(db, fileId, embedder))].filter(([key]) => passages.has(key)));
  const lacking = [...passages].filter(([key]) => !vectors.has(key));
  const texts = lacking.map(([key, passage]) => ({ fileId, key, vectors, text: embeddingText(passage) }));
  return [{ fileId, termsStamp: stamp, vectors, texts }];
}

const isErased = async (db: Db, fileId: string): Promise<boolean> =>
  (await fileTerms(db).countDocuments({ _id: fileId })) === 0;

async function embedGroup(services: Services, model: Embedder, group: Pending[], signal: AbortSignal): Promise<void> {
  const { db } = services;
  const embedder = embedderKey(model.id);
  const opened = (await Promise.all(group.map((file) => open(db, embedder, file)))).flat();
  const texts = opened.flatMap((file) => file.texts);
  for (let start = 0; start < texts.length; start += PASSAGES_A_CALL) {
    signal.throwIfAborted();
    const batch = texts.slice(start, start + PASSAGES_A_CALL);
    const made = await model.embed(
      batch.map(({ text }) => text),
      "passage",
      { signal, background: true },
    );
    const embedded = batch.flatMap((passage, index) => (made[index] ? [{ ...passage, vector: made[index] }] : []));
    await saveVectors(db, embedder, embedded);
    for (const { vectors, key, vector } of embedded) vectors.set(key, vector);
    // An erasure takes the terms first, so whatever it missed is noticed here.
    for (const fileId of new Set(batch.map((passage) => passage.fileId))) {
      if (!(await isErased(db, fileId))) continue;
      await eraseIndex(db, fileId);
      if (group.length === 1) return;
    }
  }
  const publish = async (file: Finished): Promise<void> =>
    (await isErased(db, file.fileId)) ? eraseIndex(db, file.fileId) : publishVectors(db, embedder, file);
  for (const file of opened) await withFileLease(services, file.fileId, signal, () => publish(file));
}

export interface Progress {
  /** The last reason why some file is still to do. */
  failure?: CarrelError;
  /** The vector index that was created on the way. */
  created?: string | undefined;
}

/** Embeds every file that this model has not done and may see. Only one process may be in here at a time. */
export async function embedPending(services: Services, model: Embedder, signal: AbortSignal): Promise<Progress> {
  const { db, log } = services;
  const embedder = embedderKey(model.id);
  const progress: Progress = { created: await createVectorIndex(services, embedder) };
  const passedOver: string[] = [];
  let failures = 0;
  for (;;) {
    // What has failed before goes last, and a paper that someone has just read comes before an import's backlog.
    const pending = await fileTerms(db)
      .find({ embeddedBy: { $ne: embedder }, _id: { $nin: passedOver } })
      .project<Pending>({ stamp: 1, passages: 1, embeddingFailedAt: 1 })
      .sort({ embeddingFailedAt: 1, changedAt: -1 })
      .limit(GROUPS_A_PAGE * PASSAGES_A_CALL)
      .toArray();
    if (pending.length === 0) return progress;
    for (const files of grouped(pending).slice(0, GROUPS_A_PAGE)) {
      signal.throwIfAborted();
      const allowed = await Promise.all(files.map(({ _id }) => !model.remote || mayLeave(db, _id)));
      const group = files.filter((_, index) => allowed[index]);
      try {
        await embedGroup(services, model, group, signal);
        if (group.length > 0) failures = 0;
      } catch (error) {
        if (signal.aborted || !(error instanceof CarrelError)) throw error;
        const fileIds = group.map(({ _id }) => _id);
        log.warn({ fileIds, err: error, recovery: "retry" }, "files could not be embedded");
        await fileTerms(db).updateMany({ _id: { $in: fileIds } }, { $currentDate: { embeddingFailedAt: true } });
        progress.failure = error;
        if (++failures >= MOST_FAILURES) return progress;
      }
      // Those that were indexed anew meanwhile come round again; any other that is left would do so for ever.
      const unchanged = files.map(({ _id, stamp }) => ({ _id, stamp }));
      passedOver.push(...(await fileTerms(db).distinct("_id", { $or: unchanged, embeddedBy: { $ne: embedder } })));
    }
    progress.created ??= await createVectorIndex(services, embedder);
  }
}
