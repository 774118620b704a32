import { z } from "zod";
import type { Settings } from "../settings/settings.ts";
import { type Catalogue, doiPath, getRecords, inPages, lenientList, searchWords, withQuery } from "./catalogue.ts";
import type { HttpGet } from "./http.ts";
import { type SearchService, toListing } from "./listing.ts";
import { plainText } from "./plain-text.ts";
import { toRecord } from "./records.ts";

const fields = "title,authors,abstract,year,venue,journal,externalIds,openAccessPdf";
const listedFields = `${fields},citationCount,publicationDate`;
const service = "Semantic Scholar";
const LONGEST_PAGE = 100;
const MOST_CONTEXTS = 5;
const text = z.string().nullish();

const Fields = z.object({
  title: z.string().nullable(),
  authors: z.array(z.object({ name: text })).nullish(),
  abstract: text,
  year: z.number().nullish(),
  venue: text,
  journal: z.object({ volume: text, pages: text }).nullish(),
  externalIds: z.object({ DOI: text, ArXiv: text }).nullish(),
  openAccessPdf: z.object({ url: text }).nullish(),
});

/** It writes a volume and its issue as "36 12", and a preprint's "volume" as "abs/1706.03762". */
function volumeAndIssue(written: string) {
  const [, volume, issue] = /^(\d+)(?: (\S.*))?$/.exec(written.trim()) ?? [];
  return { volume, issue };
}

const recordOf = (paper: z.output<typeof Fields>) =>
  toRecord({
    ...paper,
    ...volumeAndIssue(paper.journal?.volume ?? ""),
    pages: paper.journal?.pages,
    authors: paper.authors?.map(({ name }) => name),
    doi: paper.externalIds?.DOI,
    arxivId: paper.externalIds?.ArXiv,
    copies: [paper.openAccessPdf?.url],
  });

const Paper = Fields.transform(recordOf);
const Listed = Fields.extend({ paperId: text, citationCount: z.number().nullish(), publicationDate: text }).transform(
  (paper) => {
    const semanticScholarId = /^[\da-f]{40}$/.exec(paper.paperId ?? "")?.[0];
    return toListing(recordOf(paper), {
      semanticScholarId,
      url: semanticScholarId && `https://www.semanticscholar.org/paper/${semanticScholarId}`,
      citationCount: paper.citationCount,
      published: paper.publicationDate,
    });
  },
);
/** A search that finds nothing has a total and no data. */
const Results = z
  .union([z.object({ data: lenientList(Listed) }), z.object({ total: z.literal(0) })])
  .transform((reply) => ("data" in reply ? reply.data : []));
const Link = z
  .object({ citedPaper: Listed.optional(), citingPaper: Listed.optional(), contexts: z.array(z.string()).nullish() })
  .transform(({ citedPaper, citingPaper, contexts }) => {
    const paper = citedPaper ?? citingPaper;
    return paper && contexts?.length ? { ...paper, contexts: contexts.slice(0, MOST_CONTEXTS).map(plainText) } : paper;
  });
/** The data is null where the publisher has had a paper's references withheld. */
const Links = z.object({ data: lenientList(Link).nullable() }).transform(({ data }) => data ?? []);
const One = Paper.transform((record) => [record]);
const Many = z.object({ data: z.array(Paper) }).transform(({ data }) => data);

function requests(settings: Settings) {
  const papers = `${settings.CARREL_SEMANTIC_SCHOLAR_URL}/graph/v1/paper`;
  const key = settings.SEMANTIC_SCHOLAR_API_KEY;
  return (path: string, signal: AbortSignal, query: Record<string, string | undefined> = {}) => ({
    service,
    signal,
    url: withQuery(`${papers}/${path}`, { ...query, fields: query.fields ?? fields }),
    headers: key ? { "x-api-key": key } : undefined,
    // Without a key, 429 is its usual answer, and waiting seldom changes it.
    ...(key ? {} : { attempts: 1 }),
  });
}

export function semanticScholar(settings: Settings, get: HttpGet): Catalogue {
  const request = requests(settings);
  return {
    name: service,
    byDoi: (doi, signal) => getRecords(get, request(`DOI:${doiPath(doi)}`, signal), One),
    byArxivId: (id, signal) => getRecords(get, request(`ARXIV:${id}`, signal), One),
    byTitle: (title, signal) =>
      getRecords(get, request("search/match", signal, { query: searchWords(title).join(" ") }), Many),
  };
}

export function semanticScholarSearch(settings: Settings, get: HttpGet): SearchService {
  const request = requests(settings);
  return {
    name: service,
    search: ({ words, authors, from, until, most }, signal) =>
      inPages(most, LONGEST_PAGE, (page, size) => {
        const query = {
          // It has no filter for authors, but it does match their names.
          query: searchWords([words, ...authors].join(" ")).join(" "),
          publicationDateOrYear: from || until ? `${from ?? ""}:${until ?? ""}` : undefined,
          offset: String(page * size),
          limit: String(size),
          fields: listedFields,
        };
        return getRecords(get, request("search", signal, query), Results, "outage");
      }),
    async linked({ semanticScholarId, arxivId, doi }, direction, most, signal) {
      const id = semanticScholarId ?? (arxivId ? `ARXIV:${arxivId}` : doi && `DOI:${doiPath(doi)}`);
      const path = `${id}/${direction === "citers" ? "citations" : "references"}`;
      const query = { limit: String(most), fields: `${listedFields},contexts` };
      return id ? getRecords(get, request(path, signal, query), Links) : [];
    },
  };
}
