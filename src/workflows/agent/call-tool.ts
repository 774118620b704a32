import { z } from "zod";
import { type Card, paragraph } from "../../chat/cards.ts";
import { toMarkdown } from "../../chat/markdown.ts";
import type { Turn } from "../../chat/turn.ts";
import { whileWorking } from "../../chat/working-sign.ts";
import type { Action } from "../../commands/command.ts";
import { CarrelError } from "../../errors.ts";
import { agentWords } from "../../wording/agent.ts";
import { withheld } from "../read/model-access.ts";
import type { Observation, Step } from "./steps.ts";
import type { Call, Outcome, Tool, ToolUse } from "./tool.ts";

export const MOST_FAILURES = 3;

export const discardAction: Action<unknown> = {
  name: "agent.discard",
  run: (turn) => turn.reply(agentWords.discarded),
};

export const failuresOf = (steps: Step[], tool: string): number =>
  steps.filter(({ call, observation }) => call.tool === tool && observation?.failure).length;

/** The first plan was made from the person's words alone, so no paper had a say in it. */
function wasPlanned({ name }: Tool, [first, ...later]: Step[]): boolean {
  const done = [first, ...later].filter((step) => step?.observation && !step.observation.failure);
  const times = first?.plan.filter((planned) => planned === name).length ?? 0;
  return done.filter((step) => step?.call.tool === name).length < times;
}

function checked(tools: Tool[], { tool: name, args }: Call, steps: Step[]): [Tool, Record<string, unknown>] {
  const tool = tools.find((known) => known.name === name);
  if (!tool) throw new CarrelError("bad_arguments", agentWords.noSuchTool);
  if (failuresOf(steps, name) >= MOST_FAILURES) throw new CarrelError("tool_withdrawn", agentWords.withdrawn);
  if (tool.changesLibrary && !wasPlanned(tool, steps)) throw new CarrelError("not_allowed", agentWords.notAskedFor);
  const parsed = tool.schema.safeParse(args);
  if (!parsed.success) throw new CarrelError("bad_arguments", agentWords.badArguments(z.prettifyError(parsed.error)));
  return [tool, parsed.data];
}

async function withButtons(
  { turn, label }: ToolUse,
  { card, confirmation }: Outcome,
  fileIds: string[],
): Promise<Card> {
  if (!confirmation) return card;
  const { question, action, data } = confirmation;
  const choice = { onlyFor: turn.request.personId, onceIn: `${turn.request.id} ${label}`, fileIds };
  const buttons = await Promise.all([
    turn.button({ ...choice, label: agentWords.confirm, action, data, style: "primary" }),
    turn.button({ ...choice, label: agentWords.discard, action: discardAction, data: label }),
  ]);
  return { ...card, blocks: [paragraph(question), ...card.blocks], buttons };
}

function observe(turn: Turn, { card, papers = [], found, confirmation, isPrivate }: Outcome): Observation {
  const files = papers.flatMap((shelved) => shelved.files);
  const named = found ?? (papers.length > 0 ? papers.map(({ paper }) => paper._id) : undefined);
  const listed = named && { found: named };
  if (confirmation) return { text: "The person has been asked to confirm. Nothing more is needed for this." };
  if (withheld(turn, files).length > 0) return { text: "Shown to the person. You may not see it.", ...listed };
  return { text: toMarkdown(card.blocks), sawPrivate: isPrivate || files.some((file) => file.private), ...listed };
}

/** Runs the last step's call and shows its card. A failure is an observation, unless the queue should deal with it. */
export async function callTool(turn: Turn, tools: Tool[], message: string, steps: Step[], call: Call) {
  const label = `step ${steps.length}`;
  const use: ToolUse = {
    turn,
    label,
    message,
    found: steps.findLast(({ observation }) => observation?.found)?.observation?.found ?? [],
    sawPrivate: steps.some(({ observation }) => observation?.sawPrivate),
    mayShow: () => true,
  };
  try {
    const [tool, args] = checked(tools, call, steps);
    const run = (): Promise<Outcome> => tool.run(use, args);
    // A read shows its own progress.
    const outcome = await (tool.changesLibrary ? run() : whileWorking(turn, label, run));
    turn.signal.throwIfAborted();
    const fileIds = outcome.papers?.flatMap(({ files }) => files.map(({ fileId }) => fileId)) ?? [];
    if (!outcome.posted)
      await turn.services.outbox.show(turn.envelope({ label, fileIds }), await withButtons(use, outcome, fileIds));
    return { observation: observe(turn, outcome), fileIds };
  } catch (error) {
    await turn.services.outbox.removeAll({ _id: turn.envelope({ label }).key });
    if (turn.signal.aborted || !(error instanceof CarrelError)) throw error;
    const failure = { code: error.code, message: turn.say(error.wording) };
    return { observation: { text: error.message, failure }, fileIds: [] };
  }
}
