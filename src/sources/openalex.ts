import { z } from "zod";
import type { Settings } from "../settings/settings.ts";
import { type Catalogue, doiPath, getRecords, inPages, lenientList, searchWords, withQuery } from "./catalogue.ts";
import type { HttpGet } from "./http.ts";
import { doiOf, toListing } from "./listing.ts";
import type { SearchServices } from "./literature.ts";
import { toRecord } from "./records.ts";

const service = "OpenAlex";
const LONGEST_PAGE = 100;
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

const Fields = z.object({
  doi: text,
  title: text,
  publication_year: z.number().nullish(),
  biblio: z.object({ volume: text, issue: text, first_page: text, last_page: text }).nullish(),
  is_retracted: z.boolean().nullish(),
  authorships: z.array(z.object({ author: Named })).nullish(),
  abstract_inverted_index: z.record(z.string(), z.array(z.number())).nullish(),
  primary_location: Location.nullish(),
  best_oa_location: Location.nullish(),
  locations: z.array(Location).nullish(),
});

function recordOf(work: z.output<typeof Fields>) {
  const open = [work.best_oa_location, ...(work.locations ?? [])].filter((place) => place?.is_oa);
  return toRecord({
    title: work.title,
    authors: work.authorships?.map(({ author }) => author?.display_name),
    abstract: abstractOf(work.abstract_inverted_index ?? {}),
    year: work.publication_year,
    venue: work.primary_location?.source?.display_name,
    volume: work.biblio?.volume,
    issue: work.biblio?.issue,
    pages: work.biblio?.first_page && `${work.biblio.first_page}-${work.biblio.last_page ?? ""}`,
    doi: work.doi,
    copies: [...open.map((place) => place?.pdf_url), ...open.map((place) => place?.landing_page_url)],
    retracted: work.is_retracted,
  });
}

const Work = Fields.transform(recordOf);
const Listed = Fields.extend({ id: text, cited_by_count: z.number().nullish(), publication_date: text }).transform(
  (work) => {
    const openAlexId = /W\d+$/.exec(work.id ?? "")?.[0];
    return toListing(recordOf(work), {
      openAlexId,
      url: openAlexId && `https://openalex.org/${openAlexId}`,
      citationCount: work.cited_by_count,
      // The first of January stands for a day that it does not know.
      published: work.publication_date?.endsWith("-01-01") ? undefined : work.publication_date,
    });
  },
);
/** A whole work is several times as long. */
const SELECTED = [...Object.keys(Fields.shape), "id", "cited_by_count", "publication_date"].join(",");
const Results = z.object({ results: lenientList(Listed) }).transform(({ results }) => results);
const OneListed = Listed.transform((listing) => [listing]);
const One = Work.transform((record) => [record]);
const Many = z.object({ results: z.array(Work) }).transform(({ results }) => results);

export function openAlex(settings: Settings, get: HttpGet): Catalogue {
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

export function openAlexSearch(settings: Settings, get: HttpGet): SearchServices["openAlex"] {
  const works = `${settings.CARREL_OPENALEX_URL}/works`;
  const key = { api_key: settings.OPENALEX_API_KEY };
  const list = (query: Record<string, string>, most: number, signal: AbortSignal) =>
    inPages(most, LONGEST_PAGE, (page, size) => {
      const url = withQuery(works, {
        ...query,
        "per-page": String(size),
        page: String(page + 1),
        select: SELECTED,
        ...key,
      });
      return getRecords(get, { service, signal, url }, Results, "outage");
    });

  async function idOf(doi: string | undefined, signal: AbortSignal): Promise<string | undefined> {
    if (!doi) return undefined;
    const url = withQuery(`${works}/doi:${doiPath(doi)}`, key);
    return (await getRecords(get, { service, signal, url }, OneListed))[0]?.openAlexId;
  }

  return {
    name: service,
    search({ words, authors, from, until, most }, signal) {
      const filters = [
        ...authors.map((name) => `raw_author_name.search:${searchWords(name).join(" ")}`),
        from && `from_publication_date:${from}`,
        until && `to_publication_date:${until}`,
      ];
      return list({ search: searchWords(words).join(" "), filter: filters.filter(Boolean).join(",") }, most, signal);
    },
    async linked(paper, direction, most, signal) {
      const id = paper.openAlexId ?? (await idOf(doiOf(paper), signal));
      const filter = `${direction === "citers" ? "cites" : "cited_by"}:${id}`;
      return id ? list({ filter, sort: "cited_by_count:desc" }, most, signal) : [];
    },
    async byDois(dois, signal) {
      // A filter has no way to escape its own separators.
      const plain = dois.filter((doi) => !/[,|+\s]/.test(doi));
      return plain.length > 0 ? list({ filter: `doi:${plain.join("|")}` }, LONGEST_PAGE, signal) : [];
    },
  };
}
