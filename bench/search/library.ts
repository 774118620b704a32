import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Binary, ObjectId } from "mongodb";
import { PARSER_VERSION } from "../../src/documents/version.ts";
import { estimateTokens } from "../../src/models/tokens.ts";
import { Codes } from "../../src/retrieval/index/codes.ts";
import { postingsOf } from "../../src/retrieval/index/index-words.ts";
import { Postings } from "../../src/retrieval/index/postings.ts";
import { binaryOf, embedderKey, INDEX_VERSION, passageKey, vectorId } from "../../src/retrieval/index/rows.ts";
import { sentencesOf } from "../../src/retrieval/sentences.ts";
import { termsOf } from "../../src/retrieval/terms.ts";
import { insertOnce } from "../../src/storage/collections.ts";
import { packJson } from "../../src/storage/compression.ts";
import { sha256 } from "../../src/storage/keys.ts";

const PASSAGES_A_PAPER = 55;
export const SCOPE = { personId: "bench", library: "person:bench", home: "person:bench", owners: ["person:bench"] };
const HEADINGS = ["1 Introduction", "2 Related work", "3 Method", "4 Experiments", "5 Discussion"];
const TOKENS_A_PASSAGE = 130;
const PAPERS_A_WRITE = 100;

function seeded(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1) | 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

/** Real arXiv titles and abstracts, so that words are as common and as rare as they are in papers. */
export function readListings(data) {
  const folder = join(data, "listings");
  return readdirSync(folder)
    .filter((name) => name.endsWith(".jsonl"))
    .flatMap((name) => readFileSync(join(folder, name), "utf8").trim().split("\n"))
    .map((line) => JSON.parse(line));
}

function sentencePool(listings) {
  return listings
    .flatMap(({ abstract }) => sentencesOf(abstract).map(({ start, end }) => abstract.slice(start, end)))
    .map((text) => ({ text, tokens: estimateTokens(text), terms: termsOf(text) }))
    .filter(({ tokens }) => tokens < 100);
}

/** A paper of random sentences. Its terms are put together from theirs, which saves most of the time of loading. */
function makePaper(title, pool, random) {
  const indexed = [];
  const sections = HEADINGS.map((heading, part) => {
    const paragraphs = Array.from({ length: PASSAGES_A_PAPER / HEADINGS.length }, (_, at) => {
      const drawn = [];
      for (let tokens = 0; tokens < TOKENS_A_PASSAGE; tokens += drawn.at(-1).tokens)
        drawn.push(pool[Math.floor(random() * pool.length)]);
      const text = drawn.map((sentence) => sentence.text).join(" ");
      const terms = termsOf(heading).concat(...drawn.map((one) => one.terms), part + at === 0 ? termsOf(title) : []);
      indexed.push({ key: passageKey({ section: heading, text }), terms });
      const page = part * 2 + 1;
      return { text, page, breaks: [], boxes: [{ page, x: 54, y: 60 * at, width: 240, height: 55 }] };
    });
    return { heading, level: 1, page: part * 2 + 1, paragraphs };
  });
  const pages = Array.from({ length: 10 }, (_, at) => ({ number: at + 1, source: "text", width: 612, height: 792 }));
  const rest = { captions: [], tables: [], footnotes: [], references: [], furniture: [] };
  const document = { parserVersion: PARSER_VERSION, title, authors: [], abstract: "", pages, sections, ...rest };
  return { document, postings: Postings.of(indexed) };
}

/** Like a real model's, they all lean one way, and those of one paper lie closer still. */
function makeVectors(keys, dimensions, random) {
  const draw = (from) => Float32Array.from({ length: dimensions }, () => from() + from() - 1);
  const [shared, topic] = [draw(seeded(-7)), draw(random)];
  return new Map(
    [...keys].map((key) => {
      const vector = new Float32Array(dimensions);
      let squares = 0;
      for (let at = 0; at < dimensions; at++) {
        vector[at] = 2 * shared[at] + topic[at] + 1.4 * (random() - 0.5);
        squares += vector[at] ** 2;
      }
      for (let at = 0; at < dimensions; at++) vector[at] /= Math.sqrt(squares);
      return [key, vector];
    }),
  );
}

async function rowsOf(number, { listings, pool, embedder, dimensions }) {
  const fileId = sha256(`paper ${number}`);
  const paperId = fileId.slice(0, 12);
  const random = seeded(number);
  const { title, abstract } = listings[number % listings.length];
  const { document, postings } = makePaper(title, pool, random);
  if (number % 500 === 0 && !Buffer.from(postings.buffer).equals(Buffer.from(postingsOf(fileId, document).buffer)))
    throw new Error("The benchmark's index differs from the one that Carrel makes");
  const vectors = makeVectors(postings.keys, dimensions, random);
  const parse = await packJson(document);
  const blobId = new ObjectId(fileId.slice(0, 24));
  const at = new Date(Date.UTC(2026, 0, 1) + number * 60_000);
  const row = { _id: fileId, stamp: paperId, changedAt: at, passages: vectors.size };
  const versions = { indexVersion: INDEX_VERSION, parserVersion: PARSER_VERSION };
  const files = [{ fileId, role: "paper", addedBy: "bench", private: false }];
  return {
    files: { _id: fileId, kind: "pdf", bytes: 0, pages: 10, parserVersion: PARSER_VERSION, storedAt: at },
    "blobs.chunks": { _id: blobId, files_id: blobId, n: 0, data: parse },
    "blobs.files": {
      _id: blobId,
      filename: `parse/${fileId}`,
      length: parse.length,
      chunkSize: 261_120,
      uploadDate: at,
    },
    fileTerms: { ...row, ...versions, postings: binaryOf(postings.buffer), embeddedBy: embedder },
    fileVectors: { ...row, embedder, dimensions, codes: binaryOf(Codes.of(vectors).buffer) },
    passageVectors: [...vectors].map(([key, vector]) => {
      return { _id: vectorId(fileId, embedder, key), fileId, embedder, key, vector: Binary.fromFloat32Array(vector) };
    }),
    papers: { _id: paperId, keys: [paperId], title, abstract, authors: ["First Author"], catalogued: true },
    holdings: { owner: SCOPE.home, paperId, files, addedBy: "bench", addedAt: at, readAt: at },
  };
}

/** Fills the scope up to `count` papers, with the rows that reading and embedding would leave, written in bulk. */
export async function growLibrary(db, { listings, count, embedderId, dimensions }) {
  const recipe = { listings, pool: sentencePool(listings), embedder: embedderKey(embedderId), dimensions };
  const held = await db.collection("holdings").countDocuments();
  let writing;
  async function write(papers) {
    for (const name of Object.keys(papers[0])) {
      const rows = papers.flatMap((paper) => paper[name]);
      await insertOnce(db.collection(name).insertMany(rows, { ordered: false, writeConcern: { w: 1 } }));
    }
  }
  for (let first = held; first < count; first += PAPERS_A_WRITE) {
    const papers = [];
    for (let number = first; number < Math.min(count, first + PAPERS_A_WRITE); number++)
      papers.push(await rowsOf(number, recipe));
    await writing;
    writing = write(papers);
  }
  await writing;
}
