/**
 * People on three platforms, served by a gateway and three workers on a three-member replica set, while all of it
 * fails. It throws if a promise was broken. `--short` is the form that CI runs; `--seed=N` changes the choices.
 */
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { NO_LOCAL_MODELS } from "../test/support/embedding-server.ts";
import { startModelServer } from "../test/support/model-server.ts";
import { startPaperServices } from "../test/support/paper-services.ts";
import { honestReply } from "../test/support/scripted-model.ts";
import { POISON } from "./chaos/errands.ts";
import { injectFaults } from "./chaos/faults.ts";
import { wreakHavoc } from "./chaos/havoc.ts";
import { visit } from "./chaos/person.ts";
import { startPlatforms } from "./chaos/platforms.ts";
import { isExplanation, isInternalError, isSetAside, judge } from "./chaos/verdict.ts";
import { chance } from "./fleet/chance.ts";
import { startReplicaSet } from "./fleet/replica-set.ts";
import { superviseServer } from "./fleet/server.ts";

/** Shorter than the defaults, so that a run holds many takeovers. */
const WAITS = {
  CARREL_LEASE_MS: "5000",
  CARREL_RETRY_MS: "200",
  CARREL_DRAIN_MS: "3000",
  CARREL_MODEL_TIMEOUT_MS: "4000",
  SLACK_TIMEOUT_MS: "4000",
  DISCORD_TIMEOUT_MS: "4000",
  TELEGRAM_TIMEOUT_MS: "4000",
};
/** Of all requests. Explaining everything away would keep the promise too. */
const LEAST_RESULTS = 0.75;
const PATIENCE_MS = 120_000;

const countBy = (items) => Object.fromEntries([...Map.groupBy(items, String)].map(([key, all]) => [key, all.length]));

async function startWorker(name, env, folder, poison) {
  const model = await startModelServer({
    latencyMs: 100,
    async reply(call) {
      if (!call.prompt.includes(POISON)) return honestReply(call);
      poison.push(call.purpose);
      await worker.signal("SIGKILL");
    },
  });
  const worker = superviseServer({ name, role: "worker", env: { ...model.env, ...env }, folder });
  return Object.assign(worker, { model });
}

/** Reading every message is slow, so all the people share one look. */
function shareLooks(platform) {
  let look;
  platform.seen = (channel) => {
    if (!look || Date.now() - look.at > 100)
      look = { at: Date.now(), chats: Map.groupBy(platform.chat.messages(), ({ channel }) => channel) };
    return look.chats.get(channel) ?? [];
  };
}

async function settle(db) {
  for (const until = Date.now() + PATIENCE_MS; Date.now() < until; await sleep(200)) {
    if ((await db.collection("jobs").countDocuments({ open: true, tags: /^request:/ })) === 0) break;
  }
  await sleep(200);
}

function figuresOf(visits) {
  const tallies = visits.map((one) => ({ ...one, ...judge(one) }));
  const requests = visits.flatMap(({ steps }) => steps.flatMap((step) => step.requests));
  const all = (kind) =>
    tallies.flatMap((one) => one[kind].map((what) => `${one.platform} ${one.where.channel}: ${what}`));
  const duplicates = tallies.flatMap(({ platform, duplicates }) => duplicates.map(() => platform));
  const broken = {
    lost: all("lost"),
    endedTwice: all("endedTwice"),
    outOfOrder: all("outOfOrder"),
    avoidableDuplicates: all("duplicates").filter((line) => !line.startsWith("telegram")),
  };
  const messages = visits.flatMap(({ seen }) => seen());
  broken.internalErrors = messages.filter(isInternalError).map(({ channel, text }) => `in ${channel}: ${text}`);
  const figures = {
    acknowledged: countBy(requests.filter((one) => one.wasAcknowledged()).map(({ name }) => name)),
    unacknowledged: countBy(
      visits.flatMap(({ platform, steps }) =>
        steps.flatMap((step) =>
          step.requests.filter((one) => !one.wasAcknowledged()).map(({ kind }) => `${platform} ${kind}`),
        ),
      ),
    ),
    resultsByPlatform: countBy(tallies.flatMap(({ platform, results }) => Array(results).fill(platform))),
    results: tallies.reduce((sum, { results }) => sum + results, 0),
    explanations: tallies.reduce((sum, { explanations }) => sum + explanations, 0),
    cutShort: tallies.reduce((sum, { cutShort }) => sum + cutShort, 0),
    explanationsShown: countBy(messages.filter(isExplanation).map(({ text }) => text.split(/[.,] /)[0])),
    ...Object.fromEntries(Object.entries(broken).map(([kind, lines]) => [kind, lines.length])),
    duplicates: countBy(duplicates),
  };
  return {
    figures,
    faults: Object.entries(broken).flatMap(([kind, lines]) => lines.map((line) => `${kind}, ${line}`)),
  };
}

