import { AsyncLocalStorage } from "node:async_hooks";

/** A database that is slower than half a lease never gives a fresh answer. */
const MOST_CONFIRMATIONS = 3;

export class LeaseLostError extends Error {
  override readonly name = "LeaseLostError";
}

/** A job's lock or a lease, which lapses unless it is renewed. */
export interface Tenure {
  key: string;
  /** When it was asked for. */
  since: number;
  leaseMs: number;
  renewEveryMs: number;
  /** Says whether this process still holds it. */
  renew(): Promise<boolean>;
  /** Is aborted when it does not. */
  abort: AbortController;
}

const confirmations = new AsyncLocalStorage<(() => Promise<void>)[]>();

/** Keeps renewing while `work` runs. */
export async function duringTenure<Result>(tenure: Tenure, work: () => Promise<Result>): Promise<Result> {
  let renewedAt = tenure.since;
  let loss: LeaseLostError | undefined;
  let isOver = false;
  async function renew(): Promise<void> {
    const askedAt = Date.now();
    if (await tenure.renew()) renewedAt = Math.max(renewedAt, askedAt);
    else if (!isOver) {
      loss ??= new LeaseLostError(tenure.key);
      tenure.abort.abort(loss);
    }
  }
  async function confirm(): Promise<void> {
    const isInDoubt = (): boolean => !isOver && !loss && Date.now() - renewedAt > tenure.leaseMs / 2;
    for (let tries = 0; tries < MOST_CONFIRMATIONS && isInDoubt(); tries++) await renew();
    if (loss) throw loss;
  }
  // A renewal that cannot reach the database is made up for by the next.
  const timer = setInterval(() => renew().catch(() => {}), tenure.renewEveryMs);
  try {
    return await confirmations.run([...(confirmations.getStore() ?? []), confirm], work);
  } finally {
    isOver = true;
    clearInterval(timer);
  }
}

/**
 * Call before an effect that the database cannot fence, such as a post. A process that was held up for a whole lease
 * would otherwise do it beside the one that has taken over. While renewals are on time, this asks nothing.
 */
export async function confirmTenure(): Promise<void> {
  for (const confirm of confirmations.getStore() ?? []) await confirm();
}
