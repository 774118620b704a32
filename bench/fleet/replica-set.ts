import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { MongoClient } from "mongodb";
import { loadSettings } from "../../src/settings/settings.ts";
import { findMongod } from "../../src/storage/find-mongod.ts";
import { freePort } from "../../test/support/driver.ts";

async function initiate(hosts) {
  const first = await MongoClient.connect(`mongodb://${hosts[0]}/?directConnection=true`);
  const members = hosts.map((host, _id) => ({ _id, host }));
  const config = { _id: "bench", members, settings: { electionTimeoutMillis: 3000, heartbeatIntervalMillis: 500 } };
  try {
    for (let tries = 1; ; tries++) {
      try {
        return await first.db("admin").command({ replSetInitiate: config });
      } catch (error) {
        // The other members may not be listening yet.
        if (tries === 100) throw error;
        await sleep(200);
      }
    }
  } finally {
    await first.close();
  }
}

/** Real mongod processes on loopback, which end with this process. */
export async function startReplicaSet(folder, size) {
  const { CARREL_MONGOD, CARREL_CACHE_DIR } = process.env;
  const mongod = await findMongod(loadSettings({ CARREL_MONGOD, CARREL_CACHE_DIR }), console.error);
  const running = new Map();
  async function run(host) {
    const port = host.split(":")[1];
    const data = join(folder, `mongod-${port}`);
    await mkdir(data, { recursive: true });
    const args = ["--dbpath", data, "--port", port, "--bind_ip", "127.0.0.1", "--replSet", "bench", "--quiet"];
    const small = ["--oplogSize", "256", "--wiredTigerCacheSizeGB", "0.5"];
    const quiet = ["--setParameter", "diagnosticDataCollectionEnabled=false"];
    running.set(host, spawn(mongod, [...args, ...small, ...quiet], { stdio: "ignore" }));
  }
  async function kill(child) {
    if (child.exitCode === null && child.signalCode === null && child.kill("SIGKILL")) await once(child, "exit");
  }
  process.on("exit", () => running.forEach((child) => void child.kill("SIGKILL")));

  const ports = new Set();
  while (ports.size < size) ports.add(await freePort());
  const hosts = [...ports].map((port) => `127.0.0.1:${port}`);
  await Promise.all(hosts.map(run));
  await initiate(hosts);
  const uri = `mongodb://${hosts}/carrel?replicaSet=bench`;
  const client = await MongoClient.connect(uri, { serverSelectionTimeoutMS: 60_000 });
  const primary = async () => (await client.db().command({ hello: 1 })).me;
  await client.db("bench").collection("ready").insertOne({});

  return {
    uri,
    db: client.db(),
    pids: () => [...running.values()].map(({ pid }) => pid),
    /** Resolves once another member is primary. */
    async stepDown() {
      const before = await primary();
      while ((await primary()) === before) {
        // It refuses until a secondary has caught up.
        await client
          .db("admin")
          .command({ replSetStepDown: 4, secondaryCatchUpPeriodSecs: 3 })
          .catch(() => sleep(200));
      }
    },
    async killPrimary() {
      const host = await primary();
      await kill(running.get(host));
      await run(host);
    },
    async stop() {
      await client.close();
      await Promise.all([...running.values()].map(kill));
    },
  };
}
