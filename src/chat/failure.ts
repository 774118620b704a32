import { CarrelError } from "../errors.ts";
import { hideSecrets } from "../log.ts";
import { secretsOf } from "../settings/settings.ts";
import { JobCancelled, JobSetAside } from "../storage/job.ts";
import { chatWords } from "../wording/chat.ts";
import { DeliveryError } from "./adapter.ts";
import { type Button, type Card, notice } from "./cards.ts";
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

function failureCard(turn: Turn, { code, wording }: CarrelError, buttons?: Button[]): Card {
  const message = hideSecrets(turn.say(wording), secretsOf(turn.services.settings));
  return { ...notice(message), buttons, error: { code, message } };
}

interface Where {
  /** The progress message that the explanation replaces; by default, the request's reply. */
  envelope?: Envelope;
  buttons?: Button[];
}

/** Ends a request with what failed and what to do, by a whisper if Carrel cannot post. */
export async function reportFailure(turn: Turn, error: unknown, { envelope, buttons }: Where = {}): Promise<void> {
  const failure = explain(error, turn.request.id);
  turn.log[failure.code === "internal" ? "error" : "info"]({ err: error, code: failure.code }, "request failed");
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
