import { stripVTControlCharacters } from "node:util";
import { z } from "zod";
import { describe } from "../../citations/reference-items.ts";
import { parseArxivId, refOfDoi } from "../../sources/identifiers.ts";
import { plainText } from "../../sources/plain-text.ts";
import { findPaperRefs } from "../../sources/references.ts";
import type { Phrase } from "../../wording/phrase.ts";
import { STATUSES } from "../holdings.ts";
import { foldTag } from "../marks.ts";
import { LONGEST_OWN_NOTE } from "../own-notes.ts";

export const LONGEST_TITLE = 2000;
const LONGEST_ABSTRACT = 30_000;
const MOST_NAMES = 5000;
const MOST_NOTES = 200;

const line = z.string().max(LONGEST_TITLE);
const names = z.array(line).max(MOST_NAMES);

const detailsSchema = z.object({
  /** A CSL type, such as "book". Without one, the venue says what it is. */
  type: line.optional(),
  title: line,
  authors: names,
  editors: names.optional(),
  abstract: z.string().max(LONGEST_ABSTRACT).optional(),
  year: z.int().optional(),
  venue: line.optional(),
  volume: line.optional(),
  issue: line.optional(),
  pages: line.optional(),
  publisher: line.optional(),
  doi: line.regex(/^10[./]\S+$/).optional(),
  arxivId: line.refine(parseArxivId).optional(),
  url: line.regex(/^https?:\/\//i).optional(),
});

const noteSchema = z.object({
  text: z.string().min(1).max(LONGEST_OWN_NOTE),
  writtenAt: z.iso.datetime().optional(),
  /** The model that drafted it. */
  model: line.optional(),
});

export const entrySchema = detailsSchema.extend({
  tags: z.array(z.string()),
  starred: z.literal(true).optional(),
  status: z.enum(STATUSES).optional(),
  notes: z.array(noteSchema).max(MOST_NOTES),
});

/** What a reference says of a work. */
export type Details = z.infer<typeof detailsSchema>;
/** One record of a bibliography: a work, and what its owner has put on it. */
export type Entry = z.infer<typeof entrySchema>;

const DETAILS = detailsSchema.keyof().options;

export function withoutGaps<Row extends object>(row: Row): Row {
  return Object.fromEntries(Object.entries(row).filter(([, value]) => value !== undefined)) as Row;
}

export function detailsOf(paper: Details): Details {
  return withoutGaps(Object.fromEntries(DETAILS.map((field) => [field, paper[field]])) as Details);
}

type Maybe = string | undefined;

/** A record as its file has it. */
export interface Draft
  extends Partial<Record<Exclude<keyof Entry, "authors" | "editors" | "tags" | "notes" | "starred">, Maybe>> {
  authors?: string[];
  editors?: string[];
  tags?: string[];
  notes?: string[];
  starred?: boolean;
  /** Other fields in which a DOI or an arXiv id may stand. */
  links?: Maybe[];
  /** What `residueOf` wrote. */
  residue?: unknown;
}

/** `at` is the line where the record starts, or its number in a format that has no lines to speak of. */
export type Found<Value = Draft> = { at: Phrase } & ({ record: Value } | { fault: Phrase });

/** What databases write in a record's notes, which is nobody's own note. */
const BOILERPLATE = /^(?:Export Date:|Cited By\b|Times Cited in|Publisher Copyright:|L\d{8,}\s|ID: \w{12})/i;
const NO_VALUE = /^(?:\[No (?:abstract|author name|title) available\]|n\/?a|null|-)$/i;

function cleaned(text: Maybe, longest = LONGEST_TITLE): Maybe {
  if (!text) return undefined;
  const cut = stripVTControlCharacters(text.slice(0, longest)).replace(/(?!\s)\p{Cc}/gu, "");
  // Most fields have no markup, and looking for it is most of the time that a large file takes.
  const plain = /[<&\\$]/.test(cut) ? plainText(cut) : cut.replace(/\s+/g, " ").trim().normalize("NFC");
  return plain === "" || NO_VALUE.test(plain) ? undefined : plain.toWellFormed();
}

const cleanedNames = (given: string[] = []): string[] =>
  given.slice(0, MOST_NAMES).flatMap((one) => cleaned(one) ?? []);

function identifiersOf({ doi = "", arxivId = "", url, venue, links = [] }: Draft): Pick<Details, "doi" | "arxivId"> {
  const bareDoi = /^10\.\d{4,9}\/\S+$/.test(doi.trim());
  const stated = bareDoi ? [refOfDoi(doi.trim())] : findPaperRefs(doi.slice(0, LONGEST_TITLE));
  const others = [arxivId, url, /arxiv|\babs\//i.test(venue ?? "") ? venue : undefined, ...links];
  const refs = [
    ...stated,
    parseArxivId(arxivId.trim()),
    ...others.flatMap((text) => (text ? findPaperRefs(text.slice(0, LONGEST_TITLE)) : [])),
  ];
  return { doi: refs.find((ref) => ref?.kind === "doi")?.doi, arxivId: refs.find((ref) => ref?.kind === "arxiv")?.id };
}

/** A long note goes on in the next. */
function notesOf(texts: string[]): Entry["notes"] {
  const parts = new RegExp(`[^]{1,${LONGEST_OWN_NOTE}}`, "g");
  return texts
    .filter((text) => !BOILERPLATE.test(text.trim()))
    .flatMap((text) => text.trim().match(parts) ?? [])
    .slice(0, MOST_NOTES)
    .map((text) => ({ text: text.toWellFormed() }));
}

/** The title is empty if the record has none. */
export function toEntry(draft: Draft): Entry {
  const editors = cleanedNames(draft.editors);
  const url = draft.url?.trim() ?? "";
  const pages = cleaned(draft.pages)?.replace(/\s*[-–—]+\s*/g, "-");
  const entry = withoutGaps({
    title: cleaned(draft.title) ?? "",
    authors: cleanedNames(draft.authors),
    editors: editors.length > 0 ? editors : undefined,
    abstract: cleaned(draft.abstract, LONGEST_ABSTRACT),
    year:
      Number(
        /(?<!\d)(?:1\d|20)\d\d(?=(?:[01]\d[0-3]\d)?(?!\d))/.exec(draft.year?.replace(/^(\d)[,. ]/, "$1") ?? "")?.[0],
      ) || undefined,
    venue: cleaned(draft.venue),
    volume: cleaned(draft.volume),
    issue: cleaned(draft.issue),
    pages: pages && /\d|^[ivxlc-]+$/i.test(pages) ? pages.replace(/^(.+)-\1$|^-|-$/, "$1") : undefined,
    publisher: cleaned(draft.publisher),
    ...identifiersOf(draft),
    url: /^https?:\/\/\S+$/i.test(url) && url.length <= LONGEST_TITLE ? url : undefined,
    tags: [...new Set(draft.tags?.map((tag) => foldTag(cleaned(tag) ?? "")))].filter(Boolean).sort(),
    starred: draft.starred || undefined,
    status: STATUSES.find((status) => status === draft.status?.trim().toLowerCase().replace(" ", "-")),
    notes: notesOf(draft.notes ?? []),
  });
  // A type is kept only if it says more than the venue does.
  const isImplied = !draft.type || draft.type === describe({ ...entry, title: "", authors: [] }).type;
  return isImplied ? entry : { type: draft.type, ...entry };
}
