/** Reads what follows `compare`: which papers, and which columns. */
import { CarrelError } from "../../errors.ts";
import { findPaperRefs } from "../../sources/references.ts";
import { compareWords } from "../../wording/compare.ts";

export interface Wish {
  /** Titles, ids, and numbers in the last list of results, such as "2" or "1-3". */
  names: string[];
  tags: string[];
  /** The papers of the thread are meant, alone or beside the named ones. */
  withFocus: boolean;
  /** How many of the latest reads are meant. */
  latest: number;
  columns: string[];
}

/** Phones turn two hyphens into a dash. An option's value runs to the next option. */
const OPTION = /(?:^|\s)(?:--|[—–])(?=[a-z])/i;
const QUOTED = /["“《]([^"”》]+)["”》]/g;
const HELD = /\uE000(\d+)\uE001/g;
const TAG =
  /(?:(?:all |my |our |the )*(?:papers |everything )?\btag(?:ged(?: with| as)? |[:：] ?)|(?<!\S)#(?!\d\d?\b)|标签[为是:：]\s*)([^\s,，;；、]+?)(?:的(?:论文|文章)?)?(?=[\s,，;；、]|$)/gi;
const BETWEEN = /\s*[,;，；、\n]\s*(?:and\s+)?|\s+(?:and|vs\.?|versus|with|against|to|&)\s+|\s*[和与跟]\s*/i;
const BETWEEN_COLUMNS = /\s*[,;，；、|]\s*(?:and\s+)?|\s+and\s+|[和与]/;
const COLUMNS = /(?<!\b(?:papers?|one|article))(?:^|\s)(?:on|by|in terms of|regarding)\s+(?!.*\s(?:on|by)\s)(.+)$/is;
const CHINESE_COLUMNS =
  /(?:在(.+)(?:方面|上)的?(?:异同|区别|差异|表现)?|的(?!论文|文章|异同|区别|差异)([^的]+)|的(?:异同|区别|差异))$/;
const FOCUS =
  /^(?:them(?: all)?|both|it|this(?: one| paper)?|(?:all )?(?:these|those|the)(?: two| three| \d+)?(?: papers)?(?: here| above| in this thread)?|它们?|这篇(?:论文)?|[这那](?:些|[几两三\d]篇)(?:论文|文章)?)$/i;
const LATEST =
  /^(?:the |my )?(?:last|latest) (two|three|four|five|\d+)(?: papers)?(?: (?:I|we) read)?$|^最近(?:读?的)?([两三四五]|\d+)篇(?:论文)?$/i;
const FIRST =
  /^(?:the )?(?:first|top) (two|three|four|five|\d\d?)(?: papers| results)?$|^前([两三四五]|\d\d?)[篇个](?:论文|结果)?$/i;
const COUNTS = [/two|两/i, /three|三/i, /four|四/i, /five|五/i];
const BESIDE_FOCUS = /^(?:(?:with|to|against)\s+|[和与跟])/i;
const LEAST_TITLE_CHARACTERS = 12;

const isId = (word: string): boolean => /^[\da-f]{12}$/.test(word) || findPaperRefs(word).length > 0;

function amountIn(piece: string, pattern: RegExp): number {
  const amount = pattern.exec(piece)?.slice(1).find(Boolean);
  return amount ? Number(amount) || COUNTS.findIndex((words) => words.test(amount)) + 2 : 0;
}

/** Ids need nothing but a space between them. */
function apartFromIds(piece: string): string[] {
  const words = piece.replace(/\b(arxiv|doi):?\s+(?=\d)/gi, "$1:").split(/\s+/);
  return words
    .map((word) => (isId(word) ? `\n${word}\n` : word))
    .join(" ")
    .split("\n");
}

/** `titles` are those of the library: a whole title is never split at its commas or its "and". */
export function readWish(text: string, titles: string[] = []): Wish {
  const held: string[] = [];
  const hold = (words: string): string => `\uE000${held.push(words) - 1}\uE001`;
  const release = (piece: string): string => piece.replace(HELD, (_, index) => held[Number(index)] ?? "").trim();
  let rest = text.replace(/[\uE000\uE001]/g, "");
  const present = titles.filter((title) => rest.toLowerCase().includes(title.toLowerCase()));
  rest = rest.replace(QUOTED, (_, inside) => hold(inside));
  for (const title of present.sort((a, b) => b.length - a.length)) {
    if (title.length >= LEAST_TITLE_CHARACTERS) rest = rest.replace(new RegExp(RegExp.escape(title), "giu"), hold);
  }

  const [first = "", ...options] = rest.split(OPTION);
  const [tags, columns]: [string[], string[]] = [[], []];
  for (const option of options) {
    const [, name = "", value = ""] = /^([^\s=]*)[\s=]*(.*)$/s.exec(option) ?? [];
    const list = release(value).split(/\s*[,;，；、]\s*/);
    if (/^(?:by|columns?)$/i.test(name) && value) columns.push(...list);
    else if (/^tags?$/i.test(name) && value) tags.push(...list);
    else throw new CarrelError("bad_option", compareWords.badOption(release(name)));
  }
  const tail = columns.length === 0 ? (COLUMNS.exec(first) ?? CHINESE_COLUMNS.exec(first)) : null;
  columns.push(...(tail?.[1] ?? tail?.[2] ?? "").split(BETWEEN_COLUMNS).map(release));
  const head = first.slice(0, tail?.index).trim();
  const pieces = head
    .replace(BESIDE_FOCUS, "")
    .replace(TAG, (_, tag) => {
      tags.push(release(tag));
      return ",";
    })
    .replace(HELD, ",$&,")
    .split(BETWEEN)
    .flatMap((piece) => (piece.includes("\uE000") ? piece : apartFromIds(piece)))
    .map((piece) => piece.trim().replace(/^(?:and|vs\.?|versus|with|against|to|papers?)(?:\s+|$)|[.?!。？！]$/gi, ""))
    .filter(Boolean);
  const names = pieces
    .filter((piece) => !FOCUS.test(piece) && !LATEST.test(piece))
    .map((piece) => (FIRST.test(piece) ? `1-${amountIn(piece, FIRST)}` : release(piece)));
  return {
    names,
    tags,
    withFocus:
      BESIDE_FOCUS.test(head) ||
      pieces.some((piece) => FOCUS.test(piece) && !/^the$/i.test(piece)) ||
      pieces.length + tags.length === 0,
    latest: Math.max(0, ...pieces.map((piece) => amountIn(piece, LATEST))),
    columns: columns.filter(Boolean),
  };
}

/** It can only mean papers, where "compare the two baselines" may be a question about one. */
export const isPlainlyOfPapers = ({ names, tags }: Wish): boolean => tags.length > 0 || names.some(isId);
