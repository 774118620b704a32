import { inspect } from "node:util";
import { pino } from "pino";
import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { createModels, forgetModelReplies } from "../../src/models/models.ts";
import { tallies } from "../../src/models/tallies.ts";
import { modelUsage } from "../../src/models/usage.ts";
import { loadSettings } from "../../src/settings/settings.ts";
import { testDatabase } from "../support/database.ts";
import { startModelServer } from "../support/model-server.ts";

const ANSWER = { answer: "yes" };
const call = (content = "Is it so?", requestId = "r1") => ({
  purpose: "answer",
  messages: [{ role: "user", content }],
  schema: z.object({ answer: z.string() }),
  maxOutputTokens: 100,
  requestId,
});

async function setUp(options = {}, env = {}) {
  const server = await startModelServer({ reply: () => ANSWER, ...options });
  onTestFinished(() => server.close());
  const { db } = await testDatabase();
  const logged = [];
  const log = pino({ level: "info" }, { write: (line) => logged.push(line) });
  const start = (more = {}) => createModels({ settings: loadSettings({ ...server.env, ...env, ...more }), db, log });
  const models = start();
  return { server, db, log, logged, start, models, writer: models.writer };
}

test("there is no writer without a setting, and only loopback is local", () => {
  const writer = (env) => createModels({ settings: loadSettings(env) }).writerFor({ personId: "u1" });
  expect(writer({})).toBeUndefined();
  expect(writer({ OPENAI_API_KEY: "key" })).toMatchObject({ provider: "OpenAI", remote: true });
  expect(writer({ OPENAI_BASE_URL: "http://[::1]:1/v1" }).remote).toBe(false);
  expect(writer({ OPENAI_BASE_URL: "http://localhost.example/v1" }).remote).toBe(true);
  expect(writer({ OPENAI_BASE_URL: "http://localhost/v1", CARREL_MODEL_REMOTE: "true" }).remote).toBe(true);
});

test.each([
  ["openai", "json_schema", 0],
  ["llama.cpp", "json_schema", 0],
  ["vllm", "json_schema", 0],
  ["ollama", "json_schema", 0],
  ["deepseek", "json_object", 1],
  ["plain", undefined, 2],
])("%s is asked in its own dialect, which is learnt once", async (flavour, format, refusals) => {
  const { server, writer } = await setUp({ flavour, contextTokens: 9000 });
  expect(await writer.ask(call())).toEqual(ANSWER);
  expect(await writer.ask(call("And now?"))).toEqual(ANSWER);
  expect(await writer.contextTokens()).toBe(9000);
  expect(server.requests).toHaveLength(2 + refusals);
  expect(server.calls[1].purpose).toBe("answer");
  expect(server.calls[1].body.response_format?.type).toBe(format);
  expect(server.calls[1].body).not.toHaveProperty("temperature");
});

test("calls in parallel fall back one step between them", async () => {
  const { server, writer } = await setUp({ flavour: "deepseek" });
  await Promise.all(["a", "b", "c"].map((text) => writer.ask(call(text))));
  expect(server.calls.map(({ body }) => body.response_format.type)).toEqual(Array(3).fill("json_object"));
});

test("an address without /v1 works, and a rejected parameter is changed", async () => {
  const { server, start } = await setUp({ flavour: "vllm" });
  server.fail(400, 1, { error: { message: "Unsupported parameter: 'max_tokens'" } });
  server.fail(400, 1, { error: { message: "Unsupported value: 'temperature'" } });
  await start({ OPENAI_BASE_URL: server.url.replace("/v1", "/"), CARREL_TEMPERATURE: "0" }).writer.ask(call());
  expect(server.requests[0]).toMatchObject({ max_tokens: 100, temperature: 0 });
  expect(Object.keys(server.calls[0].body)).toEqual(["model", "messages", "response_format", "max_completion_tokens"]);
});

test("Ollama is never sent what it would silently cut", async () => {
  const { server, writer } = await setUp({ flavour: "ollama" });
  expect(await writer.contextTokens()).toBe(4096);
  await expect(writer.ask(call("word ".repeat(5000)))).rejects.toMatchObject({ code: "model_context" });
  expect(server.requests).toEqual([]);
});

