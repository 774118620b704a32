import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pino } from "pino";
import { createEncoders } from "../src/models/encoders/encoders.ts";
import { createModels } from "../src/models/models.ts";
import { pagesOf, passagesOf } from "../src/retrieval/passages.ts";
import { embeddingText, rankPassages } from "../src/retrieval/search.ts";
import { loadSettings } from "../src/settings/settings.ts";
import { openDatabase } from "../src/storage/database.ts";
import { randomId } from "../src/storage/keys.ts";
import { answerQuestion } from "../src/workflows/ask/answer.ts";
import { extractAnswer } from "../src/workflows/ask/extract-answer.ts";
import { readQuestion } from "../src/workflows/ask/question.ts";

const NO_HISTORY = { own: [], colleagues: [] };
const mean = (values) =>
  values.length === 0 ? null : Number((values.reduce((sum, value) => sum + value, 0) / values.length).toFixed(3));

/** The data has no pages, so each paragraph gets its own: a passage's pages then name the paragraphs in it. */
function sourceOf({ id, title, abstract, sections }) {
  let page = 0;
  const document = {
    abstract: abstract ?? "",
    pages: [],
    captions: [],
    tables: [],
    footnotes: [],
    references: [],
    sections: sections.map(({ heading, paragraphs }) => {
      const path = (heading ?? "").split(" ::: ");
      return {
        heading: path.at(-1),
        level: path.length,
        page: page + 1,
        paragraphs: paragraphs.map((text) => ({ text, page: ++page, breaks: [], boxes: [] })),
      };
    }),
  };
  return { paperId: id, fileId: id, role: "paper", title: title ?? "", document };
}

/** `ranked` holds every paragraph once, and `evidence` a list of paragraphs for each annotator. */
export function rankingScores(ranked, evidence) {
  const marked = evidence.map((one) => new Set(one));
  const top = new Set(ranked.slice(0, 5));
  const rank = 1 + ranked.findIndex((paragraph) => marked.some((one) => one.has(paragraph)));
  const recall = Math.max(...marked.map((one) => one.intersection(top).size / one.size));
  return { recall, hit: rank <= 5, reciprocal: 1 / rank };
}

/** QASPER's measure: shared words, without case, punctuation and articles. */
export function answerF1(answer, reference) {
  const words = (text) =>
    text
      .toLowerCase()
      .replace(/[!-/:-@[-`{-~]/g, "")
      .split(/\s+/)
      .filter((word) => word && !["a", "an", "the"].includes(word));
  const [given, wanted] = [words(answer), words(reference)];
  const size = given.length + wanted.length;
  const shared = given.filter((word) => wanted.includes(word) && wanted.splice(wanted.indexOf(word), 1));
  return shared.length === 0 ? 0 : (2 * shared.length) / size;
}

async function measurePaper(paper, encoders, answerByModel) {
  const source = sourceOf(paper);
  const passages = passagesOf(source);
  const embedder = await encoders.embedder();
  const made = (await embedder?.embed(passages.map(embeddingText), "passage", { background: true })) ?? [];
  const vectors = new Map(passages.map((passage, index) => [embeddingText(passage), made[index]]));
  async function rank(own, search) {
    const candidates = own.map((passage) => ({ passage, vector: vectors.get(embeddingText(passage)) }));
    return (await rankPassages(encoders, candidates, search)).map(({ passage }) => passage);
  }
  const { sections } = source.document;
  const everyParagraph = sections.flatMap(({ paragraphs }) => paragraphs.map(({ page }) => page));
  const ranking = { rank, reranker: await encoders.reranker() };

  const rows = [];
  for (const { question: text, status, answers, evidence } of paper.questions) {
    const ranked = [...new Set([...(await rank(passages, { text })).flatMap(pagesOf), ...everyParagraph])];
    const marked = evidence.map((one) => one.map(([section, at]) => sections[section].paragraphs[at].page));
    const claims = answerByModel
      ? await answerByModel(source, text, ranking)
      : await extractAnswer(passages, readQuestion(text, NO_HISTORY), ranking);
    const said = claims.map((claim) => claim.text).join(" ");
    const cited = claims.flatMap(({ citations }) => citations.map(({ page }) => page));
    rows.push({
      status,
      abstained: claims.length === 0,
      ...(marked.length > 0 && rankingScores(ranked, marked)),
      citesEvidence: cited.some((page) => marked.flat().includes(page)),
      f1: answers.length > 0 ? Math.max(...answers.map((reference) => answerF1(said, reference))) : undefined,
    });
  }
  return rows;
}

export async function measure(papers, encoders, answerByModel = undefined) {
  const rows = [];
  for (const [index, paper] of papers.entries()) {
    rows.push(...(await measurePaper(paper, encoders, answerByModel)));
    if (index % 10 === 9) console.error(`${index + 1} of ${papers.length} papers`);
  }
  const scored = rows.filter(({ recall }) => recall !== undefined);
  const [answerable, unanswerable] = ["answerable", "unanswerable"].map((one) =>
    rows.filter(({ status }) => status === one),
  );
  const of = (some, field) => mean(some.flatMap((row) => row[field] ?? []));
  return {
    recallAt5: of(scored, "recall"),
    mrr: of(scored, "reciprocal"),
    hitAt5: of(scored, "hit"),
    scored: scored.length,
    rightAbstention: of(unanswerable, "abstained"),
    unanswerable: unanswerable.length,
    wrongAbstention: of(answerable, "abstained"),
    answerable: answerable.length,
    citesEvidence: of(scored, "citesEvidence"),
    answerF1: answerByModel ? of(answerable, "f1") : null,
  };
}

/** Answers as `carrel ask` does, on a database that is thrown away afterwards. */
async function startAnswering(settings, log) {
  const folder = await mkdtemp(join(tmpdir(), "carrel-bench-"));
  const database = await openDatabase({ ...settings, MONGODB_URI: undefined, CARREL_DATA_DIR: folder }, console.error);
  const model = createModels({ settings, db: database.db, log }).writer;
  return {
    model,
    async answer(source, question, ranking) {
      const id = randomId();
      const place = { threadId: id, conversationId: id, personId: "bench" };
      const env = { db: database.db, log, model, requestId: id };
      return (await answerQuestion(env, { ...place, ...ranking, sources: [source], question, language: "en" })).claims;
    },
    async stop() {
      await database.close();
      await rm(folder, { recursive: true, force: true, maxRetries: 10 });
    },
  };
}

/** `--papers=N` takes the first N papers only. */
export default async function run({ data, args }) {
  const lines = (await readFile(join(data, "qa", "papers.jsonl"), "utf8")).split("\n").filter((line) => line.trim());
  const papers = lines.slice(0, Number(args.papers ?? Infinity)).map((line) => JSON.parse(line));
  const settings = loadSettings(process.env);
  const log = pino({ level: "silent" });
  const encoders = createEncoders({ settings, log, show: console.error });
  const hasModel = settings.OPENAI_API_KEY || settings.OPENAI_BASE_URL;
  const answering = hasModel ? await startAnswering(settings, log) : undefined;
  try {
    const figures = await measure(papers, encoders, answering?.answer);
    const embedder = (await encoders.embedder())?.id ?? null;
    return { ...figures, model: answering?.model.name ?? null, embedder, notice: encoders.notice()?.en ?? null };
  } finally {
    await Promise.all([encoders.close(), answering?.stop()]);
  }
}
