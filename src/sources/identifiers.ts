import type { PaperRef } from "./record.ts";

export type ArxivRef = Extract<PaperRef, { kind: "arxiv" }>;

/** An id, a DOI or a link, and where it stands in a text. */
export interface Mention {
  ref: PaperRef;
  start: number;
  end: number;
  /** False for a link to any web page, and for a number that only has the shape of an arXiv id. */
  isPaper: boolean;
}

const OLD_ARCHIVES =
  "acc-phys|adap-org|alg-geom|ao-sci|astro-ph|atom-ph|bayes-an|chao-dyn|chem-ph|cmp-lg|comp-gas|cond-mat|cs|dg-ga|" +
  "funct-an|gr-qc|hep-ex|hep-lat|hep-ph|hep-th|math-ph|math|mtrl-th|nlin|nucl-ex|nucl-th|patt-sol|physics|plasm-ph|" +
  "q-alg|q-bio|quant-ph|solv-int|supr-con";
const ARXIV_ID = String.raw`(?:\d{4}\.\d{4,5}|(?:${OLD_ARCHIVES})(?:\.[a-z-]{2,9})?/\d{7})(?:v\d{1,3})?`;
const WHOLE_ARXIV_ID = new RegExp(`^${ARXIV_ID}$`, "i");
const ARXIV_ID_IN_PATH = new RegExp(String.raw`/(?:arxiv:)?(${ARXIV_ID})(?!\d)`, "i");
const ARXIV_HOST = /(?:^|\.)(?:arxiv\.org|alphaxiv\.org|ar5iv\.org|xxx\.lanl\.gov)$/;
const ARXIV_MIRROR = /^(?:www\.)?(?:(?:huggingface\.co|hf\.co)\/papers|papers\.cool\/arxiv|scirate\.com\/arxiv)\//;
const PAPER_PAGES = [
  /^openreview\.net\/(?:forum|pdf)/,
  /^aclanthology\.org\/(?:[A-Z]\d\d-\d|\d{4}\.)/,
  /^(?:proceedings|papers)\.(?:neurips\.cc|nips\.cc)\/paper/,
  /^(?:proceedings\.mlr\.press\/v\d+\/.|jmlr\.org\/papers\/v\d+\/.|openaccess\.thecvf\.com\/content)/,
  /^(?:pubmed\.ncbi\.nlm\.nih\.gov\/\d|(?:pmc\.)?ncbi\.nlm\.nih\.gov\/(?:pmc\/)?articles\/)/,
  /^(?:ieeexplore\.ieee\.org\/(?:abstract\/)?document\/|sciencedirect\.com\/science\/article\/)/,
];

