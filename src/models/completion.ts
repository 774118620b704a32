import { z } from "zod";
import { CarrelError } from "../errors.ts";
import type { Settings } from "../settings/settings.ts";
import { modelWords } from "../wording/models.ts";
import type { ChatMessage, ModelCall } from "./chat-model.ts";
import { type Endpoint, Rejection } from "./endpoint.ts";
import { type Completion, completionSchema, showsReasoning } from "./reply.ts";
import type { ServerProfile } from "./server-profile.ts";
import { estimatePromptTokens } from "./tokens.ts";

const OVERFLOW = /context[ _](length|size|window)|maximum context|prompt is too long/i;
const STATED_SIZE = /(?:maximum context length is|context size \(|context length of)\s*(\d+)/i;
const FORMAT_REFUSED = /response[ _.]?format|json[ _]?(schema|object|mode)|schema|grammar|structured output/i;

/** The schema as strict servers want it: every object closed, every property required. */
export function wireSchema(schema: z.ZodType): object {
  const { $schema: _dialect, ...wire } = z.toJSONSchema(schema, {
    io: "input",
    override: ({ jsonSchema }) => {
      if (jsonSchema.type !== "object" || !jsonSchema.properties) return;
      jsonSchema.additionalProperties = false;
      jsonSchema.required = Object.keys(jsonSchema.properties);
    },
  });
  return wire;
}

/** Gets one completion, changing how it asks until the server accepts. Each change is kept in the profile. */
export async function complete(
  endpoint: Endpoint,
  profile: ServerProfile,
  settings: Settings,
  call: ModelCall<unknown>,
): Promise<Completion> {
  const tried = new Set<string>();
  for (;;) {
    const asked = { ...profile, unsupported: new Set(profile.unsupported) };
    const body = requestBody(asked, settings, call);
    try {
      tried.add(JSON.stringify(body));
      const exchange = { body, timeoutMs: endpoint.replyTimeoutMs, signal: call.signal };
      const completion = completionSchema.safeParse(
        await endpoint.send(`${profile.baseUrl}/chat/completions`, exchange),
      );
      if (!completion.success) {
        const wording = modelWords.unavailable(endpoint.provider, "not a chat completion");
        throw new CarrelError("model_unavailable", wording, { temporary: true });
      }
      profile.thinks ||= showsReasoning(completion.data);
      return completion.data;
    } catch (error) {
      if (!(error instanceof Rejection)) throw error;
      learn(error, asked, profile, endpoint.provider);
      if (tried.has(JSON.stringify(requestBody(profile, settings, call)))) throw error;
    }
  }
}

/** Judges by what was `asked`, since a call in parallel may have changed the profile since. */
function learn({ status, reason }: Rejection, asked: ServerProfile, profile: ServerProfile, provider: string): void {
  if (status === 413 || OVERFLOW.test(reason)) {
    profile.contextTokens = Math.min(profile.contextTokens, Number(reason.match(STATED_SIZE)?.[1]) || Infinity);
    throw new CarrelError("model_context", modelWords.context);
  }
  const optional = ["temperature", "reasoning_effort"].find((name) => reason.includes(name));
  if (optional) profile.unsupported.add(optional);
  else if (reason.includes(asked.limitField) && /support|unknown|unrecognized|not permitted/i.test(reason)) {
    profile.limitField = asked.limitField === "max_tokens" ? "max_completion_tokens" : "max_tokens";
  } else if (FORMAT_REFUSED.test(reason)) {
    if (profile.format === asked.format) profile.format = asked.format === "json_schema" ? "json_object" : "prompt";
  } else if (status === 404 || /model_not_found|model.*not (exist|found)/i.test(reason)) {
    throw new CarrelError("model_not_found", modelWords.notFound(provider, profile.model));
  }
}

function requestBody(profile: ServerProfile, settings: Settings, call: ModelCall<unknown>): object {
  const schema = wireSchema(call.schema);
  const messages = profile.format === "json_schema" ? call.messages : withSchema(call, schema);
  const room = profile.contextTokens - estimatePromptTokens(messages);
  if (profile.truncates && room < 0) throw new CarrelError("model_context", modelWords.context);
  // Thinking counts against the limit, so without extra room it can leave no reply at all.
  const thinking = profile.thinks ? Math.min(settings.CARREL_REASONING_TOKENS, room - call.maxOutputTokens) : 0;
  const optional = { temperature: settings.CARREL_TEMPERATURE, reasoning_effort: settings.CARREL_REASONING_EFFORT };
  const name = call.purpose.replace(/[^\w-]/g, "_");
  const formats = {
    json_schema: { type: "json_schema", json_schema: { name, strict: true, schema } },
    json_object: { type: "json_object" },
    prompt: undefined,
  };
  return {
    model: profile.model,
    messages: call.image ? withImage(messages, call.image) : messages,
    response_format: formats[profile.format],
    [profile.limitField]: call.maxOutputTokens + Math.max(0, thinking),
    ...Object.fromEntries(Object.entries(optional).filter(([parameter]) => !profile.unsupported.has(parameter))),
  };
}

function withImage(messages: ChatMessage[], png: Uint8Array): object[] {
  const picture = {
    type: "image_url",
    image_url: { url: `data:image/png;base64,${Buffer.from(png).toString("base64")}` },
  };
  return messages.map((message, at) =>
    at < messages.length - 1 ? message : { ...message, content: [{ type: "text", text: message.content }, picture] },
  );
}

/** Joins the first system message, as many chat templates allow only one. */
function withSchema({ messages, purpose }: ModelCall<unknown>, schema: object): ChatMessage[] {
  const rule = `Reply with one json object and nothing else. It must fit the schema "${purpose}":\n${JSON.stringify(schema)}`;
  const [first, ...rest] = messages;
  if (first?.role !== "system") return [{ role: "system", content: rule }, ...messages];
  return [{ role: "system", content: `${first.content}\n\n${rule}` }, ...rest];
}
