import type { Db } from "mongodb";
import type { Logger } from "pino";
import { CarrelError } from "../errors.ts";
import type { Settings } from "../settings/settings.ts";
import { sourceWords } from "../wording/sources.ts";
import { type Arxiv, arxivPacing, createArxiv, versionedId } from "./arxiv.ts";
import { createArxivListing } from "./arxiv-listing.ts";
import { biorxiv } from "./biorxiv.ts";
import type { Catalogue } from "./catalogue.ts";
import { crossref, crossrefSearch } from "./crossref.ts";
import { downloadPdf, LandingPageError, type Pdf } from "./download.ts";
import { createHttp, type HttpGet } from "./http.ts";
import { type ArxivRef, refOfDoi } from "./identifiers.ts";
import { type Ask, createAsk, type Inquiry, incomplete, waitAtMost } from "./inquiry.ts";
import { openLiterature } from "./literature.ts";
import { openAlex, openAlexSearch } from "./openalex.ts";
import type { FetchedPaper, PaperRecord, PaperRef, Sources } from "./record.ts";
import { mergeRecords } from "./records.ts";
import { describeRef, findPaperRefs } from "./references.ts";
import { semanticScholar, semanticScholarSearch } from "./semantic-scholar.ts";
import { matchTitle, sameTitle } from "./title-match.ts";
import { unpaywall } from "./unpaywall.ts";

/** How long a PDF that has arrived waits for its metadata. */
const METADATA_GRACE_MS = 500;
const MOST_COPIES_TRIED = 5;

/** What the steps of one request share. */
interface Search {
  settings: Settings;
  log: Logger;
  get: HttpGet;
  ask: Ask;
  arxiv: Arxiv;
  /** All but arXiv, whose turns are scarce. The most trusted come first. */
  catalogues: Catalogue[];
  signal: AbortSignal;
}

function recordOf(inquiry: Inquiry, ref: PaperRef): PaperRecord {
  const records = inquiry.records();
  if (records.length > 0) return records.reduce(mergeRecords);
  const name = describeRef(ref);
  throw incomplete(name, inquiry.answers) ?? new CarrelError("unknown_paper", sourceWords.unknownPaper(name));
}

const onArxiv = (record: PaperRecord, { id, version }: ArxivRef): PaperRecord => ({
  ...record,
  arxivId: id,
  ...(version && { arxivVersion: version }),
  url: `https://arxiv.org/abs/${id}`,
});

/** The PDF takes the first turn at arXiv, while its metadata comes from elsewhere. */
async function fetchArxiv({ ask, arxiv, catalogues, settings, signal }: Search, ref: ArxivRef): Promise<FetchedPaper> {
  let inquiry = ask(catalogues, "byArxivId", ref.id, signal);
  const { pdf, version } = await arxiv.fetchPdf(ref, signal);
  await waitAtMost(inquiry.wait(), METADATA_GRACE_MS);
  // A turn that would come after the grace is not booked, as it would only delay the next reader's PDF.
  if (inquiry.records().length === 0 && settings.CARREL_ARXIV_INTERVAL_MS < METADATA_GRACE_MS) {
    inquiry = ask([arxiv], "byArxivId", versionedId({ ...ref, version }), signal);
    await waitAtMost(inquiry.wait(), METADATA_GRACE_MS);
  }
  const [record] = inquiry.records();
  return record ? { record: onArxiv(record, { ...ref, version }), pdf } : { pdf };
}

/** The published copy comes first, as it is what a DOI names; then arXiv's, which seldom fails; then the rest. */
function copiesOf({ pdfUrls, arxivId }: PaperRecord): (string | ArxivRef)[] {
  const preprint: ArxivRef[] = arxivId ? [{ kind: "arxiv", id: arxivId }] : [];
  return [...pdfUrls.slice(0, 1), ...preprint, ...pdfUrls.slice(1, MOST_COPIES_TRIED)];
}

async function fetchCopy(search: Search, copy: string | ArxivRef): Promise<{ pdf: Pdf; version?: number }> {
  const { settings, signal } = search;
  if (typeof copy !== "string") return search.arxiv.fetchPdf(copy, signal);
  const sites = [settings.CARREL_BIORXIV_URL, settings.CARREL_MEDRXIV_URL];
  const service = sites.some((site) => URL.parse(copy)?.href.startsWith(`${site}/content/`)) ? "bioRxiv" : undefined;
  return { pdf: await downloadPdf(search.get, { url: copy, signal, service, attempts: 2 }) };
}

