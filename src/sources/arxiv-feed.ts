import { z } from "zod";
import { parseArxivId } from "./identifiers.ts";
import { plainText } from "./plain-text.ts";
import type { PaperRecord } from "./record.ts";
import { toRecord } from "./records.ts";

export interface ArxivEntry {
  record: PaperRecord;
  /** The authors' remark, which holds the reason for a withdrawal. */
  comment: string;
  /** When its first version was submitted. */
  published?: string;
}

const text = z.string().optional();
const Entry = z.object({
  id: text,
  title: text,
  summary: text,
  published: text,
  comment: text,
  journal_ref: text,
  doi: z.array(z.string()).optional(),
  author: z.array(z.object({ name: text })).optional(),
});
const Feed = z.object({
  feed: z.object({ totalResults: text, entry: z.array(z.union([Entry, z.literal("")])).default([]) }),
});

/** The papers in a reply of arXiv's API, whose errors and blanks also come as entries. Throws on anything but a feed. */
export async function readArxivFeed(xml: string): Promise<ArxivEntry[]> {
  const { XMLParser } = await import("fast-xml-parser");
  const parser = new XMLParser({
    removeNSPrefix: true,
    parseTagValue: false,
    // plainText decodes them, with no limit on their number.
    processEntities: false,
    isArray: (name) => ["entry", "author", "doi"].includes(name),
  });
  const { feed } = Feed.parse(parser.parse(xml, true));
  if (feed.entry.length === 0 && Number(feed.totalResults) > 0) throw new Error("The feed lacks the entries it counts");
  return feed.entry.flatMap((entry) => {
    const ref = entry && parseArxivId(entry.id?.split("/abs/")[1] ?? "");
    if (!entry || !ref) return [];
    const record = toRecord({
      title: entry.title,
      authors: entry.author?.map(({ name }) => name),
      abstract: entry.summary,
      year: Number(entry.published?.slice(0, 4)),
      venue: entry.journal_ref,
      arxivId: ref.id,
      doi: plainText(entry.doi?.[0] ?? "").split(" ")[0],
    });
    if (!record) return [];
    const url = `https://arxiv.org/abs/${ref.id}`;
    return [
      {
        record: { ...record, arxivVersion: ref.version, url },
        comment: plainText(entry.comment ?? ""),
        published: entry.published,
      },
    ];
  });
}
