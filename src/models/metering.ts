import { serving } from "../monitoring/context.ts";
import { runStep, type StepFacts, traceIdOf } from "../monitoring/steps.ts";
import { type Purse, type Reservation, reserve } from "./budgets.ts";
import type { Embedder, Encoders } from "./encoder.ts";
import { priceOf, type Tokens } from "./prices.ts";
import { estimateTokens } from "./tokens.ts";
import type { Usage } from "./usage.ts";

/** Settles a call, and notes in its step what it used. */
export async function charge(
  reservation: Reservation,
  facts: StepFacts,
  used: Tokens & Pick<Usage, "requestId" | "purpose" | "estimated">,
): Promise<void> {
  const traceId = traceIdOf(serving()?.requestId ?? used.requestId);
  // Failing here would lose a reply that has been paid for, and the job's retry would pay again.
  const cost = await reservation.settle({ ...used, traceId }).catch((err: unknown) => {
    serving()?.log.warn({ err, recovery: "keep the reply" }, "a model call may not have been counted");
    return undefined;
  });
  Object.assign(facts, { inputTokens: used.inputTokens, outputTokens: used.outputTokens, cost });
}

function metered(purse: Purse, embedder: Embedder): Embedder {
  // A server's embedder is known as PROVIDER/MODEL.
  const model = embedder.id.replace(`${embedder.provider}/`, "");
  const isPaid = embedder.remote || priceOf(purse.settings, model) !== undefined;
  return {
    ...embedder,
    embed(texts, role, options = {}) {
      const facts = { route: role, model };
      return runStep("embed", facts, async () => {
        if (!isPaid) return embedder.embed(texts, role, options);
        const { requestId = "embedding", asker } = serving() ?? {};
        const most = { inputTokens: texts.reduce((sum, text) => sum + estimateTokens(text), 0), outputTokens: 0 };
        // Vectors made in the background serve everyone who holds the paper, so only the installation pays.
        const payer = options.background ? undefined : asker;
        const reservation = await reserve(purse, { payer, model, most, signal: options.signal });
        const vectors = await embedder.embed(texts, role, options).catch(async (error: unknown) => {
          await reservation.release();
          throw error;
        });
        await charge(reservation, facts, { ...most, requestId, purpose: "embedding", estimated: true });
        return vectors;
      });
    },
  };
}

/** Makes each embedding a step, and has one that is remote or has a price draw on the budgets. */
export function meteredEncoders(purse: Purse, encoders: Encoders): Encoders {
  return {
    ...encoders,
    async embedder(options) {
      const embedder = await encoders.embedder(options);
      return embedder && metered(purse, embedder);
    },
  };
}
