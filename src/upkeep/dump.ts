import { setTimeout as sleep } from "node:timers/promises";
import { type ClientSession, type Db, MongoServerError } from "mongodb";
import { CarrelError } from "../errors.ts";
import { schema, usableVersion } from "../storage/migrations.ts";
import { backupWords } from "../wording/backup.ts";
import { FORMAT_VERSION, type Frame } from "./backup-file.ts";
import { idOf } from "./exact-row.ts";

const BYTES_A_FRAME = 4 * 2 ** 20;
/** SnapshotTooOld and SnapshotUnavailable. A server keeps a snapshot for five minutes, unless it is set otherwise. */
const SNAPSHOT_GONE = [239, 246];
const MOST_IDLE_RENEWALS = 5;
const FIRST_SNAPSHOT_WAIT_MS = 30_000;

/** The bulk is written before the rows that name it, and never changed, so it bears being read from a later snapshot. */
const READ_LAST = ["fileTerms", "fileVectors", "passageVectors", "blobs.chunks", "blobs.files"];

interface Snapshot {
  session: ClientSession;
  count: number;
}

/** A collection's rows in the order of their ids, going on in a new snapshot if the server drops this one. */
async function* rowsOf(db: Db, name: string, snapshot: Snapshot): AsyncGenerator<Uint8Array> {
  let last: Uint8Array | undefined;
  for (let idleRenewals = 0; ; idleRenewals++) {
    // $gt would skip the ids of other types.
    const rest = last
      ? { min: { _id: idOf(last) }, filter: { $expr: { $ne: ["$_id", { $literal: idOf(last) }] } } }
      : {};
    const options = { session: snapshot.session, raw: true, hint: { _id: 1 }, min: rest.min };
    try {
      for await (const row of db.collection(name).find<Uint8Array>(rest.filter ?? {}, options)) {
        [last, idleRenewals] = [row, 0];
        yield row;
      }
      return;
    } catch (error) {
      const isGone = error instanceof MongoServerError && SNAPSHOT_GONE.includes(Number(error.code));
      if (!isGone || idleRenewals >= MOST_IDLE_RENEWALS) throw error;
      await snapshot.session.endSession();
      snapshot.session = db.client.startSession({ snapshot: true });
      snapshot.count++;
    }
  }
}

async function* inFrames(rows: AsyncIterable<Uint8Array>): AsyncGenerator<Frame> {
  let [batch, bytes]: [Uint8Array[], number] = [[], 0];
  for await (const row of rows) {
    if (batch.length > 0 && bytes + row.length > BYTES_A_FRAME) {
      yield { kind: "rows", rows: batch };
      [batch, bytes] = [[], 0];
    }
    batch.push(row);
    bytes += row.length;
  }
  if (batch.length > 0) yield { kind: "rows", rows: batch };
}

/** The database's collections and views, without MongoDB's own. */
export async function listCollections(db: Db) {
  const all = await db.listCollections({}, { nameOnly: false }).toArray();
  return all.filter(({ name }) => !name.startsWith("system.")).sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** The first read fixes the snapshot. A server that has just started, as the managed one often has, has none to give. */
async function readSchema(db: Db, { session }: Snapshot) {
  for (const deadline = Date.now() + FIRST_SNAPSHOT_WAIT_MS; ; await sleep(100)) {
    try {
      return await schema(db).findOne({ _id: "version" }, { session });
    } catch (error) {
      const isEarly = error instanceof MongoServerError && SNAPSHOT_GONE.includes(Number(error.code));
      if (!isEarly || Date.now() > deadline) throw error;
    }
  }
}

/** The whole database as it stood at the first read. It takes no lock and writes nothing. */
export async function* dump(db: Db, madeAt: Date): AsyncGenerator<Frame> {
  const snapshot = { session: db.client.startSession({ snapshot: true }), count: 1 };
  try {
    const version = usableVersion(await readSchema(db, snapshot));
    if (version === undefined) throw new CarrelError("nothing_to_back_up", backupWords.nothing);
    yield { kind: "header", format: FORMAT_VERSION, schema: version, madeAt };
    const listed = (await listCollections(db)).filter(({ name }) => name !== schema(db).collectionName);
    listed.sort((a, b) => READ_LAST.indexOf(a.name) - READ_LAST.indexOf(b.name));
    for (const { name, type, options = {} } of listed) {
      const all = type === "view" ? [] : await db.collection(name).listIndexes().toArray();
      const indexes = all.filter((index) => index.name !== "_id_").map(({ v, ns, ...index }) => index);
      yield { kind: "collection", name, options, indexes };
      if (type !== "view") yield* inFrames(rowsOf(db, name, snapshot));
    }
    yield { kind: "end", snapshots: snapshot.count };
  } finally {
    await snapshot.session.endSession();
  }
}
