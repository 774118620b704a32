import { dispatch } from "../commands/dispatch.ts";
import type { Services } from "../services.ts";
import { UNCONFIRMED } from "../storage/collections.ts";
import { isPassingTrouble, type Job, JobSetAside, MOST_CRASHES } from "../storage/job.ts";
import { ifLeaseFree, type Lease, type LeaseRequest, withLease } from "../storage/lease.ts";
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
      // Whoever holds the lease by now, this try did not end its process.
      await events.updateOne({ _id: row._id }, { $inc: { unfinishedTries: -1 } });
      throw error;
    }
    await events.updateOne({ _id: row._id, fence }, { $unset: { waiting: true } }, UNCONFIRMED);
    if (row._id !== ownId) await services.queue.discharge(drainJob, row._id);
  }
}

const leaseOn = ({ settings }: Services, { line }: Received): LeaseRequest => ({
  key: `line ${line}`,
  leaseMs: settings.CARREL_LEASE_MS,
});

/** Sees one event handled, after all that came before it in its conversation. */
export const drainJob: Job<Services, { requestId: string }> = {
  name: "turn",
  concurrency: ({ settings }) => settings.CARREL_CONVERSATIONS_AT_ONCE,
  isNeverSetAside: true,

  async run(services, { requestId }, { signal, waits = 0 }) {
    const row = await receivedEvents(services.db).findOne({ _id: requestId });
    if (!row?.waiting) return;
    const lease = { ...leaseOn(services, row), signal };
    const drained = await ifLeaseFree(services.db, lease, (held) => drain(services, row, held));
    return drained ? undefined : { againInMs: Math.min(LOOK_AGAIN_MS.first * (waits + 1), LOOK_AGAIN_MS.longest) };
  },

  async giveUp(services, { requestId }, error) {
    const events = receivedEvents(services.db);
    const row = await events.findOne({ _id: requestId });
    if (!row?.waiting) return;
    // Another job of this line may be answering it.
    await withLease(services.db, leaseOn(services, row), async () => {
      const arrival = (await events.findOne({ _id: requestId }))?.waiting;
      if (!arrival) return;
      await tellThenClear(
        openTurn(services, requestId, arrival).then((turn) => reportFailure(turn, error)),
        () => events.updateOne({ _id: requestId }, { $unset: { waiting: true } }),
      );
    });
  },
};
