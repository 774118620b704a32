import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { type AddressInfo, connect, createServer } from "node:net";
import { join, parse, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { MongoClient, MongoServerError } from "mongodb";
import { z } from "zod";
import { childNodeFlags } from "../child-node.ts";
import { CarrelError } from "../errors.ts";
import type { Settings } from "../settings/settings.ts";
import { setupWords } from "../wording/setup.ts";
import { findMongod } from "./find-mongod.ts";
import { randomId } from "./keys.ts";
import { isRunning, lockFolder, serverFiles } from "./server-folder.ts";

const REPLICA_SET = "carrel";
const START_TIMEOUT_MS = 90_000;
const Access = z.object({ port: z.number(), password: z.string() });
type Access = z.infer<typeof Access>;
type Files = ReturnType<typeof serverFiles>;

export interface ManagedServer {
  uri: string;
  /** The server stops a few seconds after its last user has released it or died. */
  release(): Promise<void>;
}

const uriOf = ({ port, password }: Access): string =>
  `mongodb://carrel:${password}@127.0.0.1:${port}/carrel?authSource=admin&directConnection=true`;

/** The wanted port if it is free, else any free one. */
function freePort(wanted = 0): Promise<number> {
  return new Promise((done, fail) => {
    const probe = createServer();
    probe.on("error", (error) => (wanted ? done(freePort()) : fail(error)));
    probe.listen(wanted, "127.0.0.1", () => {
      const { port } = probe.address() as AddressInfo;
      probe.close(() => done(port));
    });
  });
}

function isListening(port: number): Promise<boolean> {
  const probe = connect(port, "127.0.0.1");
  return once(probe, "connect")
    .then(
      () => true,
      () => false,
    )
    .finally(() => probe.destroy());
}

async function readAccess(files: Files): Promise<Access | undefined> {
  return existsSync(files.access) ? Access.parse(JSON.parse(await readFile(files.access, "utf8"))) : undefined;
}

async function start(files: Files, mongod: string, known: Access | undefined): Promise<Access> {
  const access = { port: await freePort(known?.port), password: known?.password ?? randomBytes(24).toString("hex") };
  await writeFile(`${files.access}.new`, JSON.stringify(access), { mode: 0o600 });
  await rename(`${files.access}.new`, files.access);
  if (!existsSync(files.key)) await writeFile(files.key, randomBytes(96).toString("base64"), { mode: 0o600 });
  await rm(files.failure, { force: true });
  const args = [
    ...["--dbpath", files.data, "--logpath", files.log, "--logappend", "--quiet", "--keyFile", files.key],
    ...["--bind_ip", "127.0.0.1", "--port", String(access.port), "--replSet", REPLICA_SET, "--oplogSize", "256"],
    ...["--wiredTigerCacheSizeGB", "0.25", "--setParameter", "diagnosticDataCollectionEnabled=false"],
    ...(process.platform === "win32" ? [] : ["--nounixsocket"]),
  ];
  const keeper = join(import.meta.dirname, "server-keeper.ts");
  const child = spawn(process.execPath, [...childNodeFlags, keeper, files.folder, mongod, ...args], {
    // Windows would not let anyone delete or rename the folder that this command was run in.
    cwd: parse(files.folder).root,
    env: { ...process.env, CARREL_KEPT_URI: uriOf(access) },
    detached: true,
    stdio: "ignore",
    windowsHide: true,
  });
  child.unref();
  await writeFile(files.keeperPid, String(child.pid));
  return access;
}

async function withClient<Result>(uri: string, work: (client: MongoClient) => Promise<Result>): Promise<Result> {
  const client = new MongoClient(uri, { serverSelectionTimeoutMS: 100, minHeartbeatFrequencyMS: 20 });
  try {
    return await work(await client.connect());
  } finally {
    await client.close();
  }
}

/** Takes the server one step towards being usable, from wherever an interrupted start left it. */
async function advance(access: Access): Promise<boolean> {
  const config = { _id: REPLICA_SET, version: 1, members: [{ _id: 0, host: `127.0.0.1:${access.port}` }] };
  try {
    return await withClient(uriOf(access), async (client) => {
      const hello = await client.db("admin").command({ hello: 1 });
      // The server no longer finds itself in its replica set when another program has taken its old port.
      if (hello.isreplicaset) await client.db("admin").command({ replSetReconfig: config, force: true });
      return hello.isWritablePrimary === true;
    });
  } catch (error) {
    if (!(error instanceof MongoServerError) || error.codeName !== "AuthenticationFailed") throw error;
  }
  // Until the first user exists, mongod lets a loopback client set the server up.
  await withClient(`mongodb://127.0.0.1:${access.port}/?directConnection=true`, async (client) => {
    const admin = client.db("admin");
    const hello = await admin.command({ hello: 1 });
    if (hello.isreplicaset) await admin.command({ replSetInitiate: config });
    if (hello.isWritablePrimary) await admin.command({ createUser: "carrel", pwd: access.password, roles: ["root"] });
  });
  return false;
}

async function awaitWritable(files: Files, access: Access): Promise<void> {
  let reason = "it did not become writable in time";
  for (const deadline = Date.now() + START_TIMEOUT_MS; Date.now() < deadline; await sleep(30)) {
    if (existsSync(files.failure)) {
      reason = await readFile(files.failure, "utf8");
      break;
    }
    try {
      if (await advance(access)) return;
    } catch (error) {
      reason = error instanceof Error ? error.message : String(error);
    }
  }
  throw new CarrelError("mongod_failed", setupWords.mongodFailed(reason, files.log));
}

/** Starts the data folder's mongod, or joins the one that another Carrel process has started. */
export async function useManagedServer(settings: Settings, tell: (line: string) => void): Promise<ManagedServer> {
  const files = serverFiles(resolve(settings.CARREL_DATA_DIR, "mongodb"));
  await mkdir(files.data, { recursive: true, mode: 0o700 });
  await mkdir(files.users, { recursive: true });
  const mongod = await findMongod(settings, tell);
  const user = join(files.users, `${process.pid}-${randomId()}`);
  const unlock = await lockFolder(files.folder);
  try {
    await writeFile(user, "");
    const known = await readAccess(files);
    const isUp = known && (await isRunning(files, await isListening(known.port)));
    const access = isUp ? known : await start(files, mongod, known);
    await awaitWritable(files, access);
    return { uri: uriOf(access), release: () => rm(user, { force: true }) };
  } catch (error) {
    await rm(user, { force: true });
    throw error;
  } finally {
    await unlock();
  }
}
