import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const FLAVOURS = {
  openai: { id: "gpt-4o-mini", owned_by: "system" },
  deepseek: { id: "deepseek-chat", owned_by: "deepseek" },
  ollama: { id: "small:latest", owned_by: "library" },
  "llama.cpp": { id: "small.gguf", owned_by: "llamacpp", meta: { n_ctx_train: 131_072 } },
  vllm: { id: "lab/small", owned_by: "vllm" },
  /** Takes no response_format at all. */
  plain: { id: "small", owned_by: "lab" },
};
/** The one model that takes pictures. */
export const VISION_MODEL = "small-vision";
const KEY = "sk-stand-in-0123456789";

/** Near a real tokenizer's count, and independent of the product's estimate. */
export const countTokens = (text) => Math.ceil(Buffer.byteLength(text) / 4);
const refusal = (message, code = null) => ({ error: { message, type: "invalid_request_error", code } });

/**
 * An OpenAI-compatible server on loopback, which keeps the rules of the server named by `flavour`.
 * `reply({purpose, messages, prompt, schema, images})` returns an object to send as JSON, or
 * `{raw: {content, refusal, finish_reason}}`. `calls` holds the calls that reached `reply`; `requests` holds every
 * chat body, refused ones too.
 */
export async function startModelServer({ reply, latencyMs = 0, flavour = "openai", contextTokens = undefined }) {
  const context = contextTokens ?? (flavour === "ollama" ? 4096 : 32_768);
  const model = { ...FLAVOURS[flavour], ...(flavour === "vllm" && { max_model_len: context }) };
  const needsKey = flavour === "openai" || flavour === "deepseek";
  const failures = [];
  const closing = new AbortController();

  async function chat(body) {
    standIn.requests.push(body);
    const failure = failures.find(({ times }) => times > 0);
    if (failure) {
      failure.times--;
      return [failure.status, failure.body, failure.headers];
    }
    const sees = body.model === VISION_MODEL;
    if (!sees && flavour !== "llama.cpp" && ![body.model, `${body.model}:latest`].includes(model.id)) {
      return [404, refusal(`The model \`${body.model}\` does not exist`, "model_not_found")];
    }
    const parts = body.messages.flatMap(({ content }) => (Array.isArray(content) ? content : [{ text: content }]));
    const images = parts.flatMap(({ image_url }) =>
      image_url ? [Buffer.from(image_url.url.split(",")[1], "base64")] : [],
    );
    if (images.length > 0 && !sees) return [400, refusal("image_url is only supported by certain models.")];
    let prompt = parts.flatMap(({ text }) => text ?? []).join("\n");
    const fault = brokenRule(flavour, body, prompt);
    if (fault) return [400, refusal(fault)];
    const limit = body.max_tokens ?? (flavour === "ollama" ? undefined : body.max_completion_tokens);
    const needed = countTokens(prompt) + (flavour === "llama.cpp" || flavour === "ollama" ? 0 : (limit ?? 0));
    if (needed > context) {
      if (flavour !== "ollama") return [400, overflow(flavour, needed, context)];
      prompt = prompt.slice(-Math.floor((prompt.length * context) / needed));
    }
    const named = body.response_format?.json_schema;
    const prompted = prompt.match(/fit the schema "(.+?)":\n(.+)/);
    const purpose = named?.name ?? prompted?.[1];
    const schema = named?.schema ?? (prompted ? JSON.parse(prompted[2]) : undefined);
    const call = { purpose, prompt, images, messages: body.messages, schema, body, start: Date.now(), end: undefined };
    standIn.calls.push(call);
    const [answer] = await Promise.all([
      standIn.reply({ purpose, messages: body.messages, prompt, schema, images }),
      sleep(standIn.latencyMs, undefined, { signal: closing.signal }),
    ]);
    call.end = Date.now();
    const { finish_reason = "stop", ...message } = answer?.raw ?? { content: JSON.stringify(answer) };
    const choice = {
      index: 0,
      finish_reason,
      message: { role: "assistant", content: null, refusal: null, ...message },
    };
    const usage = { prompt_tokens: countTokens(prompt), completion_tokens: countTokens(message.content ?? "") };
    return [200, { id: "chatcmpl-1", object: "chat.completion", model: model.id, choices: [choice], usage }];
  }

  async function route(request) {
    const given = request.headers.authorization?.replace("Bearer ", "");
    if (needsKey && given !== KEY) return [401, refusal(`Incorrect API key provided: ${given}`, "invalid_api_key")];
    const path = request.url;
    if (path === "/v1/chat/completions") return chat(await json(request));
    if (path === "/v1/models") {
      const embedder = flavour === "llama.cpp" ? [] : [{ id: "text-embedding-small", owned_by: model.owned_by }];
      return [200, { object: "list", data: [...embedder, model] }];
    }
    if (flavour === "llama.cpp" && path === "/props") return [200, { default_generation_settings: { n_ctx: context } }];
    if (flavour === "ollama" && path === "/api/ps") return [200, { models: [] }];
    if (flavour === "ollama" && path === "/api/show") {
      return [200, contextTokens ? { parameters: `num_ctx    ${contextTokens}` } : {}];
    }
    return [404, refusal("Not found")];
  }

  const server = createServer(async (request, response) => {
    const [status, body, headers] = await route(request).catch((error) => [400, refusal(`Script failed: ${error}`)]);
    const isText = typeof body === "string";
    response.writeHead(status, { "content-type": isText ? "text/html" : "application/json", ...headers });
    response.end(isText ? body : JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}/v1`;
  const statesContext = ["ollama", "llama.cpp", "vllm"].includes(flavour);

  const standIn = {
    url,
    server,
    env: {
      OPENAI_BASE_URL: url,
      CARREL_RETRY_MS: "5",
      ...(needsKey && { OPENAI_API_KEY: KEY }),
      ...(!statesContext && { CARREL_CONTEXT_TOKENS: String(context) }),
    },
    reply,
    latencyMs,
    calls: [],
    requests: [],
    /** Fails the next `times` chat requests, or all of them until `recover()`. */
    fail(status, times = Infinity, body = { error: { message: "The server had an error" } }, headers = {}) {
      failures.push({ status, times, body, headers });
    },
    recover() {
      failures.length = 0;
    },
    async close() {
      closing.abort();
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
  return standIn;
}

function overflow(flavour, needed, context) {
  if (flavour === "llama.cpp") {
    const message = `request (${needed} tokens) exceeds the available context size (${context} tokens), try increasing it`;
    return { error: { code: 400, message, type: "exceed_context_size_error", n_ctx: context } };
  }
  const message = `This model's maximum context length is ${context} tokens. However, you requested ${needed} tokens.`;
  return refusal(message, "context_length_exceeded");
}

function brokenRule(flavour, body, prompt) {
  const format = body.response_format;
  if (flavour === "plain" && format) return "Unknown parameter: response_format";
  if (flavour === "deepseek" && format?.type === "json_schema") return "This response_format type is unavailable now";
  if (format?.type === "json_object" && !/json/i.test(prompt)) return "Prompt must contain the word 'json'";
  if (flavour !== "openai") return undefined;
  if ("max_tokens" in body) return "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.";
  if ((body.temperature ?? 1) !== 1) return "Unsupported value: 'temperature' supports only the default (1).";
  if (format?.type !== "json_schema") return undefined;
  const { name, schema } = format.json_schema;
  if (!/^[\w-]{1,64}$/.test(name)) return "Invalid 'response_format.json_schema.name'";
  const fault = schema.type === "object" ? strictFault(schema, 1) : "the root must be an object";
  return fault && `Invalid schema for response_format '${name}': ${fault}`;
}

function strictFault(schema, depth) {
  if (depth > 10) return "too many levels";
  const banned = ["allOf", "oneOf", "not", "if", "uniqueItems", "prefixItems"].find((keyword) => keyword in schema);
  if (banned) return `'${banned}' is not permitted`;
  const properties = schema.properties ?? {};
  if (schema.type === "object" && schema.additionalProperties !== false) return "'additionalProperties' must be false";
  const optional = Object.keys(properties).find((name) => !schema.required?.includes(name));
  if (optional) return `'required' is missing '${optional}'`;
  const children = [...Object.values(properties), schema.items ?? [], schema.anyOf ?? []].flat();
  return children.map((child) => strictFault(child, depth + (schema.properties ? 1 : 0))).find(Boolean);
}
