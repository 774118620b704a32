import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import { startSchedules } from "../../jobs/start.ts";
import type { Adapter } from "../chat/adapter.ts";
import { enqueueStrandedEvents } from "../chat/inbox.ts";
import { CarrelError } from "../errors.ts";
import { catchUpNowAndThen } from "../retrieval/index/background.ts";
import type { Services } from "../services.ts";
import type { Settings } from "../settings/settings.ts";
import { checkpointer } from "../storage/checkpoints.ts";
import { throughFailover } from "../storage/failover.ts";
import { setupWords } from "../wording/setup.ts";
import { warmUp } from "../workflows/note/write.ts";
import { startMonitoring } from "./monitoring.ts";
import { platformsSetUp } from "./platforms.ts";
import { type Running, type Wiring, wire } from "./wiring.ts";

const LONGEST_RETRY_MS = 300_000;

const mayPass = (error: unknown): boolean => !(error instanceof CarrelError) || error.temporary;

const begin = async ({ role, inbox }: Running, adapter: Adapter): Promise<void> =>
  role === "worker" ? adapter.prepare?.() : adapter.start(inbox);

/** Loading LangGraph blocks for half a second, which the first request should not pay. */
const warm = (services: Services) => Promise.all([warmUp(), checkpointer(services.db), catchUpNowAndThen(services)]);

/** Keeps trying a platform that could not be reached, until it starts, refuses for good, or Carrel stops. */
async function keepStarting(running: Running, adapter: Adapter, signal: AbortSignal): Promise<void> {
  const { log, settings } = running.services;
  const { platform } = adapter;
  for (let tries = 0; !signal.aborted; tries++) {
    try {
      await sleep(Math.min(settings.CARREL_RETRY_MS * 2 ** tries, LONGEST_RETRY_MS), undefined, { signal });
      await begin(running, adapter);
      return signal.aborted ? await adapter.stop() : log.info({ platform }, "a platform has started");
    } catch (error) {
      if (!mayPass(error)) return log.error({ platform, err: error }, "a platform did not start");
    }
  }
}

/** Starts every platform that has a token. One that is down or badly set up does not stop the others. */
export async function serve(
  settings: Settings,
  log: Logger,
  { parser, now, role = "all" }: Pick<Wiring, "parser" | "now" | "role"> = {},
): Promise<Running> {
  const platforms = platformsSetUp(settings);
  if (platforms.length === 0) throw new CarrelError("no_platform", setupWords.noPlatform);
  const refusals: unknown[] = [];
  function failed(platform: string, error: unknown, willRetry: boolean): void {
    const recovery = willRetry ? "retry" : "serve the other platforms";
    log.warn({ platform, recovery }, error instanceof Error ? error.message : String(error));
    if (!willRetry) refusals.push(error);
  }

  const running = await wire({
    settings,
    log,
    lane: { name: "server" },
    role,
    willParse: role !== "gateway",
    parser,
    now,
    async adapters(base) {
      const made = platforms.map(({ name, create }) => create(base).catch((error) => failed(name, error, false)));
      return (await Promise.all(made)).filter((adapter) => adapter !== undefined);
    },
  });
  if (role !== "gateway") await throughFailover(() => warm(running.services));
  // Workers look every minute, but what this gateway's last run left need not wait for that.
  else await throughFailover(() => enqueueStrandedEvents(running.services));

  const stopping = new AbortController();
  await Promise.all(
    running.adapters.map((adapter) =>
      begin(running, adapter).then(
        () => log.info({ platform: adapter.platform }, "a platform has started"),
        (error) => {
          failed(adapter.platform, error, mayPass(error));
          if (mayPass(error)) void keepStarting(running, adapter, stopping.signal);
        },
      ),
    ),
  );
  if (refusals.length === platforms.length) {
    await running.stop();
    throw refusals[0];
  }
  const stopMonitoring = await startMonitoring(running).catch(async (error) => {
    await running.stop();
    throw error;
  });
  const stopSchedules = role === "gateway" ? undefined : await startSchedules(running.services);
  log.info({ role }, "serving");
  return {
    ...running,
    async stop(graceMs) {
      stopping.abort();
      await Promise.all([stopSchedules?.(), stopMonitoring()]);
      return running.stop(graceMs);
    },
  };
}
