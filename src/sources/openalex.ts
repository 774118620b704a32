import { z } from "zod";
import type { Settings } from "../settings/settings.ts";
import { type Catalogue, doiPath, getRecords, searchWords, withQuery } from "./catalogue.ts";
import type { HttpGet } from "./http.ts";
import { toRecord } from "./records.ts";

const text = z.string().nullish();
const Named = z.object({ display_name: text }).nullish();
const Location = z.object({ is_oa: z.boolean().nullish(), pdf_url: text, landing_page_url: text, source: Named });

/** OpenAlex gives an abstract as each word's positions. */
function abstractOf(positions: Record<string, number[]>): string {
  const placed = Object.entries(positions).flatMap(([word, places]) => places.map((place) => ({ word, place })));
  return placed
    .sort((a, b) => a.place - b.place)
    .map(({ word }) => word)
    .join(" ")
    .replace(/^Abstract (?=\p{Lu})/u, "");
}

const Work = z
  .object({
    doi: text,
    title: text,
    publication_year: z.number().nullish(),
    is_retracted: z.boolean().nullish(),
    authorships: z.array(z.object({ author: Named })).nullish(),
    abstract_inverted_index: z.record(z.string(), z.array(z.number())).nullish(),
    primary_location: Location.nullish(),
    best_oa_location: Location.nullish(),
    locations: z.array(Location).nullish(),
  })
  .transform((work) => {
    const open = [work.best_oa_location, ...(work.locations ?? [])].filter((place) => place?.is_oa);
    return toRecord({
      title: work.title,
      authors: work.authorships?.map(({ author }) => author?.display_name),
      abstract: abstractOf(work.abstract_inverted_index ?? {}),
      year: work.publication_year,
      venue: work.primary_location?.source?.display_name,
      doi: work.doi,
      copies: [...open.map((place) => place?.pdf_url), ...open.map((place) => place?.landing_page_url)],
      retracted: work.is_retracted,
    });
  });
const One = Work.transform((record) => [record]);
const Many = z.object({ results: z.array(Work) }).transform(({ results }) => results);

export function openAlex(settings: Settings, get: HttpGet): Catalogue {
  const service = "OpenAlex";
  const works = `${settings.CARREL_OPENALEX_URL}/works`;
  const key = { api_key: settings.OPENALEX_API_KEY };
  return {
    name: service,
    knowsOpenAccess: true,
    byDoi: (doi, signal) =>
      getRecords(get, { service, signal, url: withQuery(`${works}/doi:${doiPath(doi)}`, key) }, One),
    byTitle(title, signal) {
      const query = { filter: `title.search:${searchWords(title).join(" ")}`, "per-page": "10", ...key };
      return getRecords(get, { service, signal, url: withQuery(works, query) }, Many);
    },
  };
}
