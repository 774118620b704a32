import { showProgress } from "../../chat/progress.ts";
import type { Turn } from "../../chat/turn.ts";
import type { Phrase } from "../../wording/phrase.ts";
import { progressWords } from "../../wording/screen.ts";
import { type Progress, type Run, runs } from "./store.ts";

const BAR_CELLS = 20;
export const BEAT_MS = 1000;
/** A terminal prints each report on a line of its own, so the bar is shown when it grows, or after this long. */
const LONGEST_SILENCE_MS = 30_000;
/** The first items end together, and say nothing of the pace. */
const SETTLING_MS = 3000;

const filledCells = ({ done, total }: Progress): number => Math.floor((BAR_CELLS * done) / Math.max(1, done, total));

export function progressLine(progress: Progress): Phrase {
  const filled = filledCells(progress);
  return progressWords.line(progress, "█".repeat(filled) + "░".repeat(BAR_CELLS - filled));
}

/** The run was paused, cancelled or taken up by a later request, which has said so. */
class Relieved extends Error {}

export interface Meter {
  report(progress: Progress): void;
  /** Aborts with `Relieved` once this request is no longer the run's worker. */
  signal: AbortSignal;
  close(): Promise<void>;
}

/** Shows progress in the message under `key`, and keeps it with the run for `--status`. */
export function startMeter(turn: Turn, run: Run, key: string): Meter {
  const shown = showProgress(turn.services, key);
  const relieved = new AbortController();
  let latest: Progress | undefined;
  let start = { at: 0, done: 0 };
  let last = { at: 0, look: "" };
  const beat = async (): Promise<void> => {
    const mine = { _id: run._id, worker: turn.request.id };
    const update = { $set: { beatAt: new Date(), progress: latest } };
    if ((await runs(turn.services.db).updateOne(mine, update)).matchedCount === 0) relieved.abort(new Relieved());
  };
  // A beat that cannot reach the database is made up for by the next.
  const timer = setInterval(() => beat().catch(() => {}), BEAT_MS);
  return {
    signal: relieved.signal,
    report(progress) {
      const at = Date.now();
      if (progress.step !== latest?.step) start = { at, done: progress.done };
      const [spentMs, gained] = [at - start.at, progress.done - start.done];
      const isSettled = gained > 0 && spentMs > SETTLING_MS;
      const secondsLeft = isSettled
        ? Math.ceil(((progress.total - progress.done) * spentMs) / gained / 1000)
        : undefined;
      latest = { secondsLeft, ...progress };
      const look = `${progress.step} ${filledCells(progress)}`;
      if (look === last.look && at - last.at < LONGEST_SILENCE_MS) return;
      last = { at, look };
      shown.report(turn.say(progressLine(latest)));
    },
    async close() {
      clearInterval(timer);
      await shown.close();
    },
  };
}