test("an overflow teaches the true context size", async () => {
  const { writer } = await setUp({ contextTokens: 2000 }, { CARREL_CONTEXT_TOKENS: "" });
  await expect(writer.ask(call("word ".repeat(5000)))).rejects.toMatchObject({ code: "model_context" });
  expect(await writer.contextTokens()).toBe(2000);
});

test("thinking and fences are set aside, and a thinker is given room", async () => {
  const { server, writer } = await setUp();
  const json = JSON.stringify(ANSWER);
  for (const content of [
    `<think>{"answer":"no"}</think>${json}`,
    `so {x}</think>\n${json}`,
    `Here:\n\`\`\`json\n${json}\n\`\`\``,
  ]) {
    server.reply = () => ({ raw: { content } });
    expect(await writer.ask(call(content))).toEqual(ANSWER);
  }
  expect(server.calls.map(({ body }) => body.max_completion_tokens)).toEqual([100, 8100, 8100]);
  server.reply = () => ({ answer: "the tag </think> ends it" });
  expect(await writer.ask(call())).toEqual(server.reply());
});

test.each([
  ["model_refused", { refusal: "No." }],
  ["model_refused", { content: "", finish_reason: "content_filter" }],
  ["model_cut_off", { content: '{"answer": "ye', finish_reason: "length" }],
  ["model_malformed", { content: '{"answer": "yes",}' }],
  ["model_malformed", { content: '{"answer": 1}' }],
])("%s is thrown with the raw text, paid for and not retried", async (code, raw) => {
  const { server, db, writer } = await setUp({ reply: () => ({ raw }) });
  const error = await writer.ask(call()).catch((thrown) => thrown);
  expect([error.code, error.raw, server.requests.length]).toEqual([code, raw.refusal ?? raw.content, 1]);
  expect(await modelUsage(db).countDocuments()).toBe(1);
});

test.each([
  [503, undefined, "model_unavailable", 3],
  [429, undefined, "model_unavailable", 3],
  [429, { error: { message: "No credit", code: "insufficient_quota" } }, "model_quota", 1],
  [404, undefined, "model_not_found", 1],
  [400, undefined, "model_rejected", 1],
  [200, "<html>Sign in</html>", "model_unavailable", 1],
])("HTTP %i with %j gives %s", async (status, body, code, requests) => {
  const { server, writer } = await setUp();
  server.fail(status, Infinity, body);
  await expect(writer.ask(call())).rejects.toMatchObject({ code, temporary: code === "model_unavailable" });
  expect(server.requests).toHaveLength(requests);
});

test("a short outage is ridden out; a long wait, a silence and a closed server are reported", async () => {
  const { server, writer, start } = await setUp();
  server.fail(500, 2);
  expect(await writer.ask(call())).toEqual(ANSWER);
  server.fail(429, 1, undefined, { "retry-after": "120" });
  await expect(writer.ask(call("b"))).rejects.toMatchObject({ temporary: true, retryAfterMs: 120_000 });
  server.latencyMs = 60_000;
  const sent = server.requests.length;
  await expect(start({ CARREL_MODEL_TIMEOUT_MS: "300" }).writer.ask(call("c"))).rejects.toThrow("took too long");
  expect(server.requests.length - sent).toBeLessThanOrEqual(1);
  await expect(writer.ask({ ...call("d"), signal: AbortSignal.timeout(50) })).rejects.toMatchObject({
    name: "TimeoutError",
  });
  await server.close();
  await expect(start().writer.contextTokens()).rejects.toThrow("ECONNREFUSED");
});

test("the cheap model, and one run's own choice, are asked by name and keep their replies apart", async () => {
  const { server, start } = await setUp({ flavour: "llama.cpp" });
  const models = start({ CARREL_MODEL: "strong", CARREL_CHEAP_MODEL: "cheap" });
  const payer = { personId: "u1" };
  await models.cheapFor(payer).ask(call());
  await models.cheapFor(payer, { name: "other", reasoningEffort: "high" }).ask(call());
  await models.writerFor(payer).ask(call());
  const asked = server.requests.map(({ model, reasoning_effort }) => [model, reasoning_effort]);
  expect(asked).toEqual([
    ["cheap", undefined],
    ["other", "high"],
    ["strong", undefined],
  ]);
});

