import { z } from "zod";
import { type HttpGet, type HttpRequest, outage } from "./http.ts";
import type { PaperRecord } from "./record.ts";

export type Lookup = (query: string, signal: AbortSignal) => Promise<PaperRecord[]>;

/** A service that knows papers. A lookup gives nothing when it does not know the paper, and throws when it is down. */
export interface Catalogue {
  name: string;
  /** Whether its silence about an open copy means that there is none. */
  knowsOpenAccess?: boolean;
  byDoi?: Lookup;
  byTitle?: Lookup;
  byArxivId?: Lookup;
}

/** Other catalogues are asked at the same time, so one is not pressed for long. */
const ATTEMPTS = 2;

export function withQuery(address: string, query: Record<string, string | undefined>): string {
  const given = Object.entries(query).flatMap(([name, value]): [string, string][] => (value ? [[name, value]] : []));
  return given.length > 0 ? `${address}?${new URLSearchParams(given)}` : address;
}

/** A DOI inside a path. Slashes stay, as not every service decodes them, except where they would climb the path. */
export function doiPath(doi: string): string {
  const encoded = encodeURIComponent(doi);
  return /\/\.\.?(?:\/|$)/.test(doi) ? encoded : encoded.replaceAll("%2F", "/");
}

/** Search syntax differs by service, and none of it survives this. */
export const searchWords = (title: string): string[] => title.toLowerCase().match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];

/** One odd item does not spoil a list. A list of nothing else means that the service has changed its form. */
export function lenientList<Item>(item: z.ZodType<Item>) {
  return z.array(z.unknown()).transform((items, context) => {
    const read = items.map((one) => item.safeParse(one)).filter(({ success }) => success);
    if (items.length > 0 && read.length === 0) context.addIssue("No item is readable");
    return read.map(({ data }) => data);
  });
}

/** A search has no missing page, so its callers count a 404 as an outage. */
export async function getRecords<Item = PaperRecord>(
  get: HttpGet,
  request: HttpRequest & { service: string },
  schema: z.ZodType<(Item | undefined)[]>,
  ifMissing: "empty" | "outage" = "empty",
): Promise<Item[]> {
  const reply = await get({ attempts: ATTEMPTS, ...request });
  if (reply.status === 404 && ifMissing === "empty") return [];
  if (reply.status !== 200) throw outage(request.service, `HTTP ${reply.status}`);
  try {
    return schema.parse(JSON.parse(new TextDecoder().decode(reply.bytes))).filter((record) => record !== undefined);
  } catch (cause) {
    throw outage(request.service, "unreadable reply", { cause });
  }
}

/** Up to `most` items, from pages that count from 0. */
export async function inPages<Item>(
  most: number,
  longest: number,
  fetchPage: (page: number, size: number) => Promise<Item[]>,
): Promise<Item[]> {
  const size = Math.min(most, longest);
  const items: Item[] = [];
  for (let page = 0; page * size < most; page++) {
    const found = await fetchPage(page, size);
    items.push(...found);
    // A full page may have lost a few unreadable items.
    if (found.length < size * 0.9) break;
  }
  return items.slice(0, most);
}
