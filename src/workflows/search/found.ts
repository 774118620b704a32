import { identifierKeys } from "../../library/papers.ts";
import { filesToRead, type Shelved } from "../../library/shelf.ts";
import { type Listing, refOfListing } from "../../sources/listing.ts";
import { titleKey } from "../../sources/title-match.ts";
import type { Target } from "../read/reading.ts";

/** One result, wherever it came from. It is plain data. */
export interface Found extends Listing {
  /** What tells it from others, in this search and the next. The first is the surest. */
  keys: string[];
  /** What to hand to a read. */
  target: Target;
  /** The services that listed it, and "library". */
  sources: string[];
  /** It is about what was asked, and does not merely share a word with it. */
  close: boolean;
  /** Set when it is in the library. */
  paperId?: string;
  /** Its text came from a person's file: it goes to no service, and to a model only through `workflowEnv`. */
  private?: boolean;
}

export const LIBRARY = "library";

const keysOf = (listing: Listing): string[] => [...identifierKeys(listing), `title:${titleKey(listing.title)}`];

export function foundOutside(listing: Listing, sources: string[], close = true): Found {
  return { ...listing, keys: keysOf(listing), target: { ref: refOfListing(listing) }, sources, close };
}

export function listingOf({ paper: { _id, keys, catalogued, ...record }, title }: Shelved): Listing {
  return { ...record, title, pdfUrls: [] };
}

/** `outside` is the same paper as the services list it. */
export function foundInLibrary(shelved: Shelved, outside?: Found): Found {
  const listing = { ...listingOf(shelved), ...outside };
  const paperId = shelved.paper._id;
  const [file] = filesToRead(shelved);
  const isPrivate = file?.private === true || !shelved.paper.catalogued;
  return {
    ...listing,
    ...(shelved.paper.retracted && { retracted: true }),
    keys: isPrivate ? [paperId, ...identifierKeys(shelved.paper)] : [...keysOf(listing), paperId],
    target: file ? { paperId, fileId: file.fileId } : { ref: refOfListing(listing) },
    sources: [LIBRARY, ...(outside?.sources ?? [])],
    close: outside?.close ?? true,
    paperId,
    ...(shelved.files.some((held) => held.private) && { private: true }),
  };
}
