import { existsSync, readFileSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pino } from "pino";
import { createModels } from "../src/models/models.ts";
import { loadSettings } from "../src/settings/settings.ts";
import { openDatabase } from "../src/storage/database.ts";
import { DONE, isRepeat, MOST_STEPS, planStep } from "../src/workflows/agent/planner.ts";
import { triage } from "../src/workflows/agent/rules.ts";
import { tools } from "../src/workflows/agent/tools.ts";

const FILE = "agent-requests.jsonl";
/** A plain question is answered by the same code as this tool's. */
const QUESTION = ["search_library"];
const LISTED = "1. A First Example Paper · 2026\n2. A Second Example Paper · 2026";
/** Only the choice of tools is measured, so none is run: each call gets a fixed result. */
const RESULTS = {
  search_arxiv: `On arXiv:\n${LISTED}`,
  recent_papers: `In the library:\n${LISTED}`,
  query_library: `In the library:\n${LISTED}`,
  show_outline: "1 Introduction, 2 Method, 3 Experiments, 4 Conclusion",
  read_paper: "The paper has been read, and its note has been shown.",
  save_note: "The person has been asked to confirm. Nothing more is needed for this.",
};

function routed({ request, paperInFocus }, hasModel) {
  const found = triage(tools, { message: request, hasFocus: paperInFocus, hasModel });
  if (found.by === "model") return undefined;
  return found.by === "rules" ? found.calls.map(({ tool }) => tool) : QUESTION;
}

async function planned(env, { request, paperInFocus }) {
  const steps = [];
  while (steps.length < MOST_STEPS) {
    const step = await planStep(env, { tools, message: request, hasFocus: paperInFocus, steps });
    if (!step || step.call.tool === DONE || isRepeat(steps, step)) break;
    const { tool, args } = step.call;
    const parsed = tools.find(({ name }) => name === tool)?.schema.safeParse(args);
    const observation = parsed?.success
      ? { text: RESULTS[tool] ?? "The answer has been shown." }
      : { text: `Bad arguments: ${parsed?.error.message ?? "no such tool"}`, failure: { code: "bad_arguments" } };
    steps.push({ ...step, observation });
  }
  return steps.filter(({ observation }) => !observation.failure).map(({ call }) => call.tool);
}

/** A request counts when exactly the expected tools are called, in order. */
function score(name, cases, chosen) {
  const right = cases.filter((one, at) => {
    const isRight = chosen[at].join() === one.tools.join();
    if (!isRight) console.error(`${name}: ${one.request}\n  expected ${one.tools}; got ${chosen[at]}`);
    return isRight;
  });
  const share = (keep) => Number((right.filter(keep).length / cases.filter(keep).length).toFixed(3));
  const isChinese = ({ request }) => /\p{Script=Han}/u.test(request);
  return { accuracy: share(() => true), english: share((one) => !isChinese(one)), chinese: share(isChinese) };
}

async function withModel(cases) {
  const folder = await mkdtemp(join(tmpdir(), "carrel-bench-"));
  const settings = loadSettings({
    ...process.env,
    MONGODB_URI: undefined,
    CARREL_DATA_DIR: folder,
    CARREL_DAILY_TOKENS: "1000000000",
  });
  const { db, close } = await openDatabase(settings, console.error);
  try {
    const log = pino({ level: "silent" });
    const model = createModels({ settings, db, log }).cheapFor({ personId: "bench" });
    const env = { db, log, model, contextTokens: await model.contextTokens() };
    const chosen = [];
    for (const [at, one] of cases.entries()) {
      chosen.push(await planned({ ...env, requestId: `request ${at}` }, one));
      console.error(`${at + 1} of ${cases.length}`);
    }
    const asInChat = cases.map((one, at) => routed(one, true) ?? (chosen[at].length > 0 ? chosen[at] : QUESTION));
    return {
      model: { name: model.name, ...score("model", cases, chosen) },
      together: score("together", cases, asInChat),
    };
  } finally {
    await close();
    await rm(folder, { recursive: true, force: true, maxRetries: 10 });
  }
}

export default async function run({ data }) {
  const path = existsSync(join(data, FILE)) ? join(data, FILE) : join(import.meta.dirname, "data", FILE);
  const cases = readFileSync(path, "utf8")
    .trim()
    .split(/\r?\n/)
    .map((line) => JSON.parse(line));
  const byRules = cases.map((one) => routed(one, false));
  const rules = score("rules", cases, byRules);
  const hasModel = process.env.OPENAI_API_KEY || process.env.OPENAI_BASE_URL;
  return { requests: cases.length, rules, ...(hasModel ? await withModel(cases) : { model: null }) };
}
