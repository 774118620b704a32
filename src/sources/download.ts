import { decodeHTMLAttribute } from "entities";
import { CarrelError } from "../errors.ts";
import { sourceWords } from "../wording/sources.ts";
import type { HttpGet, HttpReply, HttpRequest } from "./http.ts";
import type { FetchedPaper } from "./record.ts";

export type Pdf = NonNullable<FetchedPaper["pdf"]>;

/** PDF readers accept a header anywhere in this many bytes. */
const HEADER_WITHIN = 1024;
const PAGE_HEAD_BYTES = 1_000_000;

export const isPdf = (bytes: Buffer): boolean => bytes.subarray(0, HEADER_WITHIN).includes("%PDF-");

/** A paper's page that gave no PDF. Its DOI may still lead to one. */
export class LandingPageError extends CarrelError {
  readonly doi: string | undefined;

  constructor(failure: CarrelError, doi: string | undefined) {
    super(failure.code, failure.wording, failure);
    this.doi = doi;
  }
}

/** The tags that publishers put on a paper's page for Google Scholar. */
function citationTags({ bytes }: HttpReply): Map<string, string> {
  const tags = new Map<string, string>();
  for (const [tag] of bytes.toString("utf8", 0, PAGE_HEAD_BYTES).matchAll(/<meta\s[^<>]{1,2000}>/gi)) {
    const name = /\s(?:name|property)\s*=\s*["']?(citation_\w+)/i.exec(tag)?.[1]?.toLowerCase();
    const content = /\scontent\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))/i.exec(tag)?.slice(1).find(Boolean);
    if (name && content && !tags.has(name)) tags.set(name, decodeHTMLAttribute(content).trim());
  }
  return tags;
}

function whyNotPdf({ status, bytes, url }: HttpReply): CarrelError | undefined {
  const { host } = new URL(url);
  if (status === 404 || status === 410)
    return new CarrelError("link_not_found", sourceWords.linkNotFound(host, status));
  if (status !== 200) return new CarrelError("link_refused", sourceWords.linkRefused(host, status));
  if (bytes.length === 0) return new CarrelError("file_empty", sourceWords.emptyDownload(host));
  if (isPdf(bytes)) return undefined;
  const isPage = /<(?:!doctype html|html|head|body|meta|script)/i.test(bytes.toString("latin1", 0, HEADER_WITHIN));
  return new CarrelError("file_not_pdf", isPage ? sourceWords.webPage(host) : sourceWords.otherFile(host));
}

/** The PDF at a link, or the one that the page there names. Its `url` is the one asked for: redirects often expire. */
export async function downloadPdf(get: HttpGet, request: HttpRequest): Promise<Pdf> {
  const reply = await get(request);
  const failure = whyNotPdf(reply);
  if (!failure) return { bytes: reply.bytes, url: request.url };
  if (failure.code !== "file_not_pdf") throw failure;

  const tags = citationTags(reply);
  const named = tags.get("citation_pdf_url");
  const url = named && URL.parse(named, reply.url)?.href;
  if (!url) throw new LandingPageError(failure, tags.get("citation_doi"));
  const file = await get({ url, signal: request.signal, attempts: request.attempts });
  const fileFailure = whyNotPdf(file);
  if (fileFailure) throw new LandingPageError(fileFailure, tags.get("citation_doi"));
  return { bytes: file.bytes, url };
}
