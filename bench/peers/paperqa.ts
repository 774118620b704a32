/** What one answer costs in Carrel and in PaperQA2, counted at one scripted model server. */
import { execFileSync, spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { BACKGROUND } from "../../src/storage/queue.ts";
import { startEmbeddingServer } from "../../test/support/embedding-server.ts";
import { countTokens, VISION_MODEL } from "../../test/support/model-server.ts";
import { honestReply } from "../../test/support/scripted-model.ts";
import { startBenchCarrel } from "../support/carrel.ts";

const PAPERQA_VERSION = "2026.8.12";
/** So large that neither side has to cut its prompts. */
const CONTEXT_TOKENS = 128_000;
/** The length that PaperQA2 asks of a summary. */
const SUMMARY_WORDS = 100;

const QUESTIONS = {
  "osdi-2004-mapreduce": [
    "How does MapReduce handle a worker failure?",
    "How much longer does the sort take when backup tasks are disabled?",
    "How many machines were in the cluster that ran the grep and sort programs?",
  ],
  "acl-2014-dinu": [
    "Which languages are used to translate adjective-noun phrases?",
    "How are the decomposition functions for phrase generation trained?",
    "How many dimensions do the cbow vectors have?",
  ],
  "acl-2020-s2orc": [
    "How many open access papers in S2ORC have full text?",
    "How are bibliography entries linked to paper clusters?",
    "Which tools extract metadata from PDFs?",
  ],
  "stanford-1998-pagerank": [
    "How many iterations does PageRank need to converge?",
    "What is done about dangling links?",
    "What is a rank sink?",
  ],
};

function install(cacheFolder) {
  const folder = join(cacheFolder, "bench", "paper-qa");
  const onWindows = process.platform === "win32";
  const python = onWindows ? join(folder, "Scripts", "python.exe") : join(folder, "bin", "python");
  if (!existsSync(python)) execFileSync(onWindows ? "python" : "python3", ["-m", "venv", folder]);
  // By default it reads a PDF's pictures too, which needs Pillow.
  const packages = [`paper-qa==${PAPERQA_VERSION}`, "pillow"];
  execFileSync(python, ["-m", "pip", "install", "--quiet", ...packages], { stdio: "pipe" });
  return python;
}

/** Carrel names what each call is for. PaperQA2 asks for a summary of an excerpt, or else for prose. */
function reply(call) {
  if (call.purpose) return honestReply(call);
  const excerpt = call.prompt.slice(call.prompt.indexOf("Excerpt from"));
  const summary = excerpt.split(/\s+/).slice(0, SUMMARY_WORDS).join(" ");
  if (call.prompt.includes("relevance_score")) return { summary, relevance_score: 5 };
  return { raw: { content: `The papers answer this (${/pqac-\w+/.exec(call.prompt)}).` } };
}

async function meanCost(model, questions, ask) {
  const costs = [];
  for (const question of questions) {
    const before = model.calls.length;
    await ask(question);
    const calls = model.calls.slice(before);
    if (calls.length === 0) throw new Error(`No model was asked, so this would count as free: ${question}`);
    costs.push({ calls: calls.length, tokens: calls.reduce((sum, { prompt }) => sum + countTokens(prompt), 0) });
  }
  const mean = (name) => costs.reduce((sum, cost) => sum + cost[name], 0) / costs.length;
  const mostPromptTokens = Math.max(...costs.map(({ tokens }) => tokens));
  return { calls: Number(mean("calls").toFixed(2)), promptTokens: Math.round(mean("tokens")), mostPromptTokens };
}

async function costInCarrel({ chat, model, services }, papers, questions) {
  const [user] = chat.users;
  const say = (message) => chat.say({ user, channel: chat.direct(user), ...message }).then(() => services.queue.idle());
  for (const [name, path] of Object.entries(papers))
    await say({ files: [{ name: `${name}.pdf`, bytes: readFileSync(path) }] });
  await services.queue.idle([BACKGROUND]);
  // With no paper in focus, each question is put to the whole library, as it is in PaperQA2.
  return meanCost(model, questions, (text) => say({ text: "clear" }).then(() => say({ text })));
}

async function costInPaperQa(python, model, embeddings, papers, questions) {
  const task = { papers, model: VISION_MODEL, embeddingsUrl: embeddings.env.CARREL_EMBEDDING_BASE_URL };
  const child = spawn(python, [join(import.meta.dirname, "paperqa-run.py"), JSON.stringify(task)], {
    stdio: ["pipe", "pipe", "inherit"],
    env: {
      ...process.env,
      OPENAI_API_KEY: "none",
      OPENAI_BASE_URL: model.url,
      OPENAI_API_BASE: model.url,
      LITELLM_LOCAL_MODEL_COST_MAP: "True",
    },
  });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  async function nextResult() {
    const { done, value } = await lines.next();
    if (done) throw new Error("PaperQA2 stopped early");
    return value.startsWith("{") ? JSON.parse(value) : nextResult();
  }
  try {
    await nextResult();
    return await meanCost(model, questions, (question) => {
      child.stdin.write(`${question}\n`);
      return nextResult();
    });
  } finally {
    child.kill();
  }
}

export async function compareWithPaperQa(data, cacheFolder) {
  const papers = Object.fromEntries(Object.keys(QUESTIONS).map((name) => [name, join(data, "papers", `${name}.pdf`)]));
  const missing = Object.values(papers).find((path) => !existsSync(path));
  if (missing) return { skipped: `The questions are about ${missing}, which is not there.` };
  const questions = Object.values(QUESTIONS).flat();
  const python = install(cacheFolder);
  const embeddings = await startEmbeddingServer();
  const running = await startBenchCarrel({ reply, flavour: "vllm", contextTokens: CONTEXT_TOKENS }, embeddings.env);
  try {
    const paperQa = await costInPaperQa(python, running.model, embeddings, papers, questions);
    const carrel = await costInCarrel(running, papers, questions);
    const share = (name) => Number((carrel[name] / paperQa[name]).toFixed(2));
    return {
      version: PAPERQA_VERSION,
      model: "scripted",
      papers: Object.keys(papers).length,
      questions: questions.length,
      carrel,
      paperQa,
      shareOfCalls: share("calls"),
      shareOfPromptTokens: share("promptTokens"),
    };
  } finally {
    await running.stop();
    await embeddings.close();
  }
}