test("keys and prompts reach neither errors nor the log", async () => {
  const { server, writer, start, logged } = await setUp();
  await writer.ask(call("private words"));
  server.fail(400, 1, { error: { message: `Bad header ${server.env.OPENAI_API_KEY}` } });
  const echoed = await writer.ask(call()).catch((error) => error);
  const wrong = await start({ OPENAI_API_KEY: "sk-wrong" })
    .writer.ask(call())
    .catch((error) => error);
  expect([echoed.code, wrong.code, logged.length]).toEqual(["model_rejected", "model_auth", 3]);
  expect(inspect([echoed, wrong, logged], { depth: 9 })).not.toMatch(/sk-|private words/);
});

test("at debug level, the prompts of a share of the requests are logged", async () => {
  const { log, logged, start } = await setUp();
  log.level = "debug";
  for (const share of ["0", "1"]) await start({ CARREL_LOG_SAMPLE: share }).writer.ask(call(`words at ${share}`));
  expect(logged.join().match(/words at \d/g)).toEqual(["words at 1"]);
});

test("a finished call is not repeated within its request, even after a restart, until it is forgotten", async () => {
  const { server, db, writer, start } = await setUp();
  await writer.ask(call());
  expect(await start().writer.ask(call())).toEqual(ANSWER);
  expect(server.calls).toHaveLength(1);
  await writer.ask(call(undefined, "r2"));
  await forgetModelReplies(db, ["r1"]);
  await Promise.all([writer.ask(call()), writer.ask(call(undefined, "r2"))]);
  expect(server.calls).toHaveLength(3);
});

test("a person's budget is checked before spending, and is theirs alone, for that day", async () => {
  const { server, db, models } = await setUp(
    { reply: () => ({ answer: "x".repeat(400) }) },
    { CARREL_DAILY_TOKENS: "250", CARREL_PRICES: "other=1, gpt-4o-mini = 0 / 2" },
  );
  const writer = models.writerFor({ personId: "u1", channel: "c1" });
  await writer.ask(call());
  expect(await modelUsage(db).findOne()).toMatchObject({
    personId: "u1",
    channel: "c1",
    requestId: "r1",
    purpose: "answer",
    model: "gpt-4o-mini",
    outputTokens: 104,
    cost: 0.000208,
  });
  await expect(writer.ask(call("More?"))).rejects.toMatchObject({
    code: "budget_exceeded",
    message: expect.stringContaining("00:00 UTC"),
  });
  expect(server.calls).toHaveLength(1);
  await models.writerFor({ personId: "u2" }).ask(call("Mine?"));
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 86_400_000 });
  onTestFinished(() => void vi.useRealTimers());
  await writer.ask(call("More?"));
  expect(server.calls).toHaveLength(3);
});

test.each([
  ["CARREL_DAILY_TOKENS", 600, "budget_exceeded", () => ({ personId: "u" })],
  ["CARREL_DAILY_COST", 0.6, "budget_exceeded", () => ({ personId: "u" })],
  ["CARREL_CHANNEL_DAILY_TOKENS", 600, "budget_exceeded", (n) => ({ personId: `u${n}`, channel: "c" })],
  ["CARREL_CHANNEL_DAILY_COST", 0.6, "budget_exceeded", (n) => ({ personId: `u${n}`, channel: "c" })],
  ["CARREL_MONTHLY_TOKENS", 600, "budget_monthly_cap", (n) => ({ personId: `u${n}`, channel: `c${n}` })],
  ["CARREL_MONTHLY_COST", 0.6, "budget_monthly_cap", (n) => ({ personId: `u${n}`, channel: `c${n}` })],
])("two processes' calls in parallel use %s up, and never pass it", async (setting, limit, code, payer) => {
  const env = { [setting]: String(limit), CARREL_PRICES: "gpt-4o-mini=1000", CARREL_LEASE_MS: "600000" };
  const { db, models, start } = await setUp({ reply: () => ({ answer: "x".repeat(360) }), latencyMs: 20 }, env);
  const processes = [models, start()];
  const asked = Array.from({ length: 12 }, (_, n) =>
    processes[n % 2].writerFor(payer(n)).ask(call(`Q${n % 10}`, `r${n}`)),
  );
  const refusals = (await Promise.allSettled(asked)).flatMap(({ reason }) => reason?.code ?? []);
  const spent = (await modelUsage(db).find().toArray()).map((row) => row.inputTokens + row.outputTokens);
  // Each call spends 95 tokens and reserves about 190, so only three fit at once, and the others wait for them.
  expect([spent, refusals]).toEqual([Array(5).fill(95), Array(7).fill(code)]);
  expect(await tallies(db).countDocuments({ "holds.0": { $exists: true } })).toBe(0);
});

