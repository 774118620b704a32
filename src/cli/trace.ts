import type { Db } from "mongodb";
import { renderText } from "../../adapters/terminal/render.ts";
import { type Block, context, paragraph, prose } from "../chat/cards.ts";
import { CarrelError } from "../errors.ts";
import { idsStartingWith, latestTraces, readTrace, type Trace, type TracedStep } from "../monitoring/read-traces.ts";
import { traceIdOf } from "../monitoring/steps.ts";
import type { Settings } from "../settings/settings.ts";
import { openDatabase } from "../storage/database.ts";
import { traceWords } from "../wording/monitoring.ts";
import { money, usageWords } from "../wording/usage.ts";

/** A screening takes thousands of steps, of which the first and the last tell most. */
const SHOWN_AT_EACH_END = 100;

const duration = (ms: number): string => (ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`);
const moment = (at: Date): string => at.toISOString().slice(0, 19).replace("T", " ");

function detailsOf(step: TracedStep, { CARREL_CURRENCY }: Settings): string {
  const { why, errorKind, recovery, model, inputTokens, outputTokens, cost } = step;
  return [
    [errorKind && `✗ ${errorKind}`, recovery && `→ ${recovery}`].filter(Boolean).join(" "),
    model,
    inputTokens !== undefined && `${inputTokens}+${outputTokens} tokens`,
    cost !== undefined && money(cost, CARREL_CURRENCY),
    why,
  ]
    .filter(Boolean)
    .join(" · ");
}

function stepBlocks(trace: Trace, settings: Settings): Block[] {
  const { CARREL_LANGUAGE: language, CARREL_CURRENCY: currency } = settings;
  const { id, at, latencyMs, steps, cost, unpricedModels } = trace;
  const processes = [...new Set(steps.map(({ process }) => process))];
  const shown = steps.filter((_, index) => index < SHOWN_AT_EACH_END || index >= steps.length - SHOWN_AT_EACH_END);
  const rows = shown.map((step) => [
    `+${duration(step.at.getTime() - at.getTime())}`,
    duration(step.latencyMs),
    String(processes.indexOf(step.process) + 1),
    [step.step, step.route].filter(Boolean).join(" "),
    detailsOf(step, settings),
  ]);
  const calls = steps.filter(({ inputTokens }) => inputTokens !== undefined).length;
  const price = usageWords.cost(cost, unpricedModels.length > 0, currency);
  const spent = calls > 0 ? [usageWords.spent(trace.inputTokens + trace.outputTokens, calls, price)[language]] : [];
  const leftOut = steps.length - shown.length;
  return [
    paragraph([id, `${moment(at)} UTC`, duration(latencyMs), ...spent].join(" · ")),
    { kind: "table", header: traceWords.stepColumns[language].split("|"), rows },
    ...processes.map((process, index) => context(`${index + 1}: ${process}`)),
    ...(leftOut > 0 ? [context(traceWords.leftOut(leftOut)[language])] : []),
  ];
}

function listBlocks(traces: Trace[], { CARREL_LANGUAGE: language, CARREL_TRACE_HOURS }: Settings): Block[] {
  if (traces.length === 0) return [paragraph(traceWords.none(CARREL_TRACE_HOURS)[language])];
  const rows = traces.map(({ id, at, latencyMs, route, errorKind }) => [
    id,
    moment(at),
    duration(latencyMs),
    route ?? traceWords.background[language],
    errorKind ?? "",
  ]);
  const header = traceWords.listColumns[language].split("|");
  return [{ kind: "table", header, rows }, context(...prose(traceWords.howToOpen[language]))];
}

async function findTrace(db: Db, settings: Settings, typed: string): Promise<Trace> {
  // People paste it with the marks around it, and the log has longer ids for the parts of a request.
  const bare = typed.replace(/^[\s`'"]+|[\s`'".。]+$/g, "");
  const [id, ...others] = await idsStartingWith(
    db,
    /^[0-9a-f]{1,24}$/i.test(bare) ? bare.toLowerCase() : traceIdOf(bare),
  );
  if (!id) throw new CarrelError("not_found", traceWords.unknown(bare, settings.CARREL_TRACE_HOURS));
  if (others.length > 0) throw new CarrelError("ambiguous", traceWords.ambiguous(bare, others.length + 1));
  return readTrace(db, id);
}

/** What `carrel trace` prints. */
export async function showTrace(settings: Settings, id: string | undefined, { json = false }): Promise<string> {
  const { db, close } = await openDatabase(settings, (line) => process.stderr.write(`${line}\n`));
  const print = (results: object[], blocks: Block[]): string =>
    json ? results.map((result) => `${JSON.stringify(result)}\n`).join("") : `${renderText({ blocks }, String)}\n`;
  try {
    if (id !== undefined) {
      const trace = await findTrace(db, settings, id);
      return print([trace], stepBlocks(trace, settings));
    }
    const traces = await latestTraces(db);
    const summaries = traces.map(({ steps: _steps, ...summary }) => summary);
    return print(summaries, listBlocks(traces, settings));
  } finally {
    await close();
  }
}
