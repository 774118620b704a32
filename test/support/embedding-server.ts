import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

/** Turns off the local models, which would otherwise be downloaded. */
export const NO_LOCAL_MODELS = { CARREL_EMBEDDING_MODEL: "none", CARREL_RERANK_MODEL: "none" };

/** A hashed bag of words. `synonyms` maps a word to another, which then means the same. */
export function bagOfWords(text, { model = "bag-of-words", dimensions = 256, synonyms = {} } = {}) {
  const vector = Array(dimensions).fill(0);
  const words = text.toLowerCase().match(/\p{Script=Han}|[a-z\d]{3,}/gu) ?? ["-"];
  for (const word of new Set(words.map((one) => (Object.hasOwn(synonyms, one) ? synonyms[one] : one)))) {
    vector[createHash("md5").update(`${model} ${word}`).digest().readUInt32LE() % dimensions]++;
  }
  return vector;
}

/**
 * An OpenAI-compatible embeddings server on loopback, with Gemini's limit of 100 inputs. Each model name gives other
 * vectors. `texts` holds all that it was sent. Set `failing` to a status, or `held` to a promise that delays replies.
 */
export async function startEmbeddingServer({ mostCharacters = Infinity, remote = false, ...options } = {}) {
  async function reply(request) {
    if (request.url !== "/v1/embeddings") return [404, { error: { message: "Not found" } }];
    const { model, input, encoding_format } = await json(request);
    const texts = [input].flat();
    standIn.texts.push(...texts);
    standIn.keys.push(request.headers.authorization);
    await standIn.held;
    if (standIn.failing) return [standIn.failing, { error: { message: "The server had an error" } }];
    if (encoding_format !== "float" || texts.length > 100 || !texts.every(Boolean)) {
      return [400, { error: { message: "Invalid input" } }];
    }
    if (texts.some(({ length }) => length > mostCharacters)) {
      return [500, { error: { message: "input is too large to process. increase the physical batch size" } }];
    }
    const data = texts.map((text, index) => ({ index, embedding: bagOfWords(text, { ...options, model }) }));
    return [200, { object: "list", model, data: data.reverse() }];
  }

  const server = createServer(async (request, response) => {
    const [status, body] = await reply(request).catch((error) => [400, { error: { message: String(error) } }]);
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const standIn = {
    env: {
      ...NO_LOCAL_MODELS,
      CARREL_EMBEDDING_BASE_URL: `http://127.0.0.1:${server.address().port}/v1`,
      CARREL_EMBEDDING_MODEL: options.model ?? "bag-of-words",
      CARREL_EMBEDDING_REMOTE: String(remote),
    },
    texts: [],
    keys: [],
    failing: undefined,
    held: undefined,
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
  return standIn;
}
