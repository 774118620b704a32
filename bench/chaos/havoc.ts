import { setTimeout as sleep } from "node:timers/promises";

const ROUND = ["kill a worker", "step down", "kill the gateway", "kill a worker", "drain a worker"];
const LONG_ROUND = [...ROUND, "kill a worker", "drain the gateway", "kill the primary"];

/** Does one harm after another, evenly through the run's requests, and returns how often it did each while people were at work. */
export async function wreakHavoc({ run, luck, database, gateway, workers, isShort }) {
  const plan = isShort ? ROUND : [LONG_ROUND, LONG_ROUND, LONG_ROUND].flat();
  const signal = async (server, kind) => {
    await server.ready();
    await server.signal(kind);
  };
  const harms = {
    "kill a worker": () => signal(luck.one(workers), "SIGKILL"),
    "drain a worker": () => signal(luck.one(workers), "SIGTERM"),
    "kill the gateway": () => signal(gateway, "SIGKILL"),
    "drain the gateway": () => signal(gateway, "SIGTERM"),
    "step down": database.stepDown,
    "kill the primary": database.killPrimary,
  };
  const done = {};
  for (const [at, harm] of plan.entries()) {
    while (run.acknowledged < (run.wanted * (at + 1)) / (plan.length + 2) && !run.isOver) await sleep(20);
    if (run.isOver) break;
    await harms[harm]();
    done[harm] = (done[harm] ?? 0) + 1;
  }
  return done;
}
