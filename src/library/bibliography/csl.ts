import { z } from "zod";
import { CarrelError } from "../../errors.ts";
import { bibliographyWords } from "../../wording/bibliography.ts";
import type { Draft } from "./entry.ts";
import { joinNotes, namesIn, splitKeywords, splitNotes, type TextFormat, typeOf } from "./format.ts";
import { fullName, readName } from "./names.ts";

const scalar = z.union([z.string(), z.number()]).transform(String);
/** Crossref gives a title as a list of one. */
const text = z
  .union([scalar, z.array(scalar).transform(([first]) => first)])
  .nullish()
  .transform((value) => value ?? undefined);

const name = z.union([
  z.string().transform(readName),
  z
    .object({
      family: text,
      given: text,
      literal: text,
      name: text,
      suffix: text,
      "non-dropping-particle": text,
      "dropping-particle": text,
    })
    .transform((parts) => {
      const family = [parts["dropping-particle"], parts["non-dropping-particle"], parts.family, parts.suffix];
      return parts.literal ?? parts.name ?? fullName(family.filter(Boolean).join(" "), parts.given ?? "");
    }),
]);

const date = z.union([
  scalar,
  z
    .object({ "date-parts": z.array(z.array(scalar.nullable())).nullish(), raw: text, literal: text })
    .transform((given) => given["date-parts"]?.[0]?.[0] ?? given.raw ?? given.literal),
]);

const item = z.object({
  type: text,
  title: text,
  author: z.array(name).nullish(),
  editor: z.array(name).nullish(),
  abstract: text,
  issued: date.nullish(),
  "container-title": text,
  "event-title": text,
  volume: text,
  issue: text,
  page: text,
  number: text,
  publisher: text,
  DOI: text,
  URL: text,
  keyword: z.union([z.string().transform((list) => splitKeywords(list)), z.array(scalar)]).nullish(),
  note: text,
  custom: z.object({ carrel: z.unknown().optional() }).optional().catch(undefined),
});

/** Zotero's Extra field comes as the note, with lines such as "arXiv: 1906.01539" that are no one's thoughts. */
const EXTRA_LINE =
  /^(?:arxiv|doi|pmid|pmcid|issn|isbn|oclc|publisher|citation key|_?eprint|number|place|tex\.\w+|zscc|google-books-id)\s?:.*\n?/gim;

function draftOf(read: z.infer<typeof item>): Draft {
  return {
    type: /^[a-z_-]{1,40}$/.test(read.type ?? "")
      ? read.type?.replace("journal-article", "article-journal")
      : undefined,
    title: read.title,
    authors: read.author ?? [],
    editors: read.editor ?? [],
    abstract: read.abstract,
    year: read.issued ?? undefined,
    venue: read["container-title"] ?? read["event-title"],
    volume: read.volume,
    issue: read.issue,
    pages: read.page,
    publisher: read.publisher,
    doi: read.DOI,
    url: read.URL,
    links: [read.number, ...(read.note?.match(/^(?:arxiv|doi)\s?:.*/gim) ?? [])],
    tags: read.keyword ?? [],
    notes: splitNotes(read.note?.replace(EXTRA_LINE, "")),
    residue: read.custom?.carrel,
  };
}

/** A list, one item, a list under "items", or an item on each line. */
function itemsIn(json: string): unknown[] {
  try {
    const read = JSON.parse(json);
    return Array.isArray(read) ? read : Array.isArray(read?.items) ? read.items : [read];
  } catch (cause) {
    try {
      return json
        .trim()
        .split(/\n+/)
        .map((line) => JSON.parse(line));
    } catch {
      const reason = cause instanceof Error ? cause.message : "";
      const inOneLine = reason.replace(/ is not valid JSON$/, "").replace(/\s+/g, " ");
      throw new CarrelError("bad_json", bibliographyWords.badJson(inOneLine), { cause });
    }
  }
}

export const csl: TextFormat = {
  *read(json) {
    for (const [index, given] of itemsIn(json).entries()) {
      const at = bibliographyWords.record(index + 1);
      const { data, error } = item.safeParse(given);
      if (data) yield { at, record: draftOf(data) };
      else yield { at, fault: bibliographyWords.badField(String(error.issues[0]?.path[0] ?? "")) };
    }
  },

  write(entry, key, residue) {
    const arxiv = entry.arxivId && `arXiv:${entry.arxivId}`;
    const type = typeOf(entry);
    const fields = {
      id: key,
      type,
      title: entry.title,
      author: namesIn(entry.authors),
      editor: namesIn(entry.editors),
      issued: entry.year && { "date-parts": [[entry.year]] },
      "container-title": entry.venue,
      volume: entry.volume,
      issue: entry.issue,
      page: entry.pages,
      publisher: entry.publisher,
      number: type === "article" && arxiv,
      DOI: entry.doi,
      URL: entry.url,
      abstract: entry.abstract,
      keyword: entry.tags.join(", "),
      note: [type !== "article" && arxiv, joinNotes(entry)].filter(Boolean).join("\n"),
      custom: residue && { carrel: residue },
    };
    const filled = Object.entries(fields).filter(([, value]) => (Array.isArray(value) ? value.length > 0 : value));
    return JSON.stringify(Object.fromEntries(filled));
  },

  join: (records) => `[\n${records.join(",\n")}\n]\n`,
};
