import { z } from "zod";
import { CarrelError } from "../../errors.ts";
import type { Settings } from "../../settings/settings.ts";
import { encoderWords } from "../../wording/encoders.ts";
import type { Embedder } from "../encoder.ts";
import { Endpoint, Rejection } from "../endpoint.ts";
import { prefixOf } from "./prefixes.ts";
import { unitVector } from "./vectors.ts";

const DEFAULT_MODEL = "text-embedding-3-small";
/** Gemini takes 100 inputs. At this many, the longest texts stay under OpenAI's 300,000 tokens too. */
const BATCH = 32;
const MOST_CHARACTERS = 4000;
/** Every server takes a text of this length, so a refusal of it has another cause. */
const FEWEST_CHARACTERS = 250;
const TOO_LONG = /too (?:large|long)|context (?:length|size)|maximum.*tokens|exceeds/i;
/** Someone is waiting on a question, and the search can do without its vector. */
const QUESTION_PATIENCE = { timeoutMs: 15_000, attempts: 1 };
const BATCH_TIMEOUT_MS = 300_000;

const replySchema = z.object({
  data: z.array(z.object({ index: z.number().optional(), embedding: z.array(z.number()).min(1) })),
});

function endpointAt(baseUrl: string, settings: Settings): Endpoint {
  const isChatServer = new URL(new Endpoint(settings).baseUrl).origin === new URL(baseUrl).origin;
  return new Endpoint({
    ...settings,
    OPENAI_BASE_URL: baseUrl.replace(/\/embeddings$/, ""),
    OPENAI_API_KEY: settings.CARREL_EMBEDDING_API_KEY ?? (isChatServer ? settings.OPENAI_API_KEY : undefined),
  });
}

/** Embeds on an OpenAI-compatible server. */
export function serverEmbedder(baseUrl: string, settings: Settings): Embedder {
  const endpoint = endpointAt(baseUrl, settings);
  const model = settings.CARREL_EMBEDDING_MODEL ?? DEFAULT_MODEL;
  const { provider } = endpoint;
  const failure = (reason: string, options = {}) =>
    new CarrelError("embedding_unavailable", encoderWords.serverFailed(provider, reason), options);

  async function request(texts: string[], exchange: Parameters<Endpoint["send"]>[1]): Promise<Float32Array[]> {
    // Left to itself, the SDK asks for base64, which not every server gives.
    const body = { model, input: texts.map((text) => text.toWellFormed().trim() || "-"), encoding_format: "float" };
    let reply: unknown;
    try {
      reply = await endpoint.send(`${endpoint.baseUrl}/embeddings`, { ...exchange, body });
    } catch (error) {
      if (!(error instanceof CarrelError)) throw error;
      const longest = Math.max(...texts.map(({ length }) => length));
      if (error instanceof Rejection && TOO_LONG.test(error.reason) && longest > FEWEST_CHARACTERS) {
        return request(
          texts.map((text) => text.slice(0, Math.floor(longest * 0.6))),
          exchange,
        );
      }
      const reason = error instanceof Rejection ? `HTTP ${error.status}: ${error.reason.slice(0, 200)}` : error.code;
      throw failure(reason, { temporary: error.temporary, retryAfterMs: error.retryAfterMs });
    }
    const rows = replySchema.safeParse(reply).data?.data;
    if (rows?.length !== texts.length) throw failure("not one vector for each text");
    return rows.toSorted((a, b) => (a.index ?? 0) - (b.index ?? 0)).map(({ embedding }) => unitVector(embedding));
  }

  return {
    id: `${provider}/${model}`,
    provider,
    remote: settings.CARREL_EMBEDDING_REMOTE ?? !endpoint.loopback,
    async embed(texts, role, { signal, background } = {}) {
      const isAwaited = role === "query" && !background;
      const patience = isAwaited
        ? QUESTION_PATIENCE
        : { timeoutMs: settings.CARREL_MODEL_TIMEOUT_MS ?? BATCH_TIMEOUT_MS };
      const inputs = texts.map((text) => prefixOf(model, role) + text.slice(0, MOST_CHARACTERS));
      const vectors: Float32Array[] = [];
      for (let start = 0; start < inputs.length; start += BATCH) {
        vectors.push(...(await request(inputs.slice(start, start + BATCH), { ...patience, signal })));
      }
      return vectors;
    },
  };
}