async function fetchDoi(search: Search, doi: string): Promise<FetchedPaper> {
  const ref = refOfDoi(doi);
  if (ref.kind === "arxiv") return fetchArxiv(search, ref);
  const inquiry = search.ask(search.catalogues, "byDoi", ref.doi, search.signal);
  const known = (): PaperRecord => ({ ...recordOf(inquiry, ref), doi: ref.doi });
  const failures = new Map<string, CarrelError>();

  // First the copies that the quick catalogues name; if those fail, any that the slow ones add.
  for (const enough of [(record: PaperRecord) => copiesOf(record).length > 0, undefined]) {
    await inquiry.wait(enough);
    for (const copy of copiesOf(known()).filter((copy) => !failures.has(JSON.stringify(copy)))) {
      try {
        const { pdf, version } = await fetchCopy(search, copy);
        return { record: { ...known(), ...(version && { arxivVersion: version }) }, pdf };
      } catch (error) {
        if (!(error instanceof CarrelError)) throw error;
        search.log.info({ doi, code: error.code }, "An open copy could not be fetched");
        failures.set(JSON.stringify(copy), error);
      }
    }
  }

  const obstacle = [...failures.values()].find(({ temporary, code }) => temporary || code === "file_too_large");
  const vouched = inquiry.answers.some(({ catalogue, records }) => catalogue.knowsOpenAccess && records?.length);
  const doubt = obstacle ?? (vouched ? undefined : incomplete(describeRef(ref), inquiry.answers));
  if (doubt) throw doubt;
  return { record: known() };
}

async function fetchLink(search: Search, url: string): Promise<FetchedPaper> {
  try {
    return { pdf: await downloadPdf(search.get, { url, signal: search.signal }) };
  } catch (error) {
    const named = error instanceof LandingPageError ? findPaperRefs(error.doi ?? "")[0] : undefined;
    if (named?.kind === "doi") return fetchDoi(search, named.doi);
    if (named?.kind === "arxiv") return fetchArxiv(search, named);
    throw error;
  }
}

async function fetchRecord(search: Search, ref: Extract<PaperRef, { kind: "arxiv" | "doi" }>): Promise<PaperRecord> {
  const { ask, arxiv, catalogues, signal } = search;
  if (ref.kind === "doi") {
    const inquiry = ask(catalogues, "byDoi", ref.doi, signal);
    await inquiry.wait(({ abstract }) => Boolean(abstract));
    return recordOf(inquiry, ref);
  }
  let inquiry = ask([arxiv], "byArxivId", versionedId(ref), signal);
  await inquiry.wait();
  const down = incomplete(describeRef(ref), inquiry.answers);
  if (down) {
    inquiry = ask(catalogues, "byArxivId", ref.id, signal);
    await inquiry.wait();
    if (inquiry.records().length === 0) throw down;
  }
  return onArxiv(recordOf(inquiry, ref), ref);
}

async function findByTitle({ ask, arxiv, catalogues, signal }: Search, title: string) {
  const isExact = (record: PaperRecord) => Boolean(record.url) && sameTitle(title, record.title);
  const inquiries: Inquiry[] = [];
  // arXiv is asked last: its turn would make the PDF wait for the next one.
  for (const asked of [catalogues, [arxiv]]) {
    const inquiry = ask(asked, "byTitle", title, signal);
    inquiries.push(inquiry);
    await inquiry.wait(isExact);
    if (inquiry.records().some(isExact)) break;
  }
  // Of two accounts of a paper, the one that leads to a PDF is believed.
  const records = inquiries.flatMap((inquiry) => inquiry.records());
  const found = matchTitle(
    title,
    records.sort((a, b) => Number(Boolean(b.arxivId)) - Number(Boolean(a.arxivId))),
  );
  const doubt = incomplete(
    describeRef({ kind: "title", title }),
    inquiries.flatMap(({ answers }) => answers),
  );
  if (found.candidates.length === 0 && doubt) throw doubt;
  return found;
}

export function createSources({ settings, db, log }: { settings: Settings; db: Db; log: Logger }): Required<Sources> {
  const get = createHttp(settings, arxivPacing(settings, db));
  const catalogues = [crossref, biorxiv, openAlex, unpaywall, semanticScholar].map((create) => create(settings, get));
  const shared = { settings, log, get, catalogues, ask: createAsk(db, log), arxiv: createArxiv(settings, get) };
  const searched = {
    arxiv: shared.arxiv.searchService,
    semanticScholar: semanticScholarSearch(settings, get),
    openAlex: openAlexSearch(settings, get),
    crossref: crossrefSearch(settings, get),
  };

  /** Lookups that are still running when the work ends are called off. */
  async function run<Result>(signal: AbortSignal, work: (search: Search) => Promise<Result>): Promise<Result> {
    const ended = new AbortController();
    try {
      return await work({ ...shared, signal: AbortSignal.any([signal, ended.signal]) });
    } finally {
      ended.abort();
    }
  }

  return {
    fetchPaper: (ref, signal) =>
      run(signal, (search) => {
        if (ref.kind === "arxiv") return fetchArxiv(search, ref);
        return ref.kind === "doi" ? fetchDoi(search, ref.doi) : fetchLink(search, ref.url);
      }),
    fetchRecord: (ref, signal) => run(signal, (search) => fetchRecord(search, ref)),
    literature: (signal) => openLiterature(searched, db, log, signal),
    searchArxiv: shared.arxiv.search,
    latestOnArxiv: shared.arxiv.latest,
    arxivListing: createArxivListing(settings, get),
    fetchArxivHtml: shared.arxiv.fetchHtml,
    findByTitle: (title, signal) => run(signal, (search) => findByTitle(search, title)),
  };
}
