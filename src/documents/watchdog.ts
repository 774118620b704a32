/** A thread of the parsing process, which ends it even while pdf.js is stuck in a loop. */
import { writeSync } from "node:fs";
import { workerData } from "node:worker_threads";

export interface WatchdogOrders {
  memoryMb: number;
  parentPid: number;
}

const CHECK_EVERY_MS = 50;
const { memoryMb, parentPid }: WatchdogOrders = workerData;

function parentLives(): boolean {
  try {
    return process.ppid === parentPid && process.kill(parentPid, 0);
  } catch {
    return false;
  }
}

setInterval(() => {
  if (parentLives()) {
    if (process.memoryUsage.rss() <= memoryMb * 2 ** 20) return;
    writeSync(2, "out of memory\n");
  }
  process.kill(process.pid, "SIGKILL");
}, CHECK_EVERY_MS);
