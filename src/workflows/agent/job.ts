import { explain, isWorthRetrying, reportFailure } from "../../chat/failure.ts";
import { type Request, Turn } from "../../chat/turn.ts";
import type { Action } from "../../commands/command.ts";
import type { Services } from "../../services.ts";
import type { Job } from "../../storage/job.ts";
import { chatWords } from "../../wording/chat.ts";
import { papersInFocus } from "../converse/ask.ts";
import { type Errand, runAgent } from "./graph.ts";
import { triage } from "./rules.ts";
import { tools } from "./tools.ts";

/** What a message asks the agent to do. Nothing, if it is a plain question about papers. It calls no model. */
export async function errandIn(turn: Turn, message: string): Promise<Errand | undefined> {
  const hasFocus = (await papersInFocus(turn)).length > 0;
  const found = triage(tools, { message, hasFocus, hasModel: turn.services.models.writer !== undefined });
  return found.by === "question" ? undefined : { message, hasFocus, triage: found };
}

export function startErrand({ services, request, tags }: Turn, errand: Errand): Promise<void> {
  return services.queue.enqueue(agentJob, { request, errand }, { key: `${request.id} agent`, tags });
}

export const retryErrandAction: Action<Errand> = { name: "agent.retry", run: startErrand };

export const agentJob: Job<Services, { request: Request; errand: Errand }> = {
  name: "agent",
  concurrency: ({ settings }) => settings.CARREL_READS_AT_ONCE,

  async run(services, { request, errand }, { signal }) {
    await runAgent(new Turn(services, request, signal), tools, errand);
    return undefined;
  },

  async giveUp(services, { request, errand }, error) {
    const turn = new Turn(services, request);
    const retry = { label: chatWords.tryAgain, action: retryErrandAction, data: errand, onceIn: request.id };
    const buttons = isWorthRetrying(explain(error, request.id))
      ? [await turn.button({ ...retry, onlyFor: request.personId })]
      : [];
    await reportFailure(turn, error, { buttons });
  },
};
