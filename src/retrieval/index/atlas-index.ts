import { setTimeout as sleep } from "node:timers/promises";
import { type Db, MongoServerError } from "mongodb";
import { z } from "zod";
import type { Services } from "../../services.ts";
import { fileVectors, passageVectors } from "./rows.ts";

/** SearchNotEnabled, then what older servers say of a search stage. */
const NO_SEARCH_CODES = [31082, 6047401, 40324, 115];
const NAME_PREFIX = "carrel_passages_";
const LONGEST_WAIT_MS = 300_000;

type Store = Pick<Services, "db" | "settings" | "log">;

/** Models of one length share an index; the filter on `embedder` keeps their vectors apart. */
export function vectorIndexFor(dimensions: number) {
  const fields = [
    { type: "vector", path: "vector", numDimensions: dimensions, similarity: "dotProduct", quantization: "scalar" },
    ...["fileId", "embedder", "seal"].map((path) => ({ type: "filter", path })),
  ];
  return { name: `${NAME_PREFIX}${dimensions}`, type: "vectorSearch", definition: { fields } };
}

/** A self-managed server may report neither a status nor whether the index can be queried. */
const listedIndex = z.object({ name: z.string(), status: z.string().optional(), queryable: z.boolean().optional() });
export type ListedIndex = z.infer<typeof listedIndex>;

/** Carrel's vector indexes, or nothing on a server without search. */
export async function listVectorIndexes(db: Db): Promise<ListedIndex[] | undefined> {
  try {
    const listed = listedIndex.array().parse(await passageVectors(db).listSearchIndexes().toArray());
    return listed.filter(({ name }) => name.startsWith(NAME_PREFIX));
  } catch (error) {
    if (error instanceof MongoServerError && NO_SEARCH_CODES.includes(Number(error.code))) return undefined;
    throw error;
  }
}

const capable = new WeakMap<Db, boolean>();

export async function usesAtlas({ db, settings, log }: Store): Promise<boolean> {
  if (settings.CARREL_VECTOR_SEARCH === "exact") return false;
  try {
    if (!capable.has(db)) capable.set(db, (await listVectorIndexes(db)) !== undefined);
  } catch (error) {
    if (!(error instanceof MongoServerError)) throw error;
    log.warn({ err: error, recovery: "exact search" }, "the server would not list its search indexes");
  }
  return capable.get(db) ?? false;
}

/** The length of the vectors made last, if there are any. */
export async function storedDimensions(db: Db, embedder?: string): Promise<number | undefined> {
  const filter = { dimensions: { $gt: 0 }, ...(embedder ? { embedder } : {}) };
  return (await fileVectors(db).findOne(filter, { sort: { changedAt: -1 }, projection: { dimensions: 1 } }))
    ?.dimensions;
}

/** Creates the index for this embedder's vectors if it is lacking, and then gives its name. */
export async function createVectorIndex(store: Store, embedder: string): Promise<string | undefined> {
  const { db, log } = store;
  const dimensions = (await usesAtlas(store)) && (await storedDimensions(db, embedder));
  if (!dimensions) return undefined;
  const index = vectorIndexFor(dimensions);
  try {
    const listed = (await listVectorIndexes(db)) ?? [];
    // A free cluster allows three indexes in all, so that of an earlier model must go.
    for (const { name } of listed) if (name !== index.name) await passageVectors(db).dropSearchIndex(name);
    if (listed.some(({ name }) => name === index.name)) return undefined;
    return await passageVectors(db).createSearchIndex(index);
  } catch (error) {
    if (!(error instanceof MongoServerError)) throw error;
    log.warn({ err: error, index, recovery: "exact search" }, "the vector index was not created; see carrel doctor");
    return undefined;
  }
}

export async function waitForVectorIndex({ db, settings, log }: Store, name: string, signal: AbortSignal) {
  const deadline = Date.now() + LONGEST_WAIT_MS;
  while (Date.now() < deadline) {
    const index = (await listVectorIndexes(db))?.find((listed) => listed.name === name);
    if (index?.status === "FAILED") break;
    if (index && index.queryable !== false) return log.info({ name }, "the vector index is built");
    await sleep(settings.CARREL_RETRY_MS, undefined, { signal });
  }
  log.warn({ name, recovery: "exact search" }, "the vector index is not ready; see carrel doctor");
}
