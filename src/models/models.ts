import type { Db } from "mongodb";
import type { Logger } from "pino";
import { type FairLimit, fairLimit } from "../fair-limit.ts";
import { serving, whileServing } from "../monitoring/context.ts";
import { runStep, type StepFacts } from "../monitoring/steps.ts";
import type { Settings } from "../settings/settings.ts";
import { fingerprint } from "../storage/keys.ts";
import { reserve } from "./budgets.ts";
import type { ChatModel, ModelCall } from "./chat-model.ts";
import { complete, wireSchema } from "./completion.ts";
import { Endpoint } from "./endpoint.ts";
import { charge } from "./metering.ts";
import { readReply } from "./reply.ts";
import { savedReply, saveReply } from "./saved-replies.ts";
import { DEFAULT_MODEL, discoverServer, type ServerProfile } from "./server-profile.ts";
import { estimatePromptTokens, estimateTokens } from "./tokens.ts";
import type { Payer } from "./usage.ts";

export { ModelReplyError } from "./reply.ts";
export { forgetModelReplies } from "./saved-replies.ts";

/** One run's departure from the settings. The server stays the same, and so does what may be sent to it. */
export interface ModelChoice {
  name?: string;
  reasoningEffort?: string;
}

export interface Models {
  /** Charged to the installation alone. Absent when no model is set up. */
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
  log: Pick<Logger, "info" | "warn" | "debug">;
}

/** About what servers charge for a picture of a page's width. */
const IMAGE_TOKENS = 1500;

/** By request, so that a sampled one can be read whole. */
const isSampled = (requestId: string, share: number): boolean =>
  Number.parseInt(fingerprint(requestId).slice(0, 8), 16) / 2 ** 32 < share;

/** A direct chat is no channel: it draws on its person's budget alone. */
function inChannelOnly({ personId, channel }: Payer): Payer {
  const asker = serving()?.asker;
  return asker && !asker.channel ? { personId } : { personId, channel };
}

type ModelSetting = "CARREL_MODEL" | "CARREL_CHEAP_MODEL" | "CARREL_VISION_MODEL";

export function createModels(needs: ModelNeeds): Models {
  const { settings } = needs;
  if (!settings.OPENAI_API_KEY && !settings.OPENAI_BASE_URL) {
    return { writerFor: () => undefined, cheapFor: () => undefined, visionFor: () => undefined };
  }
  const endpoint = new Endpoint(settings);
  const limit = fairLimit(settings.CARREL_MODEL_CALLS_AT_ONCE);
  // What is learnt of the server is kept for each model that is asked for.
  const connected = new Map<string, ReturnType<typeof connect>>();
  function chosen(setting: ModelSetting, payer?: Payer, choice: ModelChoice = {}): ChatModel {
    const change = {
      CARREL_MODEL: choice.name ?? settings[setting],
      CARREL_REASONING_EFFORT: choice.reasoningEffort ?? settings.CARREL_REASONING_EFFORT,
    };
    const key = JSON.stringify(change);
    const model = connected.get(key) ?? connect({ ...needs, settings: { ...settings, ...change } }, endpoint, limit);
    connected.set(key, model);
    const usually = settings[setting] ? `named by ${setting}` : "picked from the server's list";
    return model(payer, choice.name ? "named for this run" : usually);
  }
  return {
    writer: chosen("CARREL_MODEL"),
    writerFor: (payer, choice) => chosen("CARREL_MODEL", payer, choice),
    cheapFor: (payer, choice) =>
      chosen(settings.CARREL_CHEAP_MODEL ? "CARREL_CHEAP_MODEL" : "CARREL_MODEL", payer, choice),
    visionFor: (payer) => (settings.CARREL_VISION_MODEL ? chosen("CARREL_VISION_MODEL", payer) : undefined),
  };
}

/** The model that the settings name, for whoever pays. */
function connect(needs: ModelNeeds, endpoint: Endpoint, limit: FairLimit) {
  const { settings, db, log } = needs;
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

  async function spend(call: ModelCall<unknown>, payer: Payer | undefined, facts: StepFacts): Promise<unknown> {
    const { requestId, purpose, messages, signal } = call;
    signal?.throwIfAborted();
    const server = await profile();
    facts.model = server.model;
    const promptTokens = estimatePromptTokens(messages) + (call.image ? IMAGE_TOKENS : 0);
    const most = {
      inputTokens: promptTokens + estimateTokens(JSON.stringify(wireSchema(call.schema))),
      outputTokens: call.maxOutputTokens + (server.thinks ? settings.CARREL_REASONING_TOKENS : 0),
    };
    const reservation = await reserve(needs, { payer, model: server.model, most, signal });
    const sampled = isSampled(requestId, settings.CARREL_LOG_SAMPLE);
    if (sampled) log.debug({ purpose, messages }, "asking the model");
    const guess = { requestId, purpose, inputTokens: promptTokens, outputTokens: 0, estimated: true };
    const startedAt = Date.now();
    const completion = await complete(endpoint, server, settings, call).catch(async (error: unknown) => {
      // A server bills a prompt that it has begun on, though nobody waits for the reply.
      const wasLeft = signal?.aborted || Date.now() - startedAt >= endpoint.replyTimeoutMs;
      await (wasLeft ? charge(reservation, facts, guess) : reservation.release());
      throw error;
    });
    const { usage, choices } = completion;
    const reply = choices[0].message.content ?? "";
    if (sampled) log.debug({ purpose, reply }, "the model replied");
    const counted = usage && {
      inputTokens: usage.prompt_tokens,
      outputTokens: usage.completion_tokens,
      estimated: false,
    };
    // A reply that cannot be used was still paid for.
    await charge(reservation, facts, { ...guess, outputTokens: estimateTokens(reply), ...counted });
    return readReply(completion, call.schema);
  }

  async function ask<Reply>(call: ModelCall<Reply>, payer: Payer | undefined, facts: StepFacts): Promise<Reply> {
    if (call.image) return call.schema.parse(await limit(payer?.personId, () => spend(call, payer, facts)));
    const asked = [settings.CARREL_MODEL, settings.CARREL_REASONING_EFFORT];
    const key = fingerprint(call.requestId, asked, call.purpose, call.messages, wireSchema(call.schema));
    const saved = await savedReply(db, key);
    if (saved !== undefined) {
      facts.why = "an earlier try's reply was kept";
      return call.schema.parse(saved);
    }
    const reply = await limit(payer?.personId, () => spend(call, payer, facts));
    await saveReply(db, key, call.requestId, reply);
    return call.schema.parse(reply);
  }

  return (payer: Payer | undefined, why: string): ChatModel => ({
    get name() {
      return name;
    },
    provider: endpoint.provider,
    remote: settings.CARREL_MODEL_REMOTE ?? !endpoint.loopback,
    contextTokens: async () => (await profile()).contextTokens,
    ask(call) {
      const facts = { route: call.purpose, why };
      return whileServing(serving() ?? { requestId: call.requestId, log }, () =>
        runStep("model", facts, () => ask(call, payer && inChannelOnly(payer), facts)),
      );
    },
  });
}
