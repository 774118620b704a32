import { AsyncLocalStorage } from "node:async_hooks";
import type { Logger } from "pino";
import { channelKey, type Place } from "../chat/events.ts";

/** The request that the running code serves. It follows the work across awaits, so services need not be told. */
export interface Serving {
  requestId: string;
  log: Pick<Logger, "info" | "warn">;
  /** Absent in work that nobody asked for, such as indexing. `channel` is absent in a direct chat. */
  asker?: { personId: string; channel?: string };
  /** The step under way. */
  step?: string;
}

const storage = new AsyncLocalStorage<Serving>();

export const serving = (): Serving | undefined => storage.getStore();

export const whileServing = <Result>(now: Serving, work: () => Result): Result => storage.run(now, work);

export function servingRequest(log: Logger, request: { id: string; personId: string; place: Place }): Serving {
  const { id, personId, place } = request;
  return { requestId: id, log, asker: { personId, channel: place.direct ? undefined : channelKey(place) } };
}
