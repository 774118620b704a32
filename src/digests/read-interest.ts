import type { Turn } from "../chat/turn.ts";
import { CarrelError } from "../errors.ts";
import { foldTag } from "../library/marks.ts";
import { keysIn, papersByKey, papersNamed, type Shelved } from "../library/shelf.ts";
import type { PaperRecord } from "../sources/record.ts";
import { findPaperRefs, refKey } from "../sources/references.ts";
import { digestFaults } from "../wording/digest-faults.ts";
import { isNone, listIn, type Options, readCategories, unquoted } from "./options.ts";
import type { DigestPaper, StoredInterest } from "./subscriptions.ts";

const MOST = { categories: 10, like: 10, authors: 50, exclude: 50 };
const LONGEST = { name: 60, about: 500, authors: 80, exclude: 80 };

function limited<Value>(name: keyof typeof MOST, values: Value[]): Value[] {
  if (values.length > MOST[name]) throw new CarrelError("too_many", digestFaults.tooMany(name, MOST[name]));
  return values;
}

function short(name: keyof typeof LONGEST, text: string): string {
  if (text.length > LONGEST[name]) throw new CarrelError("too_long", digestFaults.tooLong(name, LONGEST[name]));
  return text;
}

function paperOf(id: string, { arxivId, title, authors, abstract = "" }: Omit<PaperRecord, "pdfUrls">): DigestPaper {
  return { id: arxivId ?? id, title, authors, abstract };
}

/** An example's title is shown in digests and its text may go to a model, so a private upload is none. */
export function publicPaper({ paper, files }: Shelved): DigestPaper[] {
  return paper.catalogued || files.some((file) => !file.private) ? [paperOf(paper._id, paper)] : [];
}

async function examplesNamed(turn: Turn, name: string): Promise<DigestPaper[]> {
  const { db, sources } = turn.services;
  const scope = await turn.scope();
  const refs = findPaperRefs(name).filter((ref) => ref.kind === "arxiv" || ref.kind === "doi");
  const examples: DigestPaper[] = [];
  for (const ref of limited("like", refs)) {
    const [held] = (await papersByKey(db, scope, keysIn(refKey(ref)))).flatMap(publicPaper);
    const record = held ? undefined : await sources.fetchRecord?.(ref, turn.signal);
    examples.push(...(held ? [held] : []), ...(record ? [paperOf(refKey(ref), record)] : []));
  }
  if (refs.length > 0) return examples;
  const { found } = await papersNamed(db, scope, name);
  if (found.length === 1) {
    examples.push(...found.flatMap(publicPaper));
    if (examples.length === 0) throw new CarrelError("private_example", digestFaults.privateExample(name));
    return examples;
  }
  const { candidates, certain } = await sources.findByTitle(name, turn.signal);
  const [record] = candidates;
  if (!record || !certain) throw new CarrelError("unknown_paper", digestFaults.unknownExample(name));
  return [paperOf(`doi:${record.doi ?? record.title}`, record)];
}

function readLibrary(value: string): StoredInterest["library"] {
  if (isNone(value)) return undefined;
  if (/^(all|yes|on|全部)?$/i.test(value)) return {};
  return /^(starred|stars?|星标)$/i.test(value)
    ? { starred: true }
    : { tag: foldTag(value.replace(/^tag[:\s]+/i, "")) };
}

/** The interest with what the options change. Each option replaces its field, and `none` empties it. */
export async function changedInterest(turn: Turn, interest: StoredInterest, options: Options): Promise<StoredInterest> {
  const { name, about, categories, like, library, authors, exclude } = options;
  const changed = { ...interest };
  if (name !== undefined) changed.name = short("name", unquoted(name)) || interest.name;
  if (about !== undefined) changed.sentence = isNone(about) ? undefined : short("about", unquoted(about)) || undefined;
  if (categories !== undefined) changed.categories = readCategories(categories);
  if (limited("categories", changed.categories).length === 0)
    throw new CarrelError("no_category", digestFaults.noCategory(turn.commandLine("digest")));
  if (library !== undefined) changed.library = readLibrary(unquoted(library));
  if (changed.library?.starred && !turn.request.place.direct)
    throw new CarrelError("stars_are_personal", digestFaults.starsArePersonal);
  if (authors !== undefined) changed.authors = limited("authors", listIn(authors)).map((one) => short("authors", one));
  if (exclude !== undefined) changed.excluded = limited("exclude", listIn(exclude)).map((one) => short("exclude", one));
  if (like === undefined) return changed;
  const examples: DigestPaper[] = [];
  for (const one of limited("like", listIn(like))) examples.push(...(await examplesNamed(turn, one)));
  return { ...changed, examples: limited("like", [...new Map(examples.map((paper) => [paper.id, paper])).values()]) };
}

/** The start of its sentence, or else what it has. */
export function defaultName({ sentence, authors, categories }: StoredInterest): string {
  const text = sentence ?? (authors.length > 0 ? authors : categories).join(", ");
  if (text.length <= LONGEST.name) return text;
  return `${text
    .slice(0, LONGEST.name - 1)
    .replace(/\s+\S*$/, "")
    .toWellFormed()}…`;
}
