import { z } from "zod";
import { fingerprint } from "../storage/keys.ts";
import { serving, whileServing } from "./context.ts";

const LONGEST_LABEL = 120;
const label = z
  .string()
  .transform((text) => text.slice(0, LONGEST_LABEL))
  .optional()
  .catch(undefined);
const amount = z.number().optional().catch(undefined);

/** The only fields of a log line that are stored or counted. Code writes all of them, so none holds anyone's words. */
const stepSchema = z.object({
  step: z.string(),
  latencyMs: z.number().catch(0),
  startedAt: amount,
  route: label,
  why: label,
  errorKind: label,
  recovery: label,
  model: label,
  inputTokens: amount,
  outputTokens: amount,
  cost: amount,
});

export type Step = z.infer<typeof stepSchema>;
export type StepFacts = Omit<Step, "step" | "latencyMs" | "startedAt">;

/** The step that a log line tells of. A line that only says how a failure was got round is the step "recover". */
export function stepIn(line: Record<string, unknown>): Step | undefined {
  if (line.step === undefined && line.recovery === undefined) return undefined;
  return stepSchema.safeParse({ ...line, step: line.step ?? "recover" }).data;
}

/** Parts of a request add a label to its id. An id of any other form may name a chat, so it is hashed. */
export const traceIdOf = (requestId: string): string =>
  /^(?:mcp )?([0-9a-f]{24})\b/.exec(requestId)?.[1] ?? fingerprint(requestId);

/** LangGraph pauses a graph by throwing. */
const isPause = (error: unknown): boolean => error instanceof Error && error.name === "GraphInterrupt";

/** Times `work` and logs it as a step of the request being served. It may add to `facts` as it learns them. */
export async function runStep<Result>(name: string, facts: StepFacts, work: () => Promise<Result>): Promise<Result> {
  const now = serving();
  if (!now) return work();
  const [startedAt, clock] = [Date.now(), performance.now()];
  const line = () => ({
    requestId: now.requestId,
    step: name,
    ...facts,
    startedAt,
    latencyMs: Math.round(performance.now() - clock),
  });
  try {
    const result = await whileServing({ ...now, step: name }, work);
    now.log.info(line(), "step done");
    return result;
  } catch (err) {
    if (isPause(err)) now.log.info({ ...line(), why: "it waits for a person" }, "step done");
    else now.log.warn({ recovery: `passed up to ${now.step ?? "the caller"}`, ...line(), err }, "step failed");
    throw err;
  }
}
