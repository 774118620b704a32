import { z } from "zod";
import type { Settings } from "../settings/settings.ts";
import { type Catalogue, doiPath, getRecords, withQuery } from "./catalogue.ts";
import type { HttpGet } from "./http.ts";
import { toRecord } from "./records.ts";

const text = z.string().nullish();

const Work = z
  .object({
    doi: z.string(),
    title: text,
    year: z.number().nullish(),
    journal_name: text,
    z_authors: z.array(z.object({ raw_author_name: text })).nullish(),
    oa_locations: z.array(z.object({ url_for_pdf: text, url_for_landing_page: text })),
  })
  .transform(({ oa_locations: open, ...work }) => [
    toRecord({
      title: work.title,
      authors: work.z_authors?.map((author) => author.raw_author_name),
      year: work.year,
      venue: work.journal_name,
      doi: work.doi,
      copies: [...open.map((place) => place.url_for_pdf), ...open.map((place) => place.url_for_landing_page)],
    }),
  ]);

export function unpaywall(settings: Settings, get: HttpGet): Catalogue {
  const service = "Unpaywall";
  const email = settings.CARREL_CONTACT_EMAIL;
  // Unpaywall answers no one who gives no address.
  if (!email) return { name: service };
  return {
    name: service,
    knowsOpenAccess: true,
    byDoi(doi, signal) {
      const url = withQuery(`${settings.CARREL_UNPAYWALL_URL}/${doiPath(doi)}`, { email });
      return getRecords(get, { service, signal, url }, Work);
    },
  };
}
