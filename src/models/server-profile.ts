import { z } from "zod";
import { CarrelError } from "../errors.ts";
import type { Settings } from "../settings/settings.ts";
import { modelWords } from "../wording/models.ts";
import { type Endpoint, Rejection } from "./endpoint.ts";

export const DEFAULT_MODEL = "gpt-5-mini";
const PREFERRED_MODELS = [DEFAULT_MODEL, "gpt-4.1-mini", "gpt-4o-mini", "deepseek-chat"];
const NOT_FOR_CHAT = /embed|rerank|whisper|tts|dall-e|moderation|\bbge\b|minilm|image|audio|realtime/i;
const THINKING_MODEL = /(^|\/)o\d|gpt-5|gpt-oss|reason|think|\br1\b|qwq/i;
const LARGE_CONTEXT_MODEL = /^(gpt-(4o|4\.1|5)|o[134]\b|gemini-|claude-|deepseek-(chat|reasoner))/;
const LARGE_CONTEXT_TOKENS = 120_000;
const UNKNOWN_CONTEXT_TOKENS = 16_384;
const OLLAMA_CONTEXT_TOKENS = 4096;
const LOOKUP_TIMEOUT_MS = 10_000;

/** What is known of a server. Its refusals and replies correct this as calls are made. */
export interface ServerProfile {
  baseUrl: string;
  model: string;
  contextTokens: number;
  /** Ollama drops what does not fit, without a word. */
  truncates: boolean;
  thinks: boolean;
  format: "json_schema" | "json_object" | "prompt";
  limitField: "max_tokens" | "max_completion_tokens";
  /** Optional parameters that it has rejected. */
  unsupported: Set<string>;
}

const size = z.number().int().positive().optional().catch(undefined);
const listedModel = z.object({
  id: z.string(),
  owned_by: z.string().optional().catch(undefined),
  max_model_len: size,
  context_length: size,
  context_window: size,
  meta: z.object({ n_ctx: size }).optional().catch(undefined),
});
const modelList = z.object({ data: z.array(listedModel).nullable() });
const llamaProps = z.object({ default_generation_settings: z.object({ n_ctx: size }) });
const ollamaRunning = z.object({ models: z.array(z.object({ name: z.string(), context_length: size })) });
const ollamaShown = z.object({ parameters: z.string() });

type ListedModel = z.infer<typeof listedModel>;

export async function discoverServer(endpoint: Endpoint, settings: Settings): Promise<ServerProfile> {
  const { baseUrl, models } = await listModels(endpoint);
  const model = settings.CARREL_MODEL ?? pickModel(endpoint, models);
  // llama.cpp serves its one model under any name.
  const listed =
    models?.find(({ id }) => sameModel(id, model)) ?? models?.find(({ owned_by }) => owned_by === "llamacpp");
  const isOpenAi = endpoint.provider === "OpenAI" || ["openai", "system"].includes(listed?.owned_by ?? "");
  const { stated, truncates } = isOpenAi ? UNSTATED : await statedContext(endpoint, baseUrl, model, listed);
  const usual = LARGE_CONTEXT_MODEL.test(model) && models ? LARGE_CONTEXT_TOKENS : UNKNOWN_CONTEXT_TOKENS;
  const wanted = settings.CARREL_CONTEXT_TOKENS ?? stated ?? (truncates ? OLLAMA_CONTEXT_TOKENS : usual);
  return {
    baseUrl,
    model,
    contextTokens: Math.min(wanted, stated ?? wanted),
    truncates,
    thinks: THINKING_MODEL.test(model),
    format: "json_schema",
    limitField: isOpenAi ? "max_completion_tokens" : "max_tokens",
    unsupported: new Set(),
  };
}

const UNSTATED = { stated: undefined, truncates: false };

/** People often leave out the /v1. A server with no list, or a key that may not read it, can still chat. */
async function listModels(endpoint: Endpoint): Promise<{ baseUrl: string; models?: ListedModel[] }> {
  const given = endpoint.baseUrl;
  for (const baseUrl of given.endsWith("/v1") ? [given] : [given, `${given}/v1`]) {
    try {
      const list = modelList.safeParse(await endpoint.send(`${baseUrl}/models`, { timeoutMs: LOOKUP_TIMEOUT_MS }));
      if (list.success) return { baseUrl, models: list.data.data ?? [] };
    } catch (error) {
      const forbidden = error instanceof CarrelError && error.code === "model_auth";
      if (!(error instanceof Rejection || forbidden)) throw error;
    }
  }
  return { baseUrl: given };
}

function pickModel(endpoint: Endpoint, models: ListedModel[] | undefined): string {
  if (!models) return DEFAULT_MODEL;
  const names = models.map(({ id }) => id).filter((id) => !NOT_FOR_CHAT.test(id));
  const name = PREFERRED_MODELS.find((preferred) => names.includes(preferred)) ?? names[0];
  if (!name) throw new CarrelError("model_not_found", modelWords.noChatModel(endpoint.provider));
  return name;
}

function sameModel(listed: string, wanted: string): boolean {
  return listed === wanted || listed === `${wanted}:latest`;
}

/** The size that the server runs the model at, which is often far below the size it was trained for. */
async function statedContext(
  endpoint: Endpoint,
  baseUrl: string,
  model: string,
  listed: ListedModel | undefined,
): Promise<{ stated: number | undefined; truncates: boolean }> {
  const stated = listed?.max_model_len ?? listed?.context_length ?? listed?.context_window ?? listed?.meta?.n_ctx;
  if (stated || !listed) return { stated, truncates: false };
  const root = baseUrl.replace(/\/v1$/, "");
  const look = (path: string, body?: object): Promise<unknown> =>
    endpoint.send(root + path, { body, timeoutMs: LOOKUP_TIMEOUT_MS, attempts: 1 }).catch(() => undefined);
  if (listed.owned_by === "llamacpp") {
    const props = llamaProps.safeParse(await look("/props")).data;
    return { stated: props?.default_generation_settings.n_ctx, truncates: false };
  }
  // Every name that Ollama lists has a tag.
  if (!listed.id.includes(":")) return UNSTATED;
  const running = ollamaRunning.safeParse(await look("/api/ps")).data;
  if (!running && listed.owned_by !== "library") return UNSTATED;
  const parameters = ollamaShown.safeParse(await look("/api/show", { model })).data?.parameters;
  const configured = Number(parameters?.match(/^num_ctx\s+(\d+)/m)?.[1]);
  const loaded = running?.models.find(({ name }) => sameModel(name, model))?.context_length;
  return { stated: configured || loaded, truncates: true };
}