export default async function chaos({ args }) {
  const [isShort, seed] = [Boolean(args.short), Number(args.seed ?? 1)];
  const wanted = Number(args.requests ?? (isShort ? 48 : 1000));
  const folder = await mkdtemp(join(tmpdir(), "carrel-chaos-"));
  const [database, papers] = await Promise.all([startReplicaSet(folder, 3), startPaperServices()]);
  const { platforms, numbers, env: tokens } = await startPlatforms(database.db, wanted);
  platforms.forEach(shareLooks);
  const env = { ...papers.env, ...NO_LOCAL_MODELS, ...tokens, ...WAITS, MONGODB_URI: database.uri };
  const poison = [];
  const workers = await Promise.all([1, 2, 3].map((number) => startWorker(`worker-${number}`, env, folder, poison)));
  const gateway = superviseServer({ name: "gateway", role: "gateway", env, folder });
  const servers = [gateway, ...workers];
  await Promise.all(servers.map((server) => server.ready()));

  const weather = { isOn: true, faults: {} };
  const standIns = [...platforms.map(({ chat }) => chat), ...workers.map(({ model }) => model)];
  for (const [at, { server }] of standIns.entries()) injectFaults(server, chance(seed * 10 + at), weather);
  const run = { wanted, acknowledged: 0, deliveredTwice: 0, papers, patienceMs: PATIENCE_MS, isOver: false };
  const startedAt = Date.now();
  const visits = [];
  async function nextVisit(poisoned) {
    const number = numbers.shift();
    const platform = platforms[number % platforms.length];
    visits.push(await visit({ platform, number, luck: chance(seed * 100_000 + number), run, poisoned }));
    return visits.at(-1);
  }
  async function keepVisiting() {
    while (run.acknowledged < wanted && numbers.length > 0) {
      const { steps } = await nextVisit();
      if (steps.length === 1) await sleep(1000);
    }
  }
  /** A visit may end before its poison is sent, or before its third try if the model stalls. Another then follows. */
  async function poisonBy(kind, purpose) {
    const taken = () => poison.filter((one) => one === purpose).length;
    for (;;) {
      const before = taken();
      const { seen } = await nextVisit(kind);
      const [tries, setAside] = [taken() - before, seen().some(isSetAside)];
      const endedOtherwise = !setAside && seen().some(isExplanation);
      if (tries > 3 || (tries > 0 && !endedOtherwise)) return { tries, setAside };
    }
  }
  const havoc = wreakHavoc({ run, luck: chance(seed), database, gateway, workers, isShort });
  const [poisons] = await Promise.all([
    Promise.all([poisonBy("read", "note"), ...(isShort ? [] : [poisonBy("question", "answer")])]),
    ...Array.from({ length: isShort ? 9 : 18 }, keepVisiting),
  ]);
  run.isOver = true;
  const harms = await havoc;
  weather.isOn = false;
  await settle(database.db);

  const { figures, faults } = figuresOf(visits);
  const seconds = Math.round((Date.now() - startedAt) / 1000);
  await Promise.all(servers.map((server) => server.stop()));
  for (const { name, unaskedExits, uncleanDrains } of servers) {
    if (unaskedExits + uncleanDrains > 0) faults.push(`${name} crashed ${unaskedExits + uncleanDrains} times`);
  }
  if (poisons.some(({ tries, setAside }) => tries > 3 || !setAside)) faults.push("a poisonous job was not set aside");
  if (figures.results < LEAST_RESULTS * wanted || Object.keys(figures.resultsByPlatform).length < platforms.length)
    faults.push("too few requests ended in a result");
  // Telegram can repeat only a post whose answer was lost, or that was under way when its worker was killed.
  const mostRepeats = (weather.faults.lostAnswer ?? 0) + (harms["kill a worker"] ?? 0) + poison.length;
  if (figures.duplicates.telegram > 2 * mostRepeats) faults.push("Telegram got more duplicates than faults explain");
  const closings = await Promise.allSettled([...standIns, papers].map((standIn) => standIn.close()));
  faults.push(...closings.flatMap(({ reason }) => reason?.message ?? []));
  await database.stop();
  const all = { seed, seconds, ...figures, poisons, harms, deliveredTwice: run.deliveredTwice, faults: weather.faults };
  if (faults.length === 0) return rm(folder, { recursive: true, force: true }).then(() => all);
  for (const { where, seen } of visits.filter(({ where }) =>
    faults.some((line) => line.includes(` ${where.channel}:`)),
  ))
    console.error(
      where,
      seen().map(({ id, thread, text, files }) => [id, thread, text.slice(0, 80) || files[0]?.name].join(" | ")),
    );
  throw new Error(`${faults.join("\n")}\n${JSON.stringify(all)}\nThe logs are in ${folder}.`);
}
