import type { Turn } from "../../chat/turn.ts";
import type { Source } from "../../citations/citation.ts";
import { filesToRead, openSources, type Shelved } from "../../library/shelf.ts";
import { runStep } from "../../monitoring/steps.ts";
import { storedVectors } from "../../retrieval/index/library-search.ts";
import { rankPassages } from "../../retrieval/search.ts";
import type { Ranker } from "../ask/choose-passages.ts";

/** How many passages of each paper the reranker reads, when several are searched one by one. */
const RERANKED_IN_EACH = 8;

const opened = new WeakMap<Turn, Map<string, Promise<Source[]>>>();

/** Each paper is opened once in a request. */
export async function openPapers(turn: Turn, papers: Shelved[]): Promise<Source[]> {
  const known = opened.get(turn) ?? new Map<string, Promise<Source[]>>();
  opened.set(turn, known);
  const sources = papers.map((shelved) => {
    const files = filesToRead(shelved);
    const key = files.map(({ fileId }) => fileId).join();
    const own = known.get(key) ?? openSources(turn.services, shelved, files, turn.signal);
    known.set(key, own);
    return own;
  });
  return (await Promise.all(sources)).flat();
}

/** Hybrid search within papers that are open, with whatever vectors have been made for them. */
export function rankerFor({ services, signal }: Turn, inEach: boolean): Ranker {
  return async (passages, search) => {
    const sources = [...new Set(passages.map(({ source }) => source))];
    const stored = await Promise.all(sources.map((source) => storedVectors(services, source)));
    const vectors = new Map(stored.flatMap((own) => [...own]));
    const candidates = passages.map((passage) => ({ passage, vector: vectors.get(passage) }));
    const options = { signal, ...(inEach && { rerank: RERANKED_IN_EACH }) };
    return (
      await runStep("retrieve", { route: "open papers" }, () =>
        rankPassages(services.encoders, candidates, search, options),
      )
    ).map(({ passage }) => passage);
  };
}
