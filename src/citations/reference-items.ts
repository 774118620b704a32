import type { PaperRecord } from "../sources/record.ts";

/** Only a record from a bibliography states its CSL type, publisher and editors. */
export type CitedPaper = Omit<PaperRecord, "pdfUrls"> & { type?: string; publisher?: string; editors?: string[] };

const PROCEEDINGS =
  /conference|proceedings(?! of the (?:national academy|royal society|ieee$))|workshop|symposium|meeting|neural information processing|会议/i;
const PREPRINT_SERVER = /^(?:arxiv\b|corr$)/i;
const GROUP =
  /\b(?:and|team|group|consortium|collaboration|committee|association|society|council|institutes?|university|organi[sz]ation)\b/i;
const SMALL_WORD = /^(?:an?|the|on|of|in|to|for|and|is|are)$/;

/** Catalogues leave tags in titles, and the CSL processor would read them as formatting. */
const plain = (text: string): string =>
  text
    .replace(/<\/?(?:i|b|em|strong|sub|sup|sc|scp|span|mml:\w+)(?:\s[^<>]*)?>/gi, "")
    .replace(/[\s\p{Cc}\p{Noncharacter_Code_Point}]+/gu, " ")
    .trim()
    .toWellFormed();

export type Name = { family: string; given: string } | { literal: string };

export function nameOf(author: string): Name {
  if (GROUP.test(author)) return { literal: author };
  if (/^[\p{sc=Han}\s,，]+$/u.test(author)) return { literal: author.replace(/[\s,，]/g, "") };
  const [, family, given] = /^([^,]+),\s*(.+)$/.exec(author) ?? [];
  if (family && given && !/^[JS]r\.?$/.test(given)) return { family, given };
  const [, first, last] = /^(.+?)\s+((?:\p{Ll}+\s+)*\S+(?:\s+[JS]r\.?)?)$/u.exec(author.replace(",", "")) ?? [];
  return first && last ? { family: last, given: first } : { literal: author };
}

const namesOf = ({ authors }: CitedPaper) => authors.map(plain).filter(Boolean).map(nameOf);

/** A venue from arXiv is free text that may have the numbers already, as "Phys.Lett.B573:94-100,2003" does. */
function placeIn(venue: string | undefined, paper: CitedPaper): { volume?: string; issue?: string; pages?: string } {
  if (!venue) return {};
  const numbers: string[] = venue.match(/\d+/g) ?? [];
  const [volume = "", issue = "", pages = ""] = [paper.volume, paper.issue, paper.pages].map((one) => plain(one ?? ""));
  const hasPages = pages.match(/\d+/g)?.every((page) => numbers.includes(page));
  return { ...(!numbers.includes(volume) && { volume, issue }), ...(!hasPages && { pages }) };
}

/** What a reference says of a record. CSL calls a preprint an "article". */
export function describe(paper: CitedPaper) {
  const { arxivId } = paper;
  const venue = paper.venue && !PREPRINT_SERVER.test(paper.venue) ? plain(paper.venue) : undefined;
  const published = PROCEEDINGS.test(venue ?? "") ? "paper-conference" : "article-journal";
  const type = venue ? published : arxivId ? "article" : "document";
  const url = paper.url ?? (arxivId && `https://arxiv.org/abs/${arxivId}`);
  return { type, title: plain(paper.title), names: namesOf(paper), venue, url, ...placeIn(venue, paper) } as const;
}

/** A record as CSL. What it lacks is left out, never guessed. */
export function asCsl(paper: CitedPaper, id: string): object {
  const { type, title, names, venue, url, volume, issue, pages } = describe(paper);
  const fields = {
    id,
    type: paper.type ?? type,
    // A style's title case would turn α into another symbol.
    title: title.replace(/(?<!\S)\p{sc=Greek}\S*/gu, '<span class="nocase">$&</span>'),
    author: names,
    editor: paper.editors?.map(plain).map(nameOf),
    issued: paper.year && { "date-parts": [[paper.year]] },
    "container-title": venue,
    volume,
    issue,
    page: pages,
    publisher: type === "article" ? "arXiv" : plain(paper.publisher ?? ""),
    number: type === "article" && paper.arxivId,
    DOI: plain(paper.doi ?? ""),
    URL: plain(url ?? ""),
  };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value));
}

/** Keys such as vaswani2017attention, in the papers' order: ASCII, and no two alike. */
export function citationKeys(papers: CitedPaper[]): string[] {
  const ascii = (text: string): string[] =>
    text
      .normalize("NFKD")
      .replace(/\p{M}/gu, "")
      .toLowerCase()
      .match(/[a-z]+/g) ?? [];
  const taken = new Set<string>();
  return papers.map((paper) => {
    const [first] = namesOf(paper);
    const name = first ? ascii("family" in first ? first.family : first.literal).join("") : "";
    const word = ascii(plain(paper.title)).find((one) => !SMALL_WORD.test(one)) ?? "";
    const stem = `${name.slice(0, 20) || "paper"}${paper.year ?? ""}${word.slice(0, 20)}`;
    let key = stem;
    for (let repeat = 2; taken.has(key) || key in Object.prototype; repeat++) key = `${stem}-${repeat}`;
    taken.add(key);
    return key;
  });
}
