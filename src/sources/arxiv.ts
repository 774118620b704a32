import type { Db } from "mongodb";
import { CarrelError } from "../errors.ts";
import type { Settings } from "../settings/settings.ts";
import { awaitTurn, holdBack } from "../storage/pacer.ts";
import { sourceWords } from "../wording/sources.ts";
import { type ArxivEntry, readArxivFeed } from "./arxiv-feed.ts";
import { type Catalogue, type Lookup, searchWords, withQuery } from "./catalogue.ts";
import { isPdf, type Pdf } from "./download.ts";
import { type HttpGet, outage, type Pacing } from "./http.ts";
import type { ArxivRef } from "./identifiers.ts";
import { type SearchService, toListing } from "./listing.ts";
import type { Sources } from "./record.ts";
import { describeRef } from "./references.ts";

const service = "arXiv";
const WITHDRAWN = /\b(?:paper|article|manuscript|submission) (?:has been|is|was) withdrawn|^withdrawn\b/i;
const LONGEST_REASON = 300;
/** arXiv's index leaves these out, so a search that demands one finds nothing. */
const STOP_WORDS = new Set(
  "a an and are as at be but by for if in into is it no not of on or such that the their then there these they this to was will with".split(
    " ",
  ),
);

export interface Arxiv extends Catalogue {
  byArxivId: Lookup;
  search: Sources["searchArxiv"];
  latest: Sources["latestOnArxiv"];
  searchService: SearchService;
  fetchPdf(ref: ArxivRef, signal: AbortSignal): Promise<{ pdf: Pdf; version: number | undefined }>;
  fetchHtml(ref: Required<ArxivRef>, signal: AbortSignal): Promise<string | undefined>;
}

const allWordsIn = (field: string, text: string): string =>
  searchWords(text)
    .flatMap((word) => (STOP_WORDS.has(word) ? [] : [`${field}:${word}`]))
    .join(" AND ");

export const versionedId = ({ id, version }: ArxivRef): string => (version ? `${id}v${version}` : id);

/** One rate for the site, the API and the feeds, across all processes. */
export function arxivPacing(settings: Settings, db: Db): Pacing {
  const rate = { key: "arxiv", intervalMs: settings.CARREL_ARXIV_INTERVAL_MS, burst: 1 };
  const bases = [settings.CARREL_ARXIV_URL, settings.CARREL_ARXIV_API_URL, settings.CARREL_ARXIV_RSS_URL].map(
    (base) => new URL(`${base}/`).href,
  );
  const isArxiv = (url: URL) =>
    /(?:^|\.)arxiv\.org$/.test(url.hostname) || bases.some((base) => url.href.startsWith(base));
  return {
    async awaitTurn(url, signal) {
      signal.throwIfAborted();
      if (isArxiv(url)) await awaitTurn(db, rate, signal);
    },
    async holdBack(url, waitMs) {
      if (isArxiv(url)) await holdBack(db, rate, waitMs);
    },
  };
}

