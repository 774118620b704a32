import { z } from "zod";
import type { Settings } from "../settings/settings.ts";
import { type Catalogue, doiPath, getRecords, searchWords, withQuery } from "./catalogue.ts";
import type { HttpGet } from "./http.ts";
import { toRecord } from "./records.ts";

const fields = "title,authors,abstract,year,venue,externalIds,openAccessPdf";
const text = z.string().nullish();

const Paper = z
  .object({
    title: z.string().nullable(),
    authors: z.array(z.object({ name: text })).nullish(),
    abstract: text,
    year: z.number().nullish(),
    venue: text,
    externalIds: z.object({ DOI: text, ArXiv: text }).nullish(),
    openAccessPdf: z.object({ url: text }).nullish(),
  })
  .transform((paper) =>
    toRecord({
      ...paper,
      authors: paper.authors?.map(({ name }) => name),
      doi: paper.externalIds?.DOI,
      arxivId: paper.externalIds?.ArXiv,
      copies: [paper.openAccessPdf?.url],
    }),
  );
const One = Paper.transform((record) => [record]);
const Many = z.object({ data: z.array(Paper) }).transform(({ data }) => data);

export function semanticScholar(settings: Settings, get: HttpGet): Catalogue {
  const service = "Semantic Scholar";
  const papers = `${settings.CARREL_SEMANTIC_SCHOLAR_URL}/graph/v1/paper`;
  const key = settings.SEMANTIC_SCHOLAR_API_KEY;
  const request = (path: string, signal: AbortSignal, query?: string) => ({
    service,
    signal,
    url: withQuery(`${papers}/${path}`, { query, fields }),
    headers: key ? { "x-api-key": key } : undefined,
    // Without a key, 429 is its usual answer, and waiting seldom changes it.
    ...(key ? {} : { attempts: 1 }),
  });
  return {
    name: service,
    byDoi: (doi, signal) => getRecords(get, request(`DOI:${doiPath(doi)}`, signal), One),
    byArxivId: (id, signal) => getRecords(get, request(`ARXIV:${id}`, signal), One),
    byTitle: (title, signal) => getRecords(get, request("search/match", signal, searchWords(title).join(" ")), Many),
  };
}
