/**
 * A gateway and its workers under an institute's load: 20 minutes of steady events, then throughput at 1, 2 and 4
 * workers. `--only=steady` or `--only=throughput` runs one part, `--minutes=N` shortens the first, and
 * `--busy` has twice the requests and over twice the stored talk.
 */
import { mkdtemp, readdir, readFile, rm } from "node:fs/promises";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { NO_LOCAL_MODELS } from "../test/support/embedding-server.ts";
import { startModelServer } from "../test/support/model-server.ts";
import { startPaperServices } from "../test/support/paper-services.ts";
import { honestReply } from "../test/support/scripted-model.ts";
import { chance } from "./fleet/chance.ts";
import { startReplicaSet } from "./fleet/replica-set.ts";
import { superviseServer } from "./fleet/server.ts";
import { startInstitute } from "./load/institute.ts";
import { usageOf } from "./load/processes.ts";
import { steadyLoad } from "./load/steady.ts";
import { throughput } from "./load/throughput.ts";

const MODEL_MS = 2000;
/** The last shows whether the limit on model calls is what holds one worker back. */
const FLEETS = [{ workers: 1 }, { workers: 2 }, { workers: 4 }, { workers: 1, modelCalls: 32 }];

async function corpusPdfs(data) {
  const folder = join(data, "papers");
  const names = (await readdir(folder, { recursive: true })).filter((name) => name.endsWith(".pdf")).sort();
  return Promise.all(names.map((name) => readFile(join(folder, name))));
}

export default async function load({ data, args }) {
  const folder = await mkdtemp(join(tmpdir(), "carrel-load-"));
  const [database, papers] = await Promise.all([startReplicaSet(folder, 1), startPaperServices()]);
  const model = await startModelServer({ reply: honestReply, latencyMs: MODEL_MS });
  const forgetting = setInterval(() => Object.assign(model, { calls: [], requests: [] }), 5000);
  const institute = await startInstitute(papers);
  const env = {
    ...papers.env,
    ...NO_LOCAL_MODELS,
    ...institute.chat.env,
    ...model.env,
    CARREL_RETRY_MS: undefined,
    MONGODB_URI: database.uri,
  };
  const gateway = superviseServer({ name: "gateway", role: "gateway", env, folder });
  await gateway.ready();

  async function withWorkers({ workers: count, modelCalls }, measure) {
    const own = { ...env, CARREL_MODEL_CALLS_AT_ONCE: modelCalls };
    const workers = Array.from({ length: count }, (_, at) =>
      superviseServer({ name: `worker-${at + 1}`, role: "worker", env: own, folder }),
    );
    await Promise.all(workers.map((worker) => worker.ready()));
    const pids = {
      gateway: [gateway.child.pid],
      workers: workers.map(({ child }) => child.pid),
      database: database.pids(),
      standIns: [process.pid],
    };
    const figures = await measure(() => usageOf(pids));
    await Promise.all(workers.map((worker) => worker.stop()));
    const crashed = [gateway, ...workers].find(({ unaskedExits }) => unaskedExits > 0);
    if (crashed) throw new Error(`${crashed.name} crashed. The logs are in ${folder}.`);
    return figures;
  }

  const figures = { cores: availableParallelism(), modelMs: MODEL_MS };
  await withWorkers({ workers: 1 }, institute.stock);
  if (args.only !== "throughput") {
    const steady = {
      institute,
      db: database.db,
      mix: args.busy ? "busy" : "usual",
      luck: chance(1),
      pdfs: await corpusPdfs(data),
    };
    const minutes = Number(args.minutes ?? 20);
    figures.steady = await withWorkers({ workers: 2 }, (usage) => steadyLoad({ ...steady, minutes, usage }));
    console.error(JSON.stringify(figures.steady));
  }
  if (args.only !== "steady") {
    figures.throughput = [];
    for (const fleet of FLEETS)
      figures.throughput.push({ ...fleet, ...(await withWorkers(fleet, (usage) => throughput({ institute, usage }))) });
  }
  clearInterval(forgetting);
  await gateway.stop();
  await Promise.all([institute.close(), model.close(), papers.close(), database.stop()]);
  await rm(folder, { recursive: true, force: true });
  return figures;
}
