import type { Turn } from "../../chat/turn.ts";
import { dot } from "../../models/encoders/vectors.ts";
import { doWithout } from "../../retrieval/search.ts";
import type { Listing } from "../../sources/listing.ts";
import { CLOSE_COSINE, inOrder } from "./fit.ts";
import type { Found } from "./found.ts";

const MOST_COMPARED = 40;
const ABSTRACT_CHARACTERS = 200;

/** How near each paper's title and opening are to the topic. Only a local embedder is asked, as one may be private. */
export async function cosines({ services, signal }: Turn, topic: string, papers: Listing[]): Promise<number[]> {
  const embedder = papers.length > 0 ? await services.encoders.embedder({ background: false }) : undefined;
  if (!embedder || embedder.remote) return [];
  const texts = papers.map(({ title, abstract = "" }) => `${title}. ${abstract.slice(0, ABSTRACT_CHARACTERS)}`);
  const [query] = (await embedder.embed([topic], "query", { signal }).catch(doWithout)) ?? [];
  const vectors = query && (await embedder.embed(texts, "passage", { signal }).catch(doWithout));
  return query && vectors ? vectors.map((vector) => dot(query, vector)) : [];
}

/** For a topic whose words were not all translated: the multilingual embedder orders the first results. */
export async function nearestInMeaning(turn: Turn, topic: string, papers: Found[]): Promise<Found[]> {
  const near = await cosines(turn, topic, papers.slice(0, MOST_COMPARED));
  const ordered = papers
    .map((paper, at) => ({ paper, cosine: near[at] ?? -1 }))
    .sort((a, b) => b.cosine - a.cosine)
    .map(({ paper, cosine }) => ({ ...paper, close: paper.close || cosine >= CLOSE_COSINE }));
  return inOrder(ordered, undefined);
}
