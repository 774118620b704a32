import type { Db } from "mongodb";
import type { Logger } from "pino";
import type { Settings } from "../settings/settings.ts";
import { type LogLine, observedLog } from "./observed-log.ts";
import { type Step, stepIn } from "./steps.ts";
import { TraceWriter } from "./traces.ts";

/** Reads one process's log as it is written. Traces, metrics and alerts all come from that one source. */
export interface Monitor {
  /** The logger that every part of the process must use. */
  log: Logger;
  traces: TraceWriter;
  onLine(listener: (line: LogLine) => void): void;
  onStep(listener: (step: Step) => void): void;
}

export function createMonitor(base: { db: Db; settings: Settings; log: Logger }, role: string): Monitor {
  const lineListeners: ((line: LogLine) => void)[] = [];
  const stepListeners: ((step: Step) => void)[] = [];
  const log = observedLog(base.log, (line) => {
    for (const listener of lineListeners) listener(line);
    const step = stepIn(line.fields);
    if (!step) return;
    for (const listener of stepListeners) listener(step);
    if (typeof line.fields.requestId === "string") traces.add(line.fields.requestId, step);
  });
  const traces: TraceWriter = new TraceWriter(base.db, log, { role, keptHours: base.settings.CARREL_TRACE_HOURS });
  return {
    log,
    traces,
    onLine: (listener) => void lineListeners.push(listener),
    onStep: (listener) => void stepListeners.push(listener),
  };
}