export function createArxiv(settings: Settings, get: HttpGet): Arxiv {
  async function query(terms: Record<string, string>, signal: AbortSignal): Promise<ArxivEntry[]> {
    const url = withQuery(`${settings.CARREL_ARXIV_API_URL}/query`, terms);
    const reply = await get({ service, signal, url, attempts: 2 });
    // A malformed id gets a 400 with a feed that holds no paper.
    if (reply.status !== 200 && !(reply.status === 400 && terms.id_list)) throw outage(service, `HTTP ${reply.status}`);
    return readArxivFeed(reply.bytes.toString()).catch((cause) => {
      throw outage(service, "unreadable reply", { cause });
    });
  }

  async function whyNoPdf(ref: ArxivRef, signal: AbortSignal): Promise<CarrelError> {
    const name = describeRef(ref);
    const noPdf = (cause?: unknown) => new CarrelError("no_pdf", sourceWords.noArxivPdf(name), { cause });
    let entry: ArxivEntry | undefined;
    try {
      [entry] = await query({ id_list: versionedId(ref) }, signal);
      if (!entry && ref.version) [entry] = await query({ id_list: ref.id }, signal);
    } catch (error) {
      signal.throwIfAborted();
      return noPdf(error);
    }
    if (!entry) return new CarrelError("unknown_paper", sourceWords.unknownPaper(name));
    const version = entry.record.arxivVersion ?? 1;
    if (ref.version && ref.version > version) {
      return new CarrelError("unknown_paper", sourceWords.unknownVersion(name, describeRef({ ...ref, version })));
    }
    // A withdrawal is a new version with no PDF, and its reason need not use the word.
    if (version === 1 && !/withdr[ae]w/i.test(`${entry.comment} ${entry.record.abstract}`)) return noPdf();
    const earlier = version > 1 ? describeRef({ ...ref, version: version - 1 }) : undefined;
    return new CarrelError("withdrawn", sourceWords.withdrawn(name, entry.comment.slice(0, LONGEST_REASON), earlier));
  }

  const records = (entries: ArxivEntry[]) => entries.map(({ record }) => record);

  return {
    name: service,
    byArxivId: (id, signal) => query({ id_list: id }, signal).then(records),
    latest: (ids, signal) => query({ id_list: ids.join(), max_results: String(ids.length) }, signal),
    async byTitle(title, signal) {
      const search_query = allWordsIn("ti", title);
      return search_query ? records(await query({ search_query, max_results: "10" }, signal)) : [];
    },
    async search({ words, newestFirst, most }, signal) {
      const search_query = allWordsIn("all", words);
      const order = { sortBy: newestFirst ? "submittedDate" : "relevance", sortOrder: "descending" };
      return search_query ? records(await query({ search_query, max_results: String(most), ...order }, signal)) : [];
    },
    searchService: {
      name: service,
      async search({ words, authors, from, until, newestFirst, most }, signal) {
        // Its index spells given names in several ways.
        const names = authors.map((name) => allWordsIn("au", name.split(" ").at(-1) ?? ""));
        const terms = [allWordsIn("all", words), ...names].filter(Boolean);
        // Its index is in Latin letters, and its turns are scarce.
        if (terms.length === 0 || /\p{sc=Han}/u.test(terms.join())) return [];
        const [first, last] = [from ?? "1991-01-01", until ?? "2999-12-31"].map((day) => day.replaceAll("-", ""));
        if (from || until) terms.push(`submittedDate:[${first}0000 TO ${last}2359]`);
        const order = { sortBy: newestFirst ? "submittedDate" : "relevance", sortOrder: "descending" };
        const entries = await query({ search_query: terms.join(" AND "), max_results: String(most), ...order }, signal);
        return entries.flatMap(({ record, comment, published }) => {
          const isWithdrawn = WITHDRAWN.test(comment) || WITHDRAWN.test(record.abstract ?? "");
          return toListing(isWithdrawn ? { ...record, retracted: true } : record, { published }) ?? [];
        });
      },
    },
    async fetchHtml(ref, signal) {
      const path = `/html/${versionedId(ref)}`;
      const reply = await get({ service, signal, url: settings.CARREL_ARXIV_URL + path, attempts: 1 });
      if ([400, 404, 410].includes(reply.status)) return undefined;
      if (reply.status !== 200) throw outage(service, `HTTP ${reply.status}`);
      // A redirect may lead to another version, or to the abstract.
      return new URL(reply.url).pathname.replace(/\/$/, "").endsWith(path) ? reply.bytes.toString() : undefined;
    },
    async fetchPdf(ref, signal) {
      const address = (version?: number) => `${settings.CARREL_ARXIV_URL}/pdf/${versionedId({ ...ref, version })}`;
      const { status, bytes, headers } = await get({ service, signal, url: address(ref.version) });
      if (status === 404 || status === 400 || status === 410) throw await whyNoPdf(ref, signal);
      if (status !== 200) throw outage(service, `HTTP ${status}`);
      if (!isPdf(bytes)) throw outage(service, "it sent a web page in place of the PDF");
      // The file's name says which version the latest is, so that links to its pages outlive the next one.
      const version =
        ref.version ?? (Number(/\dv(\d+)\.pdf/.exec(String(headers["content-disposition"]))?.[1]) || undefined);
      return { pdf: { bytes, url: address(version) }, version };
    },
  };
}
