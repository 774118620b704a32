import { dispatch } from "../commands/dispatch.ts";
import type { Services } from "../services.ts";
import { UNCONFIRMED } from "../storage/collections.ts";
import { isPassingTrouble, type Job, JobSetAside, MOST_CRASHES } from "../storage/job.ts";
import { ifLeaseFree, type Lease } from "../storage/lease.ts";
import { reportFailure, tellThenClear } from "./failure.ts";
import { openTurn } from "./open-turn.ts";
import { type Arrival, type Received, receivedEvents } from "./received.ts";

/** The lease's holder takes later turns too, so this only matters if it ends just as one arrives, or dies. */
const LOOK_AGAIN_MS = { first: 200, longest: 2000 };

async function handle(services: Services, row: Received, arrival: Arrival, signal: AbortSignal): Promise<void> {
  const turn = await openTurn(services, row._id, arrival, signal);
  try {
    if (row.unfinishedTries > MOST_CRASHES) throw new JobSetAside();
    await dispatch(turn, arrival);
  } catch (error) {
    if (signal.aborted || isPassingTrouble(error)) throw error;
    await reportFailure(turn, error).catch((unsaid) => {
      if (isPassingTrouble(unsaid)) throw unsaid;
      turn.log.warn({ err: unsaid }, "the asker could not be told");
    });
  }
}

async function drain(services: Services, { _id: ownId, line }: Received, { fence, signal }: Lease): Promise<void> {
  const events = receivedEvents(services.db);
  for (;;) {
    signal.throwIfAborted();
    const row = await events.findOneAndUpdate(
      { line, waiting: { $exists: true } },
      { $set: { fence }, $inc: { unfinishedTries: 1 } },
      { ...UNCONFIRMED, sort: { number: 1 }, returnDocument: "after" },
    );
    if (!row?.waiting) return;
    try {
      await handle(services, row, row.waiting, signal);
    } catch (error) {
      await events.updateOne({ _id: row._id, fence }, { $inc: { unfinishedTries: -1 } });
      throw error;
    }
    await events.updateOne({ _id: row._id, fence }, { $unset: { waiting: true } }, UNCONFIRMED);
    if (row._id !== ownId) await services.queue.discharge(drainJob, row._id);
  }
}

/** Sees one event handled, after all that came before it in its conversation. */
export const drainJob: Job<Services, { requestId: string }> = {
  name: "turn",
  concurrency: ({ settings }) => settings.CARREL_CONVERSATIONS_AT_ONCE,

  async run(services, { requestId }, { signal, waits = 0 }) {
    const row = await receivedEvents(services.db).findOne({ _id: requestId });
    if (!row?.waiting) return;
    const lease = { key: `line ${row.line}`, leaseMs: services.settings.CARREL_LEASE_MS, signal };
    const drained = await ifLeaseFree(services.db, lease, (held) => drain(services, row, held));
    return drained ? undefined : { againInMs: Math.min(LOOK_AGAIN_MS.first * (waits + 1), LOOK_AGAIN_MS.longest) };
  },

  async giveUp(services, { requestId }, error) {
    const row = await receivedEvents(services.db).findOne({ _id: requestId });
    if (!row?.waiting) return;
    await tellThenClear(
      openTurn(services, requestId, row.waiting).then((turn) => reportFailure(turn, error)),
      () => receivedEvents(services.db).updateOne({ _id: requestId }, { $unset: { waiting: true } }),
    );
  },
};
