import { type Db, MongoClient, MongoServerError } from "mongodb";
import { CarrelError } from "../errors.ts";
import type { Settings } from "../settings/settings.ts";
import { setupWords } from "../wording/setup.ts";
import { ensureIndexes } from "./collections.ts";
import { throughFailover } from "./failover.ts";
import { randomId } from "./keys.ts";
import { migrate } from "./migrations.ts";

export interface Database {
  client: MongoClient;
  db: Db;
  close(): Promise<void>;
}

/** The driver falls back to a database called "test" when the address names none. */
function databaseName(uri: string): string {
  return decodeURIComponent(/^[^/]+\/\/[^/]+\/([^?]+)/.exec(uri)?.[1] ?? "carrel");
}

/** The server lists connections by this name, so it tells one process, and its database, from another. */
const appPrefix = (name: string): string => `carrel ${name} `;

/** With the driver's 100, a busy server spends its time switching threads, and a few workers fill Atlas's free tier. */
const CONNECTIONS = 12;

async function connect(uri: string): Promise<MongoClient> {
  try {
    return await MongoClient.connect(uri, {
      appName: appPrefix(databaseName(uri)) + randomId(),
      ...(!/[?&]maxPoolSize=/i.test(uri) && { maxPoolSize: CONNECTIONS }),
      ignoreUndefined: true,
      serverSelectionTimeoutMS: 15_000,
    });
  } catch (cause) {
    const reason = cause instanceof Error ? cause.message : String(cause);
    throw new CarrelError("database_unreachable", setupWords.databaseUnreachable(reason), { cause });
  }
}

/** Connects to MONGODB_URI or to the managed server, and writes nothing. */
export async function connectDatabase(settings: Settings, tell: (line: string) => void): Promise<Database> {
  const server = settings.MONGODB_URI
    ? { uri: settings.MONGODB_URI, release: async () => {} }
    : await (await import("./managed-server.ts")).useManagedServer(settings, tell);
  const client = await connect(server.uri);
  const close = async (): Promise<void> => {
    await client.close();
    await server.release();
  };
  try {
    const db = client.db(databaseName(server.uri));
    const hello = await throughFailover(() => db.command({ hello: 1 }));
    if (!hello.setName && hello.msg !== "isdbgrid") throw new CarrelError("not_replica_set", setupWords.notReplicaSet);
    return { client, db, close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** Connects, and brings the schema up to date. */
export async function openDatabase(settings: Settings, tell: (line: string) => void): Promise<Database> {
  const database = await connectDatabase(settings, tell);
  try {
    await throughFailover(async () => {
      await migrate(database.db, settings.CARREL_LEASE_MS);
      await ensureIndexes(database.db);
    });
    return database;
  } catch (error) {
    await database.close();
    throw error;
  }
}

/**
 * How many other Carrel processes have this database open. A user who may not list every connection sees only its own
 * busy ones, which include each worker's wait for jobs. Nothing if the server will not say at all.
 */
export async function countOtherProcesses({ client, db }: Database): Promise<number | undefined> {
  const others = { $regex: `^${RegExp.escape(appPrefix(db.databaseName))}`, $ne: client.options.appName };
  const distinct = [{ $match: { appName: others } }, { $group: { _id: "$appName" } }];
  for (const allUsers of [true, false]) {
    try {
      const listed = client.db("admin").aggregate([{ $currentOp: { allUsers, idleConnections: true } }, ...distinct]);
      return (await listed.toArray()).length;
    } catch (error) {
      if (!(error instanceof MongoServerError)) throw error;
    }
  }
  return undefined;
}