test("a failed call and a dead process's reserve cost nothing, a cancelled call costs its prompt", async () => {
  const leaving = new AbortController();
  const reply = ({ prompt }) => {
    if (prompt.includes("Leave")) leaving.abort();
    return ANSWER;
  };
  const { server, db, writer } = await setUp({ reply }, { CARREL_MONTHLY_TOKENS: "250" });
  server.fail(401, 1);
  await expect(writer.ask(call())).rejects.toMatchObject({ code: "model_auth" });
  await tallies(db).updateMany({}, { $push: { holds: { id: "dead", tokens: 250, cost: 0, until: new Date(0) } } });
  await writer.ask(call());
  await expect(writer.ask({ ...call("Leave"), signal: leaving.signal })).rejects.toThrow();
  expect(await modelUsage(db).find().toArray()).toMatchObject([
    { estimated: false },
    { estimated: true, outputTokens: 0 },
  ]);
  expect(await tallies(db).countDocuments({ "holds.0": { $exists: true } })).toBe(0);
});

test("under a cap in money, a model without a price is not called", async () => {
  const { server, writer } = await setUp({}, { CARREL_MONTHLY_COST: "10", CARREL_PRICES: "gpt-4o=1/2" });
  await expect(writer.ask(call())).rejects.toThrow(/gpt-4o-mini has no price.*CARREL_MONTHLY_COST.*CARREL_PRICES/);
  expect(server.calls).toEqual([]);
  for (const bad of [
    { CARREL_PRICES: "gpt-4o=$1" },
    { CARREL_DAILY_COST: "$1" },
    { CARREL_RESTRICTED_COMMANDS: "survy" },
  ])
    expect(() => loadSettings(bad)).toThrow(Object.keys(bad)[0]);
});

test("a question goes ahead of the calls that someone else has waiting", async () => {
  const first = Promise.withResolvers();
  const reply = () => first.promise.then(() => ANSWER);
  const { server, models, db } = await setUp({ reply }, { CARREL_MODEL_CALLS_AT_ONCE: "1" });
  const ask = (personId, text) => models.writerFor({ personId }).ask(call(text));
  const finds = vi.spyOn(Object.getPrototypeOf(db.collection("any")), "findOne");
  onTestFinished(() => finds.mockRestore());
  const bulk = Array.from({ length: 8 }, (_, at) => ask("bulk", `paper ${at}`));
  await expect.poll(() => server.calls.length).toBe(1);
  const before = finds.mock.calls.length;
  const question = ask("other", "question");
  // A call joins the line once it has looked for a saved reply.
  await expect.poll(() => finds.mock.calls.length).toBeGreaterThan(before);
  await Promise.all(finds.mock.results.map(({ value }) => value));
  first.resolve();
  await Promise.all([...bulk, question]);
  expect(server.calls.findIndex(({ prompt }) => prompt.includes("question"))).toBeLessThanOrEqual(2);
});

test("no more calls run at once than the setting allows", async () => {
  const { server, writer } = await setUp({ latencyMs: 30 }, { CARREL_MODEL_CALLS_AT_ONCE: "1" });
  await Promise.all(["a", "b"].map((text) => writer.ask(call(text))));
  expect(server.calls[1].start).toBeGreaterThanOrEqual(server.calls[0].end);
});
