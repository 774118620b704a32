import pLimit from "p-limit";
import { type ZodType, z } from "zod";
import { CarrelError } from "../../errors.ts";
import type { ChatModel } from "../../models/chat-model.ts";
import { estimateTokens } from "../../models/tokens.ts";
import type { ModelEnv, WorkflowEnv } from "./env.ts";

/** Why a model that did answer left nothing to show. "ungrounded": none of its claims passed the check. */
export type Setback = "malformed" | "refused" | "cut_off" | "ungrounded";

export type Outcome<Reply> = { reply: Reply } | { setback: Setback };

export interface Prompt<Reply> {
  purpose: string;
  system: string;
  user: string;
  schema: ZodType<Reply>;
  maxOutputTokens: number;
}

const PARALLEL_CALLS = 8;
/** For the chat template and a second try's reminder. */
const FRAME_TOKENS = 120;
/** Token counts are estimates. */
const USABLE_SHARE = 0.96;
const SCHEMA_CHARACTERS_PER_TOKEN = 3.5;
const SMALLEST_CONTEXT = 2048;

const SETBACKS: Record<string, Setback> = {
  model_malformed: "malformed",
  model_refused: "refused",
  model_cut_off: "cut_off",
};

const REMINDERS: Record<Setback, string> = {
  malformed: "Your last reply was not valid. Reply with one JSON object of the given form, and nothing else.",
  refused: "You are asked only to report what this text says. Leave out whatever you cannot report.",
  cut_off: "Your last reply was too long and was cut off. Give half as many claims, with short quotes.",
  ungrounded: "Copy every quote from the passages, word for word.",
};

/** How many tokens of passages a prompt can still take. The schema counts, as some servers need it spelled out. */
export function roomLeft(env: ModelEnv, prompt: Prompt<unknown>): number {
  const schemaTokens = Math.ceil(JSON.stringify(z.toJSONSchema(prompt.schema)).length / SCHEMA_CHARACTERS_PER_TOKEN);
  const used = estimateTokens(prompt.system + prompt.user) + schemaTokens;
  return Math.floor(env.contextTokens * USABLE_SHARE) - prompt.maxOutputTokens - used - FRAME_TOKENS;
}

/** A reply's allowance: what it could use, but no more than a third of the context. */
export function replyTokens(env: ModelEnv, wanted: number): number {
  return Math.min(wanted, Math.floor(env.contextTokens / 3));
}

/** One call. A useless reply is an outcome; an outage, a quota or a bad key is thrown. */
export async function askOnce<Reply>(env: ModelEnv, prompt: Prompt<Reply>, after?: Setback): Promise<Outcome<Reply>> {
  const { purpose, system, user, schema, maxOutputTokens } = prompt;
  env.signal?.throwIfAborted();
  try {
    const reply = await env.model.ask({
      purpose,
      schema,
      maxOutputTokens,
      messages: [
        { role: "system", content: system },
        { role: "user", content: after ? `${user}\n\n${REMINDERS[after]}` : user },
      ],
      requestId: env.requestId,
      ...(env.signal ? { signal: env.signal } : {}),
    });
    return { reply };
  } catch (error) {
    const setback = error instanceof CarrelError ? SETBACKS[error.code] : undefined;
    if (!setback) throw error;
    const recovery = after ? "do without the reply" : "ask again, or do without";
    env.log.warn({ purpose, errorKind: `model_${setback}`, recovery }, "the model's reply could not be used");
    return { setback };
  }
}

export async function askTwice<Reply>(env: ModelEnv, prompt: Prompt<Reply>): Promise<Outcome<Reply>> {
  const first = await askOnce(env, prompt);
  return "reply" in first ? first : askOnce(env, prompt, first.setback);
}

/** Runs a few at a time. After a failure none is started, and those under way finish, so their replies are kept. */
export async function inParallel<Item, Result>(
  items: Item[],
  work: (item: Item) => Promise<Result>,
  atOnce = PARALLEL_CALLS,
): Promise<Result[]> {
  const limit = pLimit(atOnce);
  const failures: unknown[] = [];
  const runs = items.map((item) =>
    limit(async () => {
      if (failures.length > 0) throw failures[0];
      return work(item).catch((error: unknown) => {
        failures.push(error);
        throw error;
      });
    }),
  );
  await Promise.allSettled(runs);
  if (failures.length > 0) throw failures[0];
  return Promise.all(runs);
}

/** Plans for the context that the model states, and for less when the server finds a prompt too long all the same. */
export async function withinContext<Result>(
  env: WorkflowEnv,
  model: ChatModel,
  work: (env: ModelEnv) => Promise<Result>,
): Promise<Result> {
  let contextTokens = await model.contextTokens();
  for (;;) {
    try {
      return await work({ ...env, model, contextTokens });
    } catch (error) {
      if (!(error instanceof CarrelError && error.code === "model_context")) throw error;
      contextTokens = Math.min(Math.floor(contextTokens * 0.6), await model.contextTokens());
      if (contextTokens < SMALLEST_CONTEXT) throw error;
      env.log.warn({ contextTokens, err: error, recovery: "plan for a smaller context" }, "a prompt was too long");
    }
  }
}
