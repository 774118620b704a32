import type { Db } from "mongodb";
import type { Logger } from "pino";
import { defineCollection, EXPIRY_INDEX, inDays } from "../storage/collections.ts";
import { fingerprint } from "../storage/keys.ts";
import {
  type Direction,
  doiOf,
  isSamePaper,
  type Listing,
  type LiteratureQuery,
  mergeListings,
  type PaperIds,
  type SearchService,
} from "./listing.ts";

/** One service's results, in its own order. */
export interface Ranking {
  source: string;
  listings: Listing[];
}

/** One request's dealings with the search services. No method throws for an outage: see `unanswered`. */
export interface Literature {
  /** arXiv and Semantic Scholar; then OpenAlex and Crossref, while one is down or too few results are `usable`. */
  search(query: LiteratureQuery, usable: (listing: Listing) => boolean): Promise<Ranking[]>;
  /** From the first service that has any. Nothing, rather than an empty list, if that may be down to an outage. */
  linked(paper: PaperIds, direction: Direction, most: number): Promise<Listing[] | undefined>;
  /** The same papers, with the retractions and citation counts that OpenAlex knows of. */
  checked<Paper extends Listing>(papers: Paper[]): Promise<Paper[]>;
  /** The services that are down. Each is asked no more in this request. */
  readonly unanswered: Set<string>;
  /** When the oldest answer that stood in for one of them was given. */
  cachedAt?: Date;
}

export interface SearchServices {
  arxiv: SearchService;
  semanticScholar: SearchService;
  openAlex: SearchService & { byDois(dois: string[], signal: AbortSignal): Promise<Listing[]> };
  crossref: SearchService;
}

const FRESH_DAYS = 1 / 24;
const KEPT_DAYS = 30;
const ENOUGH = 5;
const DOIS_AT_ONCE = 50;

/** Public metadata. A question is kept only as a hash, so a row is found only by someone who asks the same. */
const answers = defineCollection<{ _id: string; topic: string; listings: Listing[]; at: Date; expiresAt: Date }>(
  "searchAnswers",
  [EXPIRY_INDEX, { key: { topic: 1, at: -1 } }],
);

export function openLiterature(services: SearchServices, db: Db, log: Logger, signal: AbortSignal): Literature {
  const { arxiv, semanticScholar, openAlex, crossref } = services;
  const unanswered = new Set<string>();

  /** In an outage an old answer on the same `subject` serves, whatever its `detail`. */
  async function ask(source: string, subject: unknown, detail: unknown, fetch: () => Promise<Listing[]>) {
    const topic = fingerprint(source, subject);
    const _id = fingerprint(topic, detail);
    const same = await answers(db).findOne({ _id });
    if (same && same.at > inDays(-FRESH_DAYS)) return same.listings;
    const listings = unanswered.has(source)
      ? undefined
      : await fetch().catch((error: unknown) => {
          signal.throwIfAborted();
          log.warn({ err: error, service: source }, "A search service did not answer");
          unanswered.add(source);
          return undefined;
        });
    if (listings?.length) {
      const row = { topic, listings, at: new Date(), expiresAt: inDays(KEPT_DAYS) };
      await answers(db).replaceOne({ _id }, row, { upsert: true, ignoreUndefined: true });
    }
    if (listings) return listings;
    const old = same ?? (await answers(db).findOne({ topic }, { sort: { at: -1 } }));
    if (old && old.at < (literature.cachedAt ?? new Date())) literature.cachedAt = old.at;
    return old?.listings;
  }

  const literature: Literature = {
    unanswered,

    async search(query, usable) {
      const rankings: Ranking[] = [];
      const subject = [query.words.toLowerCase(), query.authors];
      for (const tier of [[arxiv, semanticScholar], [openAlex], [crossref]]) {
        const lists = await Promise.all(
          tier.map((service) => ask(service.name, subject, query, () => service.search(query, signal))),
        );
        rankings.push(...tier.map(({ name }, at) => ({ source: name, listings: lists[at]?.filter(usable) ?? [] })));
        const most = Math.max(...rankings.map(({ listings }) => listings.length));
        if (most >= Math.min(ENOUGH, query.most) && !tier.some(({ name }) => unanswered.has(name))) break;
      }
      return rankings;
    },

    async linked(paper, direction, most) {
      const subject = [direction, paper.arxivId ?? paper.doi ?? paper.semanticScholarId ?? paper.openAlexId];
      let isDoubtful = false;
      for (const { name, linked } of [semanticScholar, openAlex]) {
        const listings = await ask(name, subject, most, async () => linked?.(paper, direction, most, signal) ?? []);
        if (listings?.length) return listings;
        isDoubtful ||= !listings;
      }
      return isDoubtful ? undefined : [];
    },

    async checked(papers) {
      const dois = papers.flatMap((paper) => (paper.openAlexId ? [] : (doiOf(paper) ?? [])));
      const known: Listing[] = [];
      for (let at = 0; at < dois.length; at += DOIS_AT_ONCE) {
        const some = dois.slice(at, at + DOIS_AT_ONCE);
        known.push(...((await ask(openAlex.name, some, "by DOI", () => openAlex.byDois(some, signal))) ?? []));
      }
      return papers.map((paper) => ({
        ...paper,
        ...known.filter((other) => isSamePaper(paper, other)).reduce(mergeListings, paper),
      }));
    },
  };
  return literature;
}
