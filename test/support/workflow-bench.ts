import { pino } from "pino";
import { onTestFinished } from "vitest";
import { plainText } from "../../src/chat/cards.ts";
import { createParser } from "../../src/documents/parser.ts";
import { createModels } from "../../src/models/models.ts";
import { loadSettings } from "../../src/settings/settings.ts";
import { randomId } from "../../src/storage/keys.ts";
import { testDatabase } from "./database.ts";
import { startModelServer } from "./model-server.ts";

export async function parsedSource(pdf, fields = {}) {
  const parser = createParser(loadSettings({}));
  const document = await parser.parse(await pdf, { name: "paper.pdf" }).finally(() => parser.close());
  return { paperId: "paper", fileId: "file", title: document.title, role: "paper", document, ...fields };
}

/** A source with a page for each `[heading, ...paragraphs]`. */
export function writtenSource(sections, { title = "A Study", document = {}, ...fields } = {}) {
  return {
    paperId: "paper",
    fileId: "file",
    role: "paper",
    title,
    document: {
      parserVersion: 1,
      title,
      authors: [],
      abstract: "",
      pages: sections.map((_, index) => ({ number: index + 1, source: "text", width: 612, height: 792 })),
      sections: sections.map(([heading, ...texts], index) => ({
        heading,
        level: 1,
        page: index + 1,
        paragraphs: texts.map((text) => ({ text, page: index + 1, breaks: [], boxes: [] })),
      })),
      captions: [],
      tables: [],
      footnotes: [],
      references: [],
      furniture: [],
      ...document,
    },
    ...fields,
  };
}

/** A real database and, given `reply`, the real model client on a stand-in. `env()` begins a new request. */
export async function workflowBench(serverOptions = undefined, settings = {}) {
  const { db } = await testDatabase();
  const log = pino({ level: "silent" });
  const server = serverOptions && (await startModelServer(serverOptions));
  onTestFinished(() => server?.close());
  const model = createModels({ settings: loadSettings({ ...server?.env, ...settings }), db, log }).writer;
  return {
    db,
    server,
    env: (requestId = randomId()) => ({ db, log, model, requestId, signal: undefined }),
    purposes: () => server.calls.map(({ purpose }) => purpose),
  };
}

export function blockText(blocks) {
  const lines = (block) => block.items?.map(plainText) ?? block.text ?? block.tex ?? plainText(block.spans);
  return blocks.flatMap(lines).join("\n");
}

/** Everything that LangGraph has stored, as text. */
export async function checkpointText(db) {
  const collections = ["checkpoints", "checkpoint_writes"].map((name) => db.collection(name).find().toArray());
  const values = (await Promise.all(collections)).flat().flatMap(Object.values);
  return values
    .map((value) => (value?.buffer ? Buffer.from(value.buffer).toString() : JSON.stringify(value)))
    .join("\n");
}
