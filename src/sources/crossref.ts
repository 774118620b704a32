import { z } from "zod";
import type { Settings } from "../settings/settings.ts";
import { type Catalogue, doiPath, getRecords, lenientList, searchWords, withQuery } from "./catalogue.ts";
import type { HttpGet } from "./http.ts";
import { type SearchService, toListing } from "./listing.ts";
import { toRecord } from "./records.ts";

const service = "Crossref";
const text = z.string().nullish();
const texts = z.array(z.string()).nullish();

const Fields = z.object({
  DOI: z.string(),
  title: texts,
  subtitle: texts,
  author: z.array(z.object({ given: text, family: text, name: text })).nullish(),
  abstract: text,
  issued: z.object({ "date-parts": z.array(z.array(z.number().nullable())) }).nullish(),
  "container-title": texts,
  volume: text,
  issue: text,
  page: text,
  "article-number": text,
  "updated-by": z.array(z.object({ type: text })).nullish(),
});

function recordOf(work: z.output<typeof Fields>) {
  const [title = "", subtitle = ""] = [work.title?.[0], work.subtitle?.[0]];
  return toRecord({
    title: title && !title.includes(subtitle) ? `${title}: ${subtitle}` : title,
    authors: work.author?.map(({ given, family, name }) => name ?? `${given ?? ""} ${family ?? ""}`),
    abstract: work.abstract,
    year: work.issued?.["date-parts"][0]?.[0],
    venue: work["container-title"]?.[0],
    volume: work.volume,
    issue: work.issue,
    pages: work.page ?? work["article-number"],
    doi: work.DOI,
    retracted: work["updated-by"]?.some(({ type }) => type === "retraction"),
  });
}

const Work = Fields.transform(recordOf);
const Listed = Fields.extend({ "is-referenced-by-count": z.number().nullish() }).transform((work) => {
  const parts = work.issued?.["date-parts"][0] ?? [];
  const published = parts.map((part) => String(part).padStart(2, "0")).join("-");
  return toListing(recordOf(work), { citationCount: work["is-referenced-by-count"], published });
});
const Results = z
  .object({ message: z.object({ items: lenientList(Listed) }) })
  .transform(({ message }) => message.items);
const One = z.object({ message: Work }).transform(({ message }) => [message]);
const Many = z.object({ message: z.object({ items: z.array(Work) }) }).transform(({ message }) => message.items);

export function crossref(settings: Settings, get: HttpGet): Catalogue {
  const works = `${settings.CARREL_CROSSREF_URL}/works`;
  const mailto = settings.CARREL_CONTACT_EMAIL;
  return {
    name: service,
    byDoi: (doi, signal) =>
      getRecords(get, { service, signal, url: withQuery(`${works}/${doiPath(doi)}`, { mailto }) }, One),
    byTitle: (title, signal) =>
      getRecords(
        get,
        { service, signal, url: withQuery(works, { "query.bibliographic": title, rows: "5", mailto }) },
        Many,
      ),
  };
}

export function crossrefSearch(settings: Settings, get: HttpGet): SearchService {
  return {
    name: service,
    search({ words, authors, from, until, most }, signal) {
      const url = withQuery(`${settings.CARREL_CROSSREF_URL}/works`, {
        "query.bibliographic": searchWords(words).join(" "),
        "query.author": searchWords(authors.join(" ")).join(" "),
        filter: [from && `from-pub-date:${from}`, until && `until-pub-date:${until}`].filter(Boolean).join(","),
        rows: String(most),
        mailto: settings.CARREL_CONTACT_EMAIL,
      });
      return getRecords(get, { service, signal, url }, Results, "outage");
    },
  };
}