/** Old Wiley DOIs hold a part in angle brackets; anywhere else a bracket ends the link. */
const TAIL = String.raw`(?:<\d*:[\w:.-]+>|[^\s<>"\x60|“”‘’「」『』《》〈〉【】（）、，。；：！？…\uE000])+`;
const BARE_HOST = String.raw`(?:[a-z\d-]{1,63}\.){1,5}(?:org|com|net|edu|gov|co|cc|io|cn|press|cool)/`;
const MENTION = new RegExp(
  [
    String.raw`\[[^\[\]\n]{0,400}\]\((?<linked>https?://(?:[^\s()]|\([^\s()]*\))+)\)`,
    String.raw`<(?<wrapped>https?://[^\s<>|]+)\|[^<>\n]*>`,
    String.raw`(?<link>(?:https?://|(?<![a-z\d.@/-])${BARE_HOST})${TAIL})`,
    String.raw`(?:\bdoi\s?[:：]?\s?|(?<![a-z\d.]))(?<doi>10\.\d{4,9}(?:/|%2f)${TAIL})`,
    String.raw`(?:(?<prefix>arxiv\s?[:：./]?\s?|\babs/)|(?<![a-z\d]|\d[.]))(?<arxiv>${ARXIV_ID})(?:\.pdf)?` +
      String.raw`(?![a-z\d]|\.\d)(?:\s?\[[a-z-]+(?:\.[a-z-]+)?\])?`,
  ].join("|"),
  "giu",
);

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** An id such as `1706.03762v5` or `math.CA/0611800`, whose subject class is no part of arXiv's own form. */
export function parseArxivId(text: string): ArxivRef | undefined {
  if (!WHOLE_ARXIV_ID.test(text)) return undefined;
  const [, name = "", version] = /^(.+?)(?:v(\d+))?$/.exec(text.toLowerCase()) ?? [];
  const id = name.replace(/\.[a-z-]+\//, "/");
  return Number(version) > 0 ? { kind: "arxiv", id, version: Number(version) } : { kind: "arxiv", id };
}

/** Whether arXiv could have issued the id: numbers had four digits from April 2007, and five from 2015. */
function couldBeIssued(id: string): boolean {
  if (id.includes("/")) return true;
  const month = id.slice(0, 4);
  return /^[0-3]\d(?:0[1-9]|1[0-2])$/.test(month) && month >= "0704" && id.length === (month < "1501" ? 9 : 10);
}

/** arXiv's own DOIs name the arXiv paper. */
export function refOfDoi(doi: string): Extract<PaperRef, { kind: "arxiv" | "doi" }> {
  const lower = doi.toLowerCase();
  return parseArxivId(/^10\.48550\/arxiv\.(.+)$/.exec(lower)?.[1] ?? "") ?? { kind: "doi", doi: lower };
}

function doiInLink(url: URL, place: string): string | undefined {
  const nature = /^nature\.com\/articles\/([\w.-]+)$/.exec(place);
  if (nature) return `10.1038/${nature[1]}`;
  const inQuery = ["id", "doi"]
    .map((name) => url.searchParams.get(name) ?? "")
    .find((id) => /^10\.\d{4,9}\/./.test(id));
  const doi = /\/(10\.\d{4,9}\/.+?)\/?$/.exec(place)?.[1] ?? inQuery;
  if (!doi || /^(?:dx\.)?doi\.org\//.test(place)) return doi;
  if (/^(?:bio|med)rxiv\.org\//.test(place)) return /^[\d.]+\/[\d.]*\d/.exec(doi)?.[0];
  if (place.startsWith("academic.oup.com/")) return doi.replace(/\/\d{6,}$/, "");
  return doi.replace(/\/(?:full|fulltext(?:\.html)?|abstract|meta|e?pdf|html|figures|references)$/i, "");
}

export function readLink(link: string): Pick<Mention, "ref" | "isPaper"> | undefined {
  const url = URL.parse(/^https?:/i.test(link) ? link : `https://${link}`);
  if (!url) return undefined;
  url.hash = "";
  const place = url.hostname.replace(/^www\./, "") + decoded(url.pathname);
  if (ARXIV_HOST.test(url.hostname) || ARXIV_MIRROR.test(place)) {
    const ref = parseArxivId(ARXIV_ID_IN_PATH.exec(place)?.[1] ?? "");
    if (ref) return { ref, isPaper: true };
  }
  const isPdf = /\.pdf$/i.test(url.pathname);
  const doi = isPdf ? undefined : doiInLink(url, place);
  if (doi) return { ref: refOfDoi(doi), isPaper: true };
  return { ref: { kind: "url", url: url.href }, isPaper: isPdf || PAPER_PAGES.some((page) => page.test(place)) };
}

const OPENER_OF: Record<string, string> = { ")": "(", "]": "[", "}": "{" };

/** Drops what the sentence has stuck to a link: the next link, Chinese words, punctuation, an unmatched bracket. */
function withoutSentence(token: string): string {
  let kept = token.split(/[,;](?=https?:|arxiv|doi|10\.\d{4,9}\/|\d{4}\.\d{4})/i)[0] ?? "";
  kept = /^.*\.pdf(?=\p{sc=Han}|$)/iu.exec(kept)?.[0] ?? kept.replace(/(?<![/=\p{sc=Han}])\p{sc=Han}.*$/u, "");
  for (;;) {
    const last = kept.at(-1) ?? "";
    const opener = OPENER_OF[last];
    const stray = opener ? kept.split(last).length > kept.split(opener).length : /[.,;:!?'*_~]/.test(last);
    if (!stray) return kept;
    kept = kept.slice(0, -1);
  }
}

function readMatch(match: RegExpExecArray): Mention | undefined {
  const { linked, wrapped, link, doi, prefix, arxiv } = match.groups ?? {};
  const loose = link ?? doi ?? "";
  const kept = withoutSentence(loose);
  const span = { start: match.index, end: match.index + match[0].length - (loose.length - kept.length) };
  if (arxiv) {
    const ref = parseArxivId(arxiv);
    return ref && { ...span, ref, isPaper: Boolean(prefix) || couldBeIssued(ref.id) };
  }
  if (doi) {
    const name = decoded(kept.replace(/[?#]\w.*$/, ""));
    return /\/./.test(name) ? { ...span, ref: refOfDoi(name), isPaper: true } : undefined;
  }
  const read = readLink(linked ?? wrapped ?? kept);
  return read && { ...span, ...read };
}

export function findMentions(text: string): Mention[] {
  const mentions: Mention[] = [];
  const pattern = new RegExp(MENTION);
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const mention = readMatch(match);
    if (!mention) continue;
    mentions.push(mention);
    pattern.lastIndex = Math.max(mention.end, mention.start + 1);
  }
  return mentions;
}
