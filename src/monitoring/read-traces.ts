import type { Db } from "mongodb";
import { startingWith } from "../storage/collections.ts";
import { type StepBatch, type StoredStep, stepBatches } from "./traces.ts";

const MOST_LISTED = 20;
const LATEST_BATCHES = 1000;
const GAVE_UP = /^(tell the asker|give up|set aside)/;

export type TracedStep = StoredStep & { process: string };
export type Trace = ReturnType<typeof traceOf>;

const endOf = ({ at, latencyMs }: StoredStep): number => at.getTime() + latencyMs;

function traceOf(id: string, batches: StepBatch[]) {
  // Of two steps that began together, the longer holds the other.
  const steps: TracedStep[] = batches
    .flatMap(({ steps, process }) => steps.map((step) => ({ ...step, process })))
    .sort((a, b) => a.at.getTime() - b.at.getTime() || b.latencyMs - a.latencyMs);
  const at = steps[0]?.at ?? new Date();
  const sum = (field: "inputTokens" | "outputTokens" | "cost") =>
    steps.reduce((all, step) => all + (step[field] ?? 0), 0);
  const unpriced = steps.filter(({ inputTokens, cost }) => inputTokens !== undefined && cost === undefined);
  return {
    id,
    at,
    latencyMs: steps.reduce((last, step) => Math.max(last, endOf(step)), 0) - at.getTime(),
    /** Absent for work that nobody asked for. */
    route: steps.find(({ step }) => step === "route")?.route ?? steps.find(({ step }) => step === "tool")?.route,
    /** The failure that ended it, as against those that it got past. */
    errorKind: steps.find(({ recovery = "" }) => GAVE_UP.test(recovery))?.errorKind,
    inputTokens: sum("inputTokens"),
    outputTokens: sum("outputTokens"),
    cost: Number(sum("cost").toFixed(8)),
    unpricedModels: [...new Set(unpriced.flatMap(({ model }) => model ?? []))],
    steps,
  };
}

export async function readTrace(db: Db, requestId: string): Promise<Trace> {
  return traceOf(requestId, await stepBatches(db).find({ requestId }).toArray());
}

export function idsStartingWith(db: Db, start: string): Promise<string[]> {
  return stepBatches(db).distinct("requestId", { requestId: startingWith(start) });
}

/** Newest first, without the talk that Carrel only overheard. */
export async function latestTraces(db: Db): Promise<Trace[]> {
  const rows = await stepBatches(db)
    .find({}, { projection: { requestId: 1 }, sort: { _id: -1 }, limit: LATEST_BATCHES })
    .toArray();
  const traces: Trace[] = [];
  for (const id of new Set(rows.map(({ requestId }) => requestId))) {
    const trace = await readTrace(db, id);
    if (trace.route !== "none" && traces.push(trace) === MOST_LISTED) break;
  }
  return traces.sort((a, b) => b.at.getTime() - a.at.getTime());
}
