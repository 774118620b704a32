import { notice, paragraph, prose } from "../../chat/cards.ts";
import { channelKey } from "../../chat/events.ts";
import type { Turn } from "../../chat/turn.ts";
import { whileWorking } from "../../chat/working-sign.ts";
import { agentWords } from "../../wording/agent.ts";
import { askInConversation } from "../converse/ask.ts";
import { loadGraphLibrary } from "../grounding/graph-library.ts";
import { withinContext } from "../grounding/model-calls.ts";
import { callTool, failuresOf, MOST_FAILURES } from "./call-tool.ts";
import { DONE, isRepeat, MOST_STEPS, planStep } from "./planner.ts";
import type { Triage } from "./rules.ts";
import { keepStep, type Observation, type Step, stepsOf } from "./steps.ts";
import type { Call, Tool } from "./tool.ts";

export interface Errand {
  message: string;
  hasFocus: boolean;
  triage: Exclude<Triage, { by: "question" }>;
}

/** Each step of a fixed plan leans on the one before, so a failure or an empty list ends it. */
function nextByRules(calls: Call[], steps: Step[]): Step | undefined {
  const last = steps.at(-1)?.observation;
  const call = last?.failure || last?.found?.length === 0 ? undefined : calls[steps.length];
  return call && { call, plan: calls.map(({ tool }) => tool) };
}

async function nextByModel(turn: Turn, tools: Tool[], errand: Errand, steps: Step[]): Promise<Step | undefined> {
  const { db, models, outbox } = turn.services;
  const { id, personId, place } = turn.request;
  const model = models.cheapFor({ personId, channel: channelKey(place) });
  if (!model) return undefined;
  const working = tools.filter(({ name }) => failuresOf(steps, name) < MOST_FAILURES);
  const env = { db, log: turn.log, model, requestId: id, signal: turn.signal };
  const next = await whileWorking(turn, "planning", () =>
    withinContext(env, model, (sized) => planStep(sized, { ...errand, tools: working, steps })),
  ).finally(() => outbox.removeAll({ _id: turn.envelope({ label: "planning" }).key }));
  return !next || next.call.tool === DONE || isRepeat(steps, next) ? undefined : next;
}

/** How one tool's calls ended, if badly. A model's slip that it got past is not worth the person's time. */
function troubleWith(turn: Turn, { triage }: Errand, steps: Step[], tool: string): Observation["failure"] {
  const tries = steps.filter(
    ({ call, observation }) => call.tool === tool && observation?.failure?.code !== "tool_withdrawn",
  );
  const failure = tries.at(-1)?.observation?.failure;
  if (!failure) return undefined;
  const gaveUp = failuresOf(steps, tool) >= MOST_FAILURES;
  const isSlip = triage.by === "model" && failure.code === "bad_arguments";
  if (isSlip && !gaveUp && steps.some(({ observation }) => !observation?.failure)) return undefined;
  const reason = isSlip ? turn.say(agentWords.couldNotUse) : failure.message;
  return { ...failure, message: gaveUp ? turn.say(agentWords.gaveUpOn(reason)) : reason };
}

/** The tools' cards are the answer. What is left to say is what did not get done. */
async function conclude(turn: Turn, errand: Errand, steps: Step[], cutShort: boolean): Promise<void> {
  const { message, triage } = errand;
  if (steps.length === 0) return askInConversation(turn, message);
  const failures = steps.flatMap(({ call }) => troubleWith(turn, errand, steps, call.tool) ?? []);
  const blocks = [
    ...[...new Set(failures.map((failure) => failure.message))].map((text) => paragraph(...prose(text))),
    ...(cutShort ? notice(turn.say(agentWords.tooManySteps(MOST_STEPS))).blocks : []),
    ...(triage.by === "rules" ? triage.skipped : []).map((clause) => paragraph(turn.say(agentWords.skipped(clause)))),
  ];
  if (blocks.length > 0) await turn.services.outbox.show(turn.envelope(), { blocks, error: failures[0] });
}

/** Plan, call a tool, observe, answer. The state is a count; the steps are rows, from which a rerun goes on. */
export async function runAgent(turn: Turn, tools: Tool[], errand: Errand): Promise<void> {
  const { Annotation, END, START, StateGraph } = await loadGraphLibrary();
  const { services, request } = turn;
  const { triage, message } = errand;
  const steps = await stepsOf(services.db, request);
  let cutShort = false;
  let called: Awaited<ReturnType<typeof callTool>> | undefined;

  await new StateGraph(Annotation.Root({ done: Annotation<number>() }))
    .addNode("plan", async ({ done }) => {
      turn.signal.throwIfAborted();
      if (steps[done]) return {};
      const next =
        triage.by === "rules" ? nextByRules(triage.calls, steps) : await nextByModel(turn, tools, errand, steps);
      cutShort = next !== undefined && done >= MOST_STEPS;
      if (!next || cutShort) return {};
      await keepStep(services.db, request, done, next);
      steps.push(next);
      return {};
    })
    .addNode("call", async ({ done }) => {
      const step = steps[done];
      called = step && (await callTool(turn, tools, message, steps, step.call));
      return {};
    })
    .addNode("observe", async ({ done }) => {
      const step = steps[done];
      if (!step || !called) throw new Error("No tool was called");
      step.observation = called.observation;
      await keepStep(services.db, request, done, step, called.fileIds);
      turn.log.info({ tool: step.call.tool, failure: step.observation.failure?.code }, "tool called");
      return { done: done + 1 };
    })
    .addNode("answer", () => conclude(turn, errand, steps, cutShort).then(() => ({})))
    .addEdge(START, "plan")
    .addConditionalEdges("plan", ({ done }) => (steps[done] ? "call" : "answer"), ["call", "answer"])
    .addEdge("call", "observe")
    .addEdge("observe", "plan")
    .addEdge("answer", END)
    .compile()
    .invoke({ done: steps.filter(({ observation }) => observation).length }, { recursionLimit: 3 * MOST_STEPS + 4 });
}
