import type { AnyBulkWriteOperation, Db } from "mongodb";
import type { Turn } from "../../chat/turn.ts";
import type { Duplicates } from "../../library/bibliography/duplicates.ts";
import { detailsOf, type Entry } from "../../library/bibliography/entry.ts";
import { abstractDocument, storeAbstracts } from "../../library/files.ts";
import { type Holding, holdings } from "../../library/holdings.ts";
import { type Paper, papers } from "../../library/papers.ts";
import type { Scope } from "../../library/scope.ts";
import { queueEmbedding } from "../../retrieval/index/background.ts";
import { indexAbstracts } from "../../retrieval/index/index-words.ts";
import { fingerprint, sha256 } from "../../storage/keys.ts";
import { hasFullText, indexOf, type Known, learn, loadKnown } from "./known.ts";
import { addMarks, saveNotes } from "./marks.ts";
import { giveWay } from "./pace.ts";
import type { Run } from "./run.ts";
import { type ImportItem, importItems, itemsAt } from "./store.ts";

const AT_A_TIME = 250;

/** An abstract from someone's file is kept as an upload is. Its id is never that of a catalogue's abstract. */
function abstractFile({ title, authors, abstract = "" }: Known["details"]) {
  const fileId = sha256(JSON.stringify(["imported", title, authors, abstract]));
  return { fileId, document: abstractDocument(title, authors, abstract) };
}

interface Shelf {
  byId: Map<string, Known>;
  duplicates: Duplicates<Known>;
  /** The papers for which some item will look for a PDF. */
  toFetch: Set<string>;
}

/** Decides in memory what one record becomes. Its paper's id comes from the item's, so a second try finds it. */
function place(item: ImportItem, entry: Entry, { byId, duplicates }: Shelf, personId: string) {
  const paperId = fingerprint("record", item._id).slice(0, 12);
  const details = detailsOf(entry);
  const own = byId.get(paperId);
  const match = own ? { known: own, by: undefined } : duplicates.find(details);
  const blank = { correction: {}, files: [], tags: [], starred: false, addedAt: new Date() };
  const known: Known = match?.known ?? { paperId, keys: [paperId], details, from: "record", ...blank };
  // The DOI stays out of the keys, by which a shared record is found.
  const paper: Paper | undefined = match
    ? undefined
    : { ...details, _id: paperId, keys: [paperId], catalogued: false, importedBy: personId };
  if (match) learn(known, details);
  byId.set(known.paperId, known);
  duplicates.add(known);
  const abstract = known.details.abstract && known.files.length === 0 ? abstractFile(known.details) : undefined;
  if (abstract) known.files = [{ fileId: abstract.fileId, role: "abstract", addedBy: personId, private: true }];
  return { known, by: match?.by, paper, abstract };
}

function holdingWrites({ home, personId }: Scope, known: Known, gainsFile: boolean): AnyBulkWriteOperation<Holding>[] {
  const { paperId, files, correction, tags, starred, status } = known;
  const filter = { owner: home, paperId };
  const now = new Date();
  const update = {
    $setOnInsert: { files, addedBy: personId, addedAt: now, readAt: now },
    $addToSet: { tags: { $each: tags } },
    $set: { ...(starred && { starred }), status, ...(Object.keys(correction).length > 0 && { correction }) },
  };
  const firstFile = { filter: { ...filter, files: { $size: 0 } }, update: { $set: { files, readAt: now } } };
  return [{ updateOne: { filter, update, upsert: true } }, ...(gainsFile ? [{ updateOne: firstFile }] : [])];
}

async function insertPapers(db: Db, rows: Paper[]): Promise<void> {
  const writes = rows.map((row) => ({
    updateOne: { filter: { _id: row._id }, update: { $setOnInsert: row }, upsert: true },
  }));
  if (writes.length > 0) await papers(db).bulkWrite(writes);
}

async function addBatch({ services }: Turn, scope: Scope, shelf: Shelf, items: ImportItem[]): Promise<void> {
  const { db } = services;
  const placed = items.flatMap((item) => {
    if (!item.entry) return [];
    const placing = place(item, item.entry, shelf, scope.personId);
    return { item, ...placing, notes: item.entry.notes, warning: addMarks(scope, placing.known, item.entry) };
  });
  const abstracts = placed.flatMap(({ abstract }) => abstract ?? []);
  await storeAbstracts(db, abstracts);
  await indexAbstracts(db, abstracts);
  await insertPapers(
    db,
    placed.flatMap(({ paper }) => paper ?? []),
  );
  await holdings(db).bulkWrite(
    placed.flatMap(({ known, paper, abstract }) => holdingWrites(scope, known, !paper && abstract !== undefined)),
  );
  await saveNotes(db, scope, placed);
  const outcomes = placed.map(({ item, known, by, warning }) => {
    const { paperId, details, files } = known;
    const mayFetch = Boolean(details.doi ?? details.arxivId) && !hasFullText(known) && !shelf.toFetch.has(paperId);
    if (mayFetch) shelf.toFetch.add(paperId);
    const fileIds = files.filter((file) => file.private).map(({ fileId }) => fileId);
    const $set = {
      step: mayFetch ? ("fetch" as const) : ("done" as const),
      papers: [{ paperId, by }],
      fileIds,
      warning,
    };
    return { updateOne: { filter: { _id: item._id }, update: { $set, $unset: { entry: true as const } } } };
  });
  await importItems(db).bulkWrite(outcomes);
}

/** Adds the import's records, many to a write. */
export async function addRecords({ turn, scope, row, report }: Run): Promise<void> {
  const { db } = turn.services;
  const total = await importItems(db).countDocuments({ importId: row._id, step: "record" });
  if (total === 0) return;
  const known = await loadKnown(db, scope);
  const waiting = await importItems(db).distinct("papers.paperId", { importId: row._id, step: "fetch" });
  const shelf = {
    byId: new Map(known.map((one) => [one.paperId, one])),
    duplicates: indexOf(known),
    toFetch: new Set<string>(waiting),
  };
  for (let done = 0; ; done += AT_A_TIME) {
    await giveWay(turn);
    const items = await itemsAt(db, row._id, "record").limit(AT_A_TIME).toArray();
    if (items.length === 0) break;
    report("records", done, total);
    await addBatch(turn, scope, shelf, items);
  }
  await queueEmbedding(turn.services);
}
