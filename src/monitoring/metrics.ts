import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "@prometheus-io/client";
import type { Services } from "../services.ts";
import { jobRows } from "../storage/job.ts";
import { ifInTime } from "./in-time.ts";
import type { Monitor } from "./monitor.ts";

const MOST_LABEL_VALUES = 150;
const SECONDS = [0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 30, 120, 600];
const QUERY_WITHIN_MS = 2000;

/** Each value of a label is a series for ever, and a person can name a model. Late comers share one. */
function bounded(): (value: string | undefined) => string {
  const seen = new Set<string>();
  return (value = "") => (seen.has(value) || (seen.size < MOST_LABEL_VALUES && seen.add(value)) ? value : "other");
}

function countSteps(registry: Registry, monitor: Monitor): void {
  const registers = [registry];
  const counter = <Label extends string>(name: string, help: string, ...labelNames: Label[]) =>
    new Counter({ name: `carrel_${name}_total`, help, labelNames, registers });
  const events = counter("events", "Events stored and acknowledged.");
  const requests = counter("requests", "Requests handled. Their jobs may still fail.", "route", "outcome");
  const errors = counter("errors", "Failures, at each step that they passed through.", "step", "kind");
  const setAside = counter("jobs_set_aside", "Jobs given up because they kept ending their process.");
  const tokens = counter("model_tokens", "Tokens sent to and written by models.", "model", "direction");
  const cost = counter("model_cost", "What models with a price have cost, in CARREL_CURRENCY.", "model");
  const latency = new Histogram({
    name: "carrel_step_seconds",
    help: "How long steps took.",
    labelNames: ["step"],
    buckets: SECONDS,
    registers,
  });
  const [nameOf, routeOf, kindOf, modelOf] = [bounded(), bounded(), bounded(), bounded()];
  monitor.onStep((step) => {
    const name = nameOf(step.step);
    latency.observe({ step: name }, step.latencyMs / 1000);
    if (step.errorKind) errors.inc({ step: name, kind: kindOf(step.errorKind) });
    if (name === "accept" && !step.errorKind) events.inc();
    if (name === "request") requests.inc({ route: routeOf(step.route), outcome: step.errorKind ? "failed" : "done" });
    if (name === "job" && step.recovery === "set aside") setAside.inc();
    if (step.inputTokens === undefined) return;
    const model = modelOf(step.model);
    tokens.inc({ model, direction: "input" }, step.inputTokens);
    tokens.inc({ model, direction: "output" }, step.outputTokens ?? 0);
    if (step.cost !== undefined) cost.inc({ model }, step.cost);
  });
}

interface Backlog {
  _id: string;
  waiting: number;
  running: number;
  oldest: Date | null;
}

function readBacklogs({ db, queue, settings }: Services): Promise<Backlog[]> {
  const isRunning = { $gt: ["$lockedAt", new Date(Date.now() - settings.CARREL_LEASE_MS)] };
  // A job whose process has died keeps its stale lock, and has no time to run at.
  const dueAt = { $ifNull: ["$nextRunAt", "$lockedAt"] };
  const isDue = { $and: [{ $not: isRunning }, { $lte: [dueAt, new Date()] }] };
  const $group = {
    _id: "$name",
    waiting: { $sum: { $cond: [isDue, 1, 0] } },
    running: { $sum: { $cond: [isRunning, 1, 0] } },
    oldest: { $min: { $cond: [isDue, dueAt, null] } },
  };
  const open = { $match: { open: true, tags: `lane:${queue.lane}` } };
  return jobRows(db).aggregate<Backlog>([open, { $group }], { maxTimeMS: QUERY_WITHIN_MS }).toArray();
}

/** Starts counting, and returns the way to read this process's metrics in Prometheus's text format. */
export function createMetrics(services: Services, monitor: Monitor): () => Promise<{ type: string; text: string }> {
  const registry = new Registry();
  const registers = [registry];
  collectDefaultMetrics({ register: registry });
  countSteps(registry, monitor);
  const gauge = <Label extends string>(name: string, help: string, ...labelNames: Label[]) =>
    new Gauge({ name: `carrel_${name}`, help, labelNames, registers });
  const databaseUp = gauge("database_up", "1 if the database answered this scrape.");
  const jobs = gauge("queue_jobs", "Jobs that are due or running, in all processes.", "job", "state");
  const oldest = gauge("queue_oldest_wait_seconds", "How long the oldest due job has waited.", "job");
  const dropped = gauge("trace_steps_dropped", "Steps that could not be kept for carrel trace.");
  return async () => {
    const backlogs = await ifInTime(readBacklogs(services), QUERY_WITHIN_MS);
    databaseUp.set(backlogs ? 1 : 0);
    dropped.set(monitor.traces.dropped);
    jobs.reset();
    oldest.reset();
    for (const { name: job } of backlogs ? services.registry.jobs : []) {
      const backlog = backlogs?.find(({ _id }) => _id === `${services.queue.lane}/${job}`);
      jobs.set({ job, state: "waiting" }, backlog?.waiting ?? 0);
      jobs.set({ job, state: "running" }, backlog?.running ?? 0);
      oldest.set({ job }, backlog?.oldest ? (Date.now() - backlog.oldest.getTime()) / 1000 : 0);
    }
    return { type: registry.contentType, text: await registry.metrics() };
  };
}
