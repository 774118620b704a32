import type { Db } from "mongodb";
import pLimit, { type LimitFunction } from "p-limit";
import type { Logger } from "pino";
import type { Settings } from "../settings/settings.ts";
import { fingerprint } from "../storage/keys.ts";
import type { ChatModel, ModelCall } from "./chat-model.ts";
import { complete, wireSchema } from "./completion.ts";
import { Endpoint } from "./endpoint.ts";
import { readReply } from "./reply.ts";
import { savedReply, saveReply } from "./saved-replies.ts";
import { DEFAULT_MODEL, discoverServer, type ServerProfile } from "./server-profile.ts";
import { estimatePromptTokens, estimateTokens } from "./tokens.ts";
import { checkBudget, modelUsage, type Payer } from "./usage.ts";

export { ModelReplyError } from "./reply.ts";
export { forgetModelReplies } from "./saved-replies.ts";

/** One run's departure from the settings. The server stays the same, and so does what may be sent to it. */
export interface ModelChoice {
  name?: string;
  reasoningEffort?: string;
}

export interface Models {
  /** Charged to no one. Absent when no model is set up. */
  writer?: ChatModel;
  /** The same model, drawing on one person's daily budget. */
  writerFor(payer: Payer, choice?: ModelChoice): ChatModel | undefined;
  /** The model for routing and triage, on the same server. It is the writer unless another is named. */
  cheapFor(payer: Payer, choice?: ModelChoice): ChatModel | undefined;
  /** The model that reads pictures, on the same server. Absent unless one is named. */
  visionFor(payer: Payer): ChatModel | undefined;
}

interface ModelNeeds {
  settings: Settings;
  db: Db;
  log: Pick<Logger, "info" | "debug">;
}

/** About what servers charge for a picture of a page's width. */
const IMAGE_TOKENS = 1500;

export function createModels(needs: ModelNeeds): Models {
  const { settings } = needs;
  if (!settings.OPENAI_API_KEY && !settings.OPENAI_BASE_URL) {
    return { writerFor: () => undefined, cheapFor: () => undefined, visionFor: () => undefined };
  }
  const endpoint = new Endpoint(settings);
  const limit = pLimit(settings.CARREL_MODEL_CALLS_AT_ONCE);
  // What is learnt of the server is kept for each model that is asked for.
  const connected = new Map<string, ReturnType<typeof connect>>();
  function chosen(usual: string | undefined, payer?: Payer, choice: ModelChoice = {}): ChatModel {
    const change = {
      CARREL_MODEL: choice.name ?? usual,
      CARREL_REASONING_EFFORT: choice.reasoningEffort ?? settings.CARREL_REASONING_EFFORT,
    };
    const key = JSON.stringify(change);
    const model = connected.get(key) ?? connect({ ...needs, settings: { ...settings, ...change } }, endpoint, limit);
    connected.set(key, model);
    return model(payer && { personId: payer.personId, channel: payer.channel });
  }
  return {
    writer: chosen(settings.CARREL_MODEL),
    writerFor: (payer, choice) => chosen(settings.CARREL_MODEL, payer, choice),
    cheapFor: (payer, choice) => chosen(settings.CARREL_CHEAP_MODEL ?? settings.CARREL_MODEL, payer, choice),
    visionFor: (payer) => (settings.CARREL_VISION_MODEL ? chosen(settings.CARREL_VISION_MODEL, payer) : undefined),
  };
}

/** The model that the settings name, for whoever pays. */
function connect({ settings, db, log }: ModelNeeds, endpoint: Endpoint, limit: LimitFunction) {
  let name = settings.CARREL_MODEL ?? (settings.OPENAI_BASE_URL ? endpoint.provider : DEFAULT_MODEL);
  let discovery: Promise<ServerProfile> | undefined;

  async function profile(): Promise<ServerProfile> {
    discovery ??= discoverServer(endpoint, settings);
    try {
      const found = await discovery;
      name = found.model;
      return found;
    } catch (error) {
      discovery = undefined;
      throw error;
    }
  }

  async function spend(call: ModelCall<unknown>, payer: Payer | undefined): Promise<unknown> {
    const { requestId, purpose, messages } = call;
    call.signal?.throwIfAborted();
    const promptTokens = estimatePromptTokens(messages) + (call.image ? IMAGE_TOKENS : 0);
    if (payer) await checkBudget(db, payer.personId, promptTokens, settings.CARREL_DAILY_TOKENS);
    log.debug({ requestId, purpose, messages }, "asking the model");
    const startedAt = Date.now();
    const completion = await complete(endpoint, await profile(), settings, call);
    const usage = {
      requestId,
      purpose,
      model: name,
      inputTokens: completion.usage?.prompt_tokens ?? promptTokens,
      outputTokens: completion.usage?.completion_tokens ?? estimateTokens(completion.choices[0].message.content ?? ""),
      estimated: !completion.usage,
    };
    log.info({ ...usage, durationMs: Date.now() - startedAt }, "model replied");
    // A reply that cannot be used was still paid for.
    await modelUsage(db).insertOne({ ...usage, ...payer, at: new Date() });
    return readReply(completion, call.schema);
  }

  async function ask<Reply>(call: ModelCall<Reply>, payer: Payer | undefined): Promise<Reply> {
    if (call.image) return call.schema.parse(await limit(() => spend(call, payer)));
    const asked = [settings.CARREL_MODEL, settings.CARREL_REASONING_EFFORT];
    const key = fingerprint(call.requestId, asked, call.purpose, call.messages, wireSchema(call.schema));
    const saved = await savedReply(db, key);
    if (saved !== undefined) return call.schema.parse(saved);
    const reply = await limit(() => spend(call, payer));
    await saveReply(db, key, call.requestId, reply);
    return call.schema.parse(reply);
  }

  return (payer?: Payer): ChatModel => ({
    get name() {
      return name;
    },
    provider: endpoint.provider,
    remote: settings.CARREL_MODEL_REMOTE ?? !endpoint.loopback,
    contextTokens: async () => (await profile()).contextTokens,
    ask: (call) => ask(call, payer),
  });
}
