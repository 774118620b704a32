import { z } from "zod";
import type { Settings } from "../settings/settings.ts";
import { type Catalogue, doiPath, getRecords } from "./catalogue.ts";
import type { HttpGet } from "./http.ts";
import { toRecord } from "./records.ts";

/** The publisher's journals share the older prefix, but have letters after it. */
const PREPRINT_DOI = /^10\.(?:1101|64898)\/\d[\d.]+$/;

const Version = z.object({
  doi: z.string(),
  title: z.string(),
  authors: z.string(),
  version: z.coerce.number(),
  date: z.string().nullish(),
  abstract: z.string().nullish(),
  server: z.string().nullish(),
});

const latestVersion = (site: string) =>
  z.object({ collection: z.array(Version) }).transform(({ collection }) =>
    collection
      .sort((a, b) => b.version - a.version)
      .slice(0, 1)
      .map((paper) =>
        toRecord({
          ...paper,
          authors: paper.authors.split(";").map((name) => name.split(",").reverse().join(" ")),
          year: Number(paper.date?.slice(0, 4)),
          venue: paper.server,
          copies: [`${site}/content/${doiPath(paper.doi)}v${paper.version}.full.pdf`],
        }),
      ),
  );

export function biorxiv(settings: Settings, get: HttpGet): Catalogue {
  const service = "bioRxiv";
  const sites = { biorxiv: settings.CARREL_BIORXIV_URL, medrxiv: settings.CARREL_MEDRXIV_URL };
  return {
    name: service,
    async byDoi(doi, signal) {
      if (!PREPRINT_DOI.test(doi)) return [];
      for (const [server, site] of Object.entries(sites)) {
        const url = `${settings.CARREL_BIORXIV_API_URL}/details/${server}/${doi}`;
        const found = await getRecords(get, { service, signal, url }, latestVersion(site));
        if (found.length > 0) return found;
      }
      return [];
    },
  };
}
