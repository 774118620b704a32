import { z } from "zod";
import type { Settings } from "../settings/settings.ts";
import { type Catalogue, doiPath, getRecords, withQuery } from "./catalogue.ts";
import type { HttpGet } from "./http.ts";
import { toRecord } from "./records.ts";

const text = z.string().nullish();
const texts = z.array(z.string()).nullish();

const Work = z
  .object({
    DOI: z.string(),
    title: texts,
    subtitle: texts,
    author: z.array(z.object({ given: text, family: text, name: text })).nullish(),
    abstract: text,
    issued: z.object({ "date-parts": z.array(z.array(z.number().nullable())) }).nullish(),
    "container-title": texts,
    "updated-by": z.array(z.object({ type: text })).nullish(),
  })
  .transform((work) => {
    const [title = "", subtitle = ""] = [work.title?.[0], work.subtitle?.[0]];
    return toRecord({
      title: title && !title.includes(subtitle) ? `${title}: ${subtitle}` : title,
      authors: work.author?.map(({ given, family, name }) => name ?? `${given ?? ""} ${family ?? ""}`),
      abstract: work.abstract,
      year: work.issued?.["date-parts"][0]?.[0],
      venue: work["container-title"]?.[0],
      doi: work.DOI,
      retracted: work["updated-by"]?.some(({ type }) => type === "retraction"),
    });
  });
const One = z.object({ message: Work }).transform(({ message }) => [message]);
const Many = z.object({ message: z.object({ items: z.array(Work) }) }).transform(({ message }) => message.items);

export function crossref(settings: Settings, get: HttpGet): Catalogue {
  const service = "Crossref";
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
