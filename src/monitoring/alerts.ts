import { context, notice, prose } from "../chat/cards.ts";
import { periodOf } from "../models/tallies.ts";
import type { Services } from "../services.ts";
import { defineCollection, EXPIRY_INDEX, inDays, insertOnce } from "../storage/collections.ts";
import { randomId } from "../storage/keys.ts";
import { alertWords } from "../wording/monitoring.ts";
import { type Cause, causeIn } from "./causes.ts";
import { ifInTime } from "./in-time.ts";
import type { LogLine } from "./observed-log.ts";
import { findOperators, listedOperators, type Operator, sendDirectly } from "./operators.ts";
import { traceIdOf } from "./steps.ts";

/** In units of CARREL_RETRY_MS. By default the lease sets the pace: a round every ten seconds. */
const WAITS_A_ROUND = 20;
const LONGEST_RETRY_MS = 3_600_000;
const CLOSE_WITHIN_MS = 3000;
const KEPT_DAYS = { day: 2, month: 32 };

interface Alert extends Pick<Cause, "wording" | "platform"> {
  /** The cause and the period. */
  _id: string;
  at: Date;
  requestId?: string;
  /** The operators who have it. */
  told: string[];
  expiresAt: Date;
}

const alerts = defineCollection<Alert>("alerts", [EXPIRY_INDEX]);
const heralds = defineCollection<{ _id: "herald"; holder: string; until: Date }>("heralds");

interface Known {
  alert: Alert;
  isStored: boolean;
  failures: number;
  nextTry: number;
}

/**
 * Tells operators what only they can mend. Any process records an alert, and one server, the herald, sends it.
 * The herald is chosen ahead of time, because processes cannot agree on one once the database refuses writes.
 */
export class Alerts {
  readonly #services: Pick<Services, "db" | "settings" | "log" | "outbox">;
  readonly #id = randomId();
  readonly #known = new Map<string, Known>();
  #operators: Operator[];
  /** A server that has never been able to ask takes the part, as twice is better than never. */
  #isHerald: boolean;
  #mayStandAt = 0;
  #timer: NodeJS.Timeout | undefined;
  #rounds = Promise.resolve();
  #isRoundDue = false;
  #isClosed = false;

  /** A terminal is connected to no platform, so it only records. */
  constructor(services: Services, isServer: boolean) {
    this.#services = services;
    this.#operators = listedOperators(services.settings);
    this.#isHerald = isServer;
    if (!isServer) return;
    const { CARREL_LEASE_MS, CARREL_RETRY_MS } = services.settings;
    const everyMs = Math.min(CARREL_LEASE_MS / 3, CARREL_RETRY_MS * WAITS_A_ROUND);
    this.#timer = setInterval(() => this.#askForRound(), everyMs).unref();
    this.#askForRound();
  }

  notice(line: LogLine): void {
    const cause = causeIn(line, this.#services.settings);
    if (!cause) return;
    const { name, span, wording, platform } = cause;
    const at = new Date();
    const _id = `${name} ${periodOf(span, at)}`;
    if (this.#known.has(_id)) return;
    const requestId = typeof line.fields.requestId === "string" ? traceIdOf(line.fields.requestId) : undefined;
    const alert = { _id, wording, platform, at, requestId, told: [], expiresAt: inDays(KEPT_DAYS[span]) };
    this.#known.set(_id, { alert, isStored: false, failures: 0, nextTry: 0 });
    this.#askForRound();
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    this.#isClosed = true;
    const resign = () => heralds(this.#services.db).deleteOne({ holder: this.#id });
    await ifInTime(this.#rounds.then(resign), CLOSE_WITHIN_MS);
  }

  #askForRound(): void {
    if (this.#isRoundDue || this.#isClosed) return;
    this.#isRoundDue = true;
    this.#rounds = this.#rounds.then(() => {
      this.#isRoundDue = false;
      return this.#round();
    });
  }

  async #round(): Promise<void> {
    const { log, settings } = this.#services;
    for (const [id, { alert }] of this.#known) if (alert.expiresAt < new Date()) this.#known.delete(id);
    const couldWrite = await this.#compareNotes().then(
      () => true,
      (err: unknown) => {
        // Once the database is back, the herald gets time to record what it has sent before another takes over.
        this.#mayStandAt = Date.now() + settings.CARREL_LEASE_MS;
        log.warn({ err, recovery: "alert from memory" }, "alerts could not be stored");
        return false;
      },
    );
    if (!this.#isHerald) return;
    for (const known of this.#known.values()) await this.#deliver(known);
    if (couldWrite) await this.#store().catch(() => {});
  }

  async #compareNotes(): Promise<void> {
    const { db, settings } = this.#services;
    await this.#store();
    if (!this.#timer || (!this.#isHerald && Date.now() < this.#mayStandAt)) return;
    const vacant = { _id: "herald" as const, $or: [{ holder: this.#id }, { until: { $lt: new Date() } }] };
    const $set = { holder: this.#id, until: new Date(Date.now() + settings.CARREL_LEASE_MS) };
    this.#isHerald = await insertOnce(heralds(db).updateOne(vacant, { $set }, { upsert: true }));
    if (!this.#isHerald) return;
    this.#operators = await findOperators(db, settings);
    for (const alert of await alerts(db).find().toArray())
      this.#known.set(alert._id, { isStored: true, failures: 0, nextTry: 0, ...this.#known.get(alert._id), alert });
  }

  async #store(): Promise<void> {
    for (const known of [...this.#known.values()].filter(({ isStored }) => !isStored)) {
      const { _id, told, ...$setOnInsert } = known.alert;
      const update = { $setOnInsert, $addToSet: { told: { $each: told } } };
      const options = { upsert: true, returnDocument: "after" } as const;
      known.alert = (await alerts(this.#services.db).findOneAndUpdate({ _id }, update, options)) ?? known.alert;
      known.isStored = true;
    }
  }

  async #deliver(known: Known): Promise<void> {
    const { alert } = known;
    if (Date.now() < known.nextTry) return;
    for (const operator of this.#operators.filter(({ id }) => !alert.told.includes(id))) {
      if (await this.#tell(operator, alert)) {
        alert.told.push(operator.id);
        known.isStored = false;
      } else {
        const waitMs = this.#services.settings.CARREL_RETRY_MS * 2 ** known.failures++;
        known.nextTry = Date.now() + Math.min(waitMs, LONGEST_RETRY_MS);
      }
    }
  }

  async #tell(
    { accounts, language: own }: Operator,
    { _id, wording, platform, at, requestId }: Alert,
  ): Promise<boolean> {
    const { log, outbox, settings } = this.#services;
    const language = own ?? settings.CARREL_LANGUAGE;
    const blocks = [...notice(wording[language]).blocks, context(...prose(alertWords.seen(at, requestId)[language]))];
    const isFailing = (account: string): number => Number(account.startsWith(`${platform}:`));
    for (const account of accounts.toSorted((a, b) => isFailing(a) - isFailing(b))) {
      const [where = "", id = ""] = account.split(":");
      const adapter = outbox.connected(where);
      try {
        if (!adapter) throw new Error(`${where} is not set up`);
        await sendDirectly(adapter, id, { blocks });
        log.info({ alert: _id, platform: where }, "an operator was told");
        return true;
      } catch (err) {
        log.warn({ alert: _id, platform: where, err }, "an operator could not be told there");
      }
    }
    return false;
  }
}
