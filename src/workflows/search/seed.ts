import type { Turn } from "../../chat/turn.ts";
import { onlyOne } from "../../commands/named-paper.ts";
import { CarrelError } from "../../errors.ts";
import { identifierKeys } from "../../library/papers.ts";
import { keysIn, papersByKey, papersNamed, type Shelved } from "../../library/shelf.ts";
import { type Listing, refOfListing } from "../../sources/listing.ts";
import type { PaperRef } from "../../sources/record.ts";
import { describeRef, findPaperRefs } from "../../sources/references.ts";
import { readWords } from "../../wording/read.ts";
import { literatureWords } from "../../wording/search.ts";
import { papersById, papersInFocus } from "../converse/focus.ts";
import { listedTargets } from "./follow-ups.ts";
import { listingOf } from "./found.ts";

/** The paper whose links are followed. */
export interface Seed {
  listing: Listing;
  /** Its ids may go to a service. */
  isPublic: boolean;
  shelved?: Shelved;
}

const THIS_PAPER = /^(?:(?:this|that|it)(?: (?:paper|one))?|[这那]篇(?:论文)?)?$/i;

/** A DOI that someone has given their own upload is not among its keys. */
export function seedOf(shelved: Shelved): Seed {
  const isPublic = identifierKeys(shelved.paper).some((key) => shelved.paper.keys.includes(key));
  return { listing: listingOf(shelved), isPublic, shelved };
}

async function byTitle({ services, signal }: Turn, title: string): Promise<Seed> {
  const { candidates, certain } = await services.sources.findByTitle(title, signal);
  const [listing] = candidates;
  if (!listing) throw new CarrelError("not_found", readWords.noSuchTitle(title));
  if (certain || candidates.length === 1) return { listing, isPublic: true };
  const named = candidates.map((record) => `${record.title} (${describeRef(refOfListing(record))})`);
  throw new CarrelError("ambiguous_title", readWords.ambiguous(title, named));
}

async function byRef(turn: Turn, ref: PaperRef): Promise<Seed> {
  const { db, sources } = turn.services;
  if (ref.kind === "title") return byTitle(turn, ref.title);
  if (ref.kind === "url") throw new CarrelError("no_paper", literatureWords.relatedToWhat(turn.commandLine("related")));
  const [shelved] = await papersByKey(db, await turn.scope(), keysIn(describeRef(ref)));
  if (shelved) return seedOf(shelved);
  const ids = ref.kind === "arxiv" ? { arxivId: ref.id } : { doi: ref.doi };
  const record = await sources.fetchRecord?.(ref, turn.signal).catch((error: unknown) => {
    // Its links may be known to a service that is up.
    if (error instanceof CarrelError && error.temporary) return undefined;
    throw error;
  });
  return { listing: { title: describeRef(ref), authors: [], pdfUrls: [], ...record, ...ids }, isPublic: true };
}

/** By its number in the last list, its id, its name in the library or its title; with no name, the one in focus. */
export async function seedNamed(turn: Turn, name: string): Promise<Seed> {
  const [listed] = (await listedTargets(turn, name)) ?? [];
  const ref = listed && "ref" in listed ? listed.ref : findPaperRefs(name)[0];
  if (ref) return byRef(turn, ref);
  if (listed || THIS_PAPER.test(name)) {
    const found = listed && "paperId" in listed ? await papersById(turn, [listed.paperId]) : await papersInFocus(turn);
    if (found.length > 0) return seedOf(onlyOne(found));
    throw new CarrelError("no_paper", literatureWords.relatedToWhat(turn.commandLine("related")));
  }
  const { found } = await papersNamed(turn.services.db, await turn.scope(), name);
  return found.length > 0 ? seedOf(onlyOne(found)) : byTitle(turn, name);
}
