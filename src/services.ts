import type { Db } from "mongodb";
import type { Logger } from "pino";
import type { Outbox } from "./chat/outbox.ts";
import type { Registry } from "./commands/command.ts";
import type { Parser } from "./documents/parser.ts";
import type { Encoders } from "./models/encoder.ts";
import type { Models } from "./models/models.ts";
import type { Settings } from "./settings/settings.ts";
import type { Sources } from "./sources/record.ts";
import type { Queue } from "./storage/queue.ts";

/** What one running Carrel process has. src/cli/wiring.ts puts it together. */
export interface Services {
  settings: Settings;
  db: Db;
  log: Logger;
  queue: Queue<Services>;
  outbox: Outbox;
  registry: Registry;
  models: Models;
  encoders: Encoders;
  sources: Sources;
  parser: Parser;
  /** The calendar's time, for what is scheduled. Leases, rates and expiry keep the real one. */
  now(): Date;
}
