import { CarrelError } from "../errors.ts";
import { hideSecrets } from "../log.ts";
import { traceIdOf } from "../monitoring/steps.ts";
import { secretsOf } from "../settings/settings.ts";
import { isPassingTrouble, JobCancelled, JobSetAside } from "../storage/job.ts";
import { chatWords } from "../wording/chat.ts";
import { monitoringWords } from "../wording/monitoring.ts";
import { DeliveryError } from "./adapter.ts";
import { type Button, type Card, context, notice, prose } from "./cards.ts";
import type { Envelope } from "./outbox.ts";
import type { Turn } from "./turn.ts";

export function explain(error: unknown, requestId: string): CarrelError {
  if (error instanceof CarrelError) return error;
  if (error instanceof JobCancelled) return new CarrelError("cancelled", chatWords.cancelled);
  if (error instanceof JobSetAside) return new CarrelError("set_aside", chatWords.setAside(requestId));
  if (error instanceof DeliveryError && error.fault === "forbidden") {
    return new CarrelError("cannot_post", chatWords.cannotPost(error.message));
  }
  return new CarrelError("internal", chatWords.internal(requestId), { temporary: true });
}

/** Once an operator has mended the model or raised the budget, the same request will work. */
export const isOfModelOrBudget = ({ code }: CarrelError): boolean => /^(?:model|budget)_/.test(code);

export const isWorthRetrying = (failure: CarrelError): boolean => failure.temporary || isOfModelOrBudget(failure);

function failureCard(turn: Turn, { code, wording, temporary }: CarrelError, buttons?: Button[]): Card {
  const message = hideSecrets(turn.say(wording), secretsOf(turn.services.settings));
  const { blocks } = notice(message);
  const id = traceIdOf(turn.request.id);
  // What an operator may have to look into comes with the id for `carrel trace`. A slip of the asker's needs none.
  if ((temporary || code.startsWith("model_")) && !message.includes(id))
    blocks.push(context(...prose(turn.say(monitoringWords.requestId(id)))));
  return { blocks, buttons, error: { code, message } };
}

interface Where {
  /** The progress message that the explanation replaces; by default, the request's reply. */
  envelope?: Envelope;
  buttons?: Button[];
}

/** Ends a request with what failed and what to do, by a whisper if Carrel cannot post. */
export async function reportFailure(turn: Turn, error: unknown, { envelope, buttons }: Where = {}): Promise<void> {
  const failure = explain(error, turn.request.id);
  const recovery = buttons?.length ? "tell the asker, with a button" : "tell the asker";
  turn.log[failure.code === "internal" ? "error" : "info"](
    { err: error, code: failure.code, recovery },
    "request failed",
  );
  const { outbox } = turn.services;
  const { origin, sender, replyHandle } = turn.request;
  try {
    await outbox.show(envelope ?? turn.envelope(), failureCard(turn, failure, buttons));
  } catch (refusal) {
    if (!(refusal instanceof DeliveryError) || !["forbidden", "gone"].includes(refusal.fault)) throw refusal;
    const cause = refusal.fault === "forbidden" ? explain(refusal, turn.request.id) : failure;
    await outbox.whisper(origin, sender, failureCard(turn, cause), replyHandle);
  }
}

/** For a job's last word. While an outage keeps the asker from being told, the job's state stays for its next try. */
export async function tellThenClear(telling: Promise<unknown>, clear: () => Promise<unknown>): Promise<void> {
  try {
    await telling;
  } catch (unsaid) {
    if (!isPassingTrouble(unsaid)) await clear();
    throw unsaid;
  }
  await clear();
}
