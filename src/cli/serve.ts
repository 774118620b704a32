import type { Logger } from "pino";
import { CarrelError } from "../errors.ts";
import type { Settings } from "../settings/settings.ts";
import { checkpointer } from "../storage/checkpoints.ts";
import { setupWords } from "../wording/setup.ts";
import { warmUp } from "../workflows/note/write.ts";
import { PLATFORMS } from "./platforms.ts";
import { type Running, wire } from "./wiring.ts";

/** Starts every platform that has a token. */
export async function serve(settings: Settings, log: Logger): Promise<Running> {
  const platforms = PLATFORMS.filter((platform) => platform.isSetUp(settings));
  if (platforms.length === 0) throw new CarrelError("no_platform", setupWords.noPlatform);
  const running = await wire({
    settings,
    log,
    lane: { name: "server" },
    willParse: true,
    adapters: (base) => Promise.all(platforms.map((platform) => platform.create(base))),
  });
  try {
    // Loading LangGraph blocks for half a second, which the first request should not pay.
    await Promise.all([warmUp(), checkpointer(running.services.db)]);
    await Promise.all(running.adapters.map((adapter) => adapter.start(running.inbox)));
  } catch (error) {
    await running.stop();
    throw error;
  }
  log.info({ platforms: running.adapters.map(({ platform }) => platform) }, "Carrel is serving");
  return running;
}
