import { z } from "zod";
import type { Settings } from "../settings/settings.ts";
import { readArxivFeed } from "./arxiv-feed.ts";
import { hasClasses } from "./arxiv-listing-categories.ts";
import { withQuery } from "./catalogue.ts";
import { type HttpGet, outage } from "./http.ts";
import { parseArxivId } from "./identifiers.ts";
import { plainText } from "./plain-text.ts";
import type { PaperRecord } from "./record.ts";
import { toRecord } from "./records.ts";

/** One day of one category's feed. */
export interface Announcement {
  /** In New York, as YYYY-MM-DD. */
  day: string;
  /** New and cross-listed, each once. */
  papers: PaperRecord[];
  unreadable: number;
  /** The feed holds as many entries as it can, so there may be more. */
  isFull: boolean;
}

export interface ArxivListing {
  announcement(category: string, signal: AbortSignal): Promise<Announcement>;
  /** The feed has no archive, so this is the way to days that were missed. */
  submittedBetween(category: string, from: Date, to: Date, signal: AbortSignal): Promise<PaperRecord[]>;
}

export const ARXIV_ZONE = "America/New_York";

const service = "arXiv";
const FEED_CAPACITY = 2000;
const PAGE_SIZE = 1000;
const MOST_RESULTS = 30_000;
const TRIES_FOR_A_PAGE = 3;

const Item = z.object({
  title: z.string(),
  guid: z.string(),
  description: z.string().default(""),
  announce_type: z.string().optional(),
  creator: z.array(z.string()).default([]),
});

/** Commas also stand inside an affiliation's brackets, and before "Jr". */
function namesIn(creators: string[]): string[] {
  let names = plainText(creators.join(", "));
  while (/\([^()]*\)/.test(names)) names = names.replace(/\([^()]*\)/g, "");
  return names.replace(/,\s*(Jr\.?|Sr\.?|II|III|IV)(?=\s*(?:,|and |$))/g, " $1").split(/,| and /);
}

/** Nothing for a replacement. Throws if the entry names no paper. */
function announcedPaper({ title, guid, description, announce_type, creator }: z.infer<typeof Item>) {
  const type = announce_type ?? /Announce Type:\s*(\S+)/.exec(description)?.[1];
  if (type?.startsWith("replace")) return undefined;
  const arxivId = parseArxivId(guid.replace(/^oai:arXiv\.org:/i, ""))?.id;
  const abstract = description.replace(/^\s*arXiv:.*?Abstract:/s, "");
  const record = toRecord({ title, authors: namesIn(creator), abstract, arxivId });
  if (!record?.arxivId || (type !== "new" && type !== "cross")) throw new Error("The entry names no paper");
  return record;
}

/** Entries are parsed one by one, so that a broken one costs only itself. Throws on anything but a whole feed. */
export async function readAnnouncement(xml: string): Promise<Announcement> {
  const [head = "", ...entries] = xml.split(/<item(?:\s[^<>]*)?>/);
  const published = Date.parse(/<pubDate>([^<]*)</.exec(head)?.[1] ?? "");
  if (!/<\/rss>\s*$/.test(xml) || Number.isNaN(published)) throw new Error("This is no whole feed");
  const { XMLParser } = await import("fast-xml-parser");
  const parser = new XMLParser({
    removeNSPrefix: true,
    parseTagValue: false,
    processEntities: false,
    isArray: (name) => name === "creator",
  });
  const papers = new Map<string | undefined, PaperRecord>();
  let unreadable = 0;
  for (const entry of entries) {
    try {
      const paper = announcedPaper(Item.parse(parser.parse(entry.split("</item>")[0] ?? "")));
      if (paper) papers.set(paper.arxivId, paper);
    } catch {
      unreadable++;
    }
  }
  if (unreadable > 1 && unreadable === entries.length) throw new Error("No entry of the feed can be read");
  // The date is midnight in New York. Noon there is the same day in UTC, even if the offset is off by an hour.
  const day = new Date(published + 12 * 3_600_000).toISOString().slice(0, 10);
  return { day, papers: [...papers.values()], unreadable, isFull: entries.length >= FEED_CAPACITY };
}

const stamp = (time: Date): string => time.toISOString().replace(/\D/g, "").slice(0, 12);

export function createArxivListing(settings: Settings, get: HttpGet): ArxivListing {
  async function getText(url: string, signal: AbortSignal): Promise<string> {
    const reply = await get({ service, signal, url, attempts: 2 });
    if (reply.status !== 200) throw outage(service, `HTTP ${reply.status}`);
    return reply.bytes.toString();
  }

  /** A page now and then comes back empty, although the count says that it has entries. */
  async function page(search_query: string, start: number, signal: AbortSignal) {
    const order = { sortBy: "submittedDate", sortOrder: "ascending" };
    const terms = { search_query, start: String(start), max_results: String(PAGE_SIZE), ...order };
    for (let tried = 1; ; tried++) {
      const xml = await getText(withQuery(`${settings.CARREL_ARXIV_API_URL}/query`, terms), signal);
      const length = xml.match(/<entry[\s>]/g)?.length ?? 0;
      try {
        if (xml.includes("/api/errors#") || (start > 0 && length === 0)) throw new Error("The page has no papers");
        const total = Number(/totalResults[^>]*>(\d+)/.exec(xml)?.[1] ?? 0);
        return { length, total, records: (await readArxivFeed(xml)).map(({ record }) => record) };
      } catch (cause) {
        if (tried === TRIES_FOR_A_PAGE) throw outage(service, "unreadable reply", { cause });
      }
    }
  }

  return {
    async announcement(category, signal) {
      const xml = await getText(`${settings.CARREL_ARXIV_RSS_URL}/rss/${encodeURIComponent(category)}`, signal);
      return readAnnouncement(xml).catch((cause) => {
        throw outage(service, "unreadable feed", { cause });
      });
    },
    async submittedBetween(category, from, to, signal) {
      const query = `cat:${category}${hasClasses(category) ? ".*" : ""} AND submittedDate:[${stamp(from)} TO ${stamp(to)}]`;
      const found: PaperRecord[] = [];
      for (let start = 0; ; ) {
        const { length, total, records } = await page(query, start, signal);
        found.push(...records);
        start += length;
        if (start >= Math.min(total, MOST_RESULTS)) return found;
      }
    },
  };
}
