import type { Db } from "mongodb";
import type { Embedder } from "../../models/encoder.ts";
import { textToEmbed } from "../../ranking/features.ts";
import { type Point, Space } from "../../ranking/space.ts";
import { fingerprint } from "../../storage/keys.ts";
import { feeds, listings } from "../feeds.ts";
import type { DigestPaper } from "../subscriptions.ts";
import { paperVectors, type Store } from "./vectors.ts";

/** The papers and sentences of one selection, as the learner sees them. */
export interface Points {
  space: Space;
  ofPaper(paper: DigestPaper): Point;
  ofSentence(sentence: string): Point;
}

interface Placed {
  paper: DigestPaper;
  point: Point;
  /** The point with its vector, and whose that is. */
  embedded?: { by: string; point: Point };
}

/** One serves all of a process's subscriptions, until a feed lists more papers. */
interface Shared {
  space: Space;
  placed: Map<string, Placed>;
  /** Subscriptions share their candidates' objects, whose texts need then not be compared again. */
  byObject: WeakMap<DigestPaper, Placed>;
  /** Sentences are people's own words, so their vectors are never stored. */
  sentences: Map<string, Float32Array | undefined>;
}

const LATEST_LISTINGS = 4000;
const MOST_PLACED = 20_000;

const sharedOf = new WeakMap<Db, { key: string; shared: Promise<Shared | undefined> }>();

async function share(papers: DigestPaper[]): Promise<Shared> {
  const space = await Space.of(papers);
  const placed = new Map(
    papers.map((paper, at) => [paper.id, { paper, point: space.points[at] ?? space.place(paper) }]),
  );
  return { space, placed, byObject: new WeakMap(), sentences: new Map() };
}

async function shareListings(db: Db): Promise<Shared | undefined> {
  const latest = await listings(db).find().sort({ day: -1, _id: 1 }).limit(LATEST_LISTINGS).toArray();
  return latest.length > 0 ? share([...new Map(latest.map(({ paper }) => [paper.id, paper])).values()]) : undefined;
}

async function sharedFor(db: Db, candidates: DigestPaper[]): Promise<Shared> {
  const batches = feeds(db).find({}, { projection: { batch: 1 }, sort: { _id: 1 } });
  const key = fingerprint(await batches.toArray());
  const known = sharedOf.get(db);
  const current = known?.key === key ? known : { key, shared: shareListings(db) };
  sharedOf.set(db, current);
  const shared = await current.shared.catch((error: unknown) => {
    sharedOf.delete(db);
    throw error;
  });
  return shared ?? share(candidates);
}

function placeByText({ space, placed }: Shared, paper: DigestPaper): Placed {
  const known = placed.get(paper.id);
  if (known?.paper.title === paper.title && known.paper.abstract === paper.abstract) return known;
  if (placed.size >= MOST_PLACED) placed.clear();
  const fresh = { paper, point: space.place(paper) };
  placed.set(paper.id, fresh);
  return fresh;
}

function place(shared: Shared, paper: DigestPaper): Placed {
  const known = shared.byObject.get(paper);
  if (known) return known;
  const found = placeByText(shared, paper);
  shared.byObject.set(paper, found);
  return found;
}

interface Wanted {
  candidates: DigestPaper[];
  /** Examples, and papers that were voted on. */
  others: DigestPaper[];
  sentences: string[];
  signal?: AbortSignal | undefined;
}

/** Without a model they have terms and topics alone. Throws a `CarrelError` when the model fails. */
export async function pointsFor(store: Store, model: Embedder | undefined, wanted: Wanted): Promise<Points> {
  const { candidates, others, sentences, signal } = wanted;
  const shared = await sharedFor(store.db, candidates);
  const { space } = shared;
  const sentenceKey = (sentence: string): string => `${model?.id} ${sentence}`;
  if (model) {
    const placed = [...candidates, ...others].map((paper) => place(shared, paper));
    const bare = [...new Set(placed.filter(({ embedded }) => embedded?.by !== model.id))];
    const texts = bare.map(({ paper }) => textToEmbed(paper));
    const vectors = bare.length > 0 ? await paperVectors(store, model, texts, signal) : [];
    for (const [at, one] of bare.entries())
      one.embedded = { by: model.id, point: { ...one.point, vector: vectors[at] } };
    const unasked = sentences.filter((sentence) => !shared.sentences.has(sentenceKey(sentence)));
    const asked = unasked.length > 0 ? await model.embed(unasked, "query", { ...(signal && { signal }) }) : [];
    for (const [at, sentence] of unasked.entries()) shared.sentences.set(sentenceKey(sentence), asked[at]);
  }
  return {
    space,
    ofPaper(paper) {
      const { point, embedded } = place(shared, paper);
      return (model && embedded?.point) ?? point;
    },
    ofSentence: (title) => ({
      ...space.place({ title, abstract: "" }),
      vector: shared.sentences.get(sentenceKey(title)),
    }),
  };
}
