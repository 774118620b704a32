import type { Logger } from "pino";
import { apiTasksData } from "../../adapters/http/personal-data.ts";
import { albumsData } from "../../adapters/telegram/albums.ts";
import type { Adapter, Inbox } from "../chat/adapter.ts";
import { createInbox } from "../chat/inbox.ts";
import { Outbox } from "../chat/outbox.ts";
import { registry } from "../commands/registry.ts";
import { createParser, type Parser } from "../documents/parser.ts";
import { createEncoders } from "../models/encoders/encoders.ts";
import { meteredEncoders } from "../models/metering.ts";
import { createModels } from "../models/models.ts";
import { Alerts } from "../monitoring/alerts.ts";
import { createMonitor, type Monitor } from "../monitoring/monitor.ts";
import { watchJob, watchParser, watchReranker, watchSources, watchStart } from "../monitoring/watch-services.ts";
import type { Services } from "../services.ts";
import type { Settings } from "../settings/settings.ts";
import { createSources } from "../sources/sources.ts";
import { openDatabase } from "../storage/database.ts";
import { Queue } from "../storage/queue.ts";

/** A gateway only receives and stores events, and a worker only does the work. */
export type Role = "gateway" | "worker" | "all";

export interface Wiring {
  role?: Role;
  settings: Settings;
  log: Logger;
  lane: { name: string; passing?: boolean };
  adapters(base: Pick<Services, "db" | "settings" | "log">): Promise<Adapter[]> | Adapter[];
  /** Starts the parser while the database opens, for a process that is about to read. */
  willParse?: boolean;
  /** A parser that outlives this Carrel, and is closed by whoever made it. */
  parser?: Parser | undefined;
  now?: Services["now"] | undefined;
}

export interface Running {
  role: Role;
  services: Services;
  monitor: Monitor;
  inbox: Inbox;
  adapters: Adapter[];
  /** Running jobs get `graceMs` to finish; the rest go back to the queue. */
  stop(graceMs?: number): Promise<void>;
}

/** Puts one Carrel process together and starts its workers. Adapters are made, but not yet listening. */
export async function wire({ settings, log, lane, willParse, role = "all", ...wiring }: Wiring): Promise<Running> {
  const parser = wiring.parser ?? createParser(settings);
  if (willParse) parser.warm();
  const tell = (line: string) => process.stderr.write(`${line}\n`);
  const database = await openDatabase(settings, tell);
  const monitor = createMonitor({ settings, log, db: database.db }, lane.passing ? "terminal" : role);
  const base = { settings, log: monitor.log, db: database.db };
  const adapters = await wiring.adapters(base);
  const services: Services = {
    ...base,
    parser: watchParser(parser),
    now: wiring.now ?? (() => new Date()),
    // A person is forgotten on every platform, also by a process that is connected to none.
    registry: { ...registry, personalData: [...registry.personalData, apiTasksData, albumsData] },
    queue: new Queue(base.db, lane.name, lane.passing),
    outbox: new Outbox(base.db, settings, adapters, base.log),
    models: createModels(base),
    encoders: meteredEncoders(base, watchReranker(createEncoders({ ...base, show: lane.passing ? tell : undefined }))),
    sources: watchSources(createSources(base)),
  };
  const alerts = settings.CARREL_OPERATORS.length > 0 ? new Alerts(services, !lane.passing) : undefined;
  monitor.onLine((line) => alerts?.notice(line));
  if (role !== "gateway") await services.queue.work(services, registry.jobs.map(watchJob));
  return {
    role,
    services,
    monitor,
    adapters: adapters.map((adapter) =>
      watchStart(adapter, (err) => alerts?.notice({ fields: { err }, message: "", isTrouble: true })),
    ),
    inbox: createInbox(services),
    async stop(graceMs = 0) {
      await Promise.allSettled(adapters.map((adapter) => adapter.stop()));
      await services.queue.stop(graceMs);
      await Promise.all([wiring.parser ? undefined : parser.close(), services.encoders.close()]);
      await Promise.all([monitor.traces.close(), alerts?.close()]);
      await database.close();
    },
  };
}
