/** Section numbers, and which of them can follow which. */

export interface SectionNumber {
  /** Without its closing dot: "4.1", "II" or "A". */
  printed: string;
  /** The heading's words. */
  title: string;
  /** The ways to read it: "I" and "C" may be Roman numerals or letters. */
  readings: Reading[];
}

export interface Reading {
  system: "arabic" | "roman" | "letter" | "chinese";
  path: number[];
}

const ROMAN = "I II III IV V VI VII VIII IX X XI XII XIII XIV XV XVI XVII XVIII XIX XX".split(" ");
const CHINESE = "一二三四五六七八九十";
const NUMBER =
  /^(?:(?:Chapter|CHAPTER|Appendix|APPENDIX|Section|§) ?)?(\d{1,3}(?:\. ?\d{1,2}(?=[. \u3400-\u9fff]))*|[IVX]{1,5}\.[A-Z](?:\.\d{1,2})*|[IVX]{2,5}(?:\.\d{1,2})*|[A-Z](?:\.\d{1,2})*)(?:[.:．)]? (?:[|–—] )?|\.(?=\p{Lu}\p{L})|[．、]|(?=[\u3400-\u9fff]))(?=[\p{L}“"‘(]|\d+-?\p{L})/u;

export function readNumber(text: string): SectionNumber | undefined {
  const chinese = /^第?([一二三四五六七八九十])[、章] ?/.exec(text);
  const match = chinese ?? NUMBER.exec(text);
  if (!match?.[1]) return undefined;
  const printed = match[1].replaceAll(" ", "");
  const [head = "", ...rest] = printed.split(".");
  const tail = rest.map((part) => (/\d/.test(part) ? Number(part) : part.charCodeAt(0) - 64));
  const readings: Reading[] = [];
  if (chinese) readings.push({ system: "chinese", path: [CHINESE.indexOf(head) + 1] });
  if (/^\d/.test(head)) readings.push({ system: "arabic", path: [Number(head), ...tail] });
  if (ROMAN.includes(head)) readings.push({ system: "roman", path: [ROMAN.indexOf(head) + 1, ...tail] });
  if (/^[A-Z]$/.test(head)) readings.push({ system: "letter", path: [head.charCodeAt(0) - 64, ...tail] });
  return { printed, title: text.slice(match[0].length), readings };
}

/** How many headings are missing if `next` follows `previous`; undefined if it cannot follow. */
export function skipped(previous: number[], next: number[]): number | undefined {
  const level = next.findIndex((part, at) => part !== previous[at]);
  if (level < 0) return undefined;
  const step = (next[level] ?? 0) - (previous[level] ?? 0);
  if (step < 1) return previous.length === 0 && next[0] === 0 ? 0 : undefined;
  return step - 1 + next.slice(level + 1).reduce((total, part) => total + part, 0);
}

interface Link<Item> {
  item: Item;
  path: number[];
  score: number;
  before: Link<Item> | undefined;
}

const SKIP_COST = 0.7;
const MOST_SKIPPED = 3;
const LOOK_BACK = 150;

/** The weightiest run of items that counts upwards, which tells headings from lists and table rows. */
export function bestSequence<Item>(items: { item: Item; path: number[]; weight: number }[]): Map<Item, number[]> {
  const links: Link<Item>[] = [];
  let best: Link<Item> | undefined;
  for (const { item, path, weight } of items) {
    const opening = weight - SKIP_COST * Math.min(skipped([], path) ?? 0, MOST_SKIPPED + 1);
    const link: Link<Item> = { item, path, score: opening, before: undefined };
    for (const before of links.slice(-LOOK_BACK)) {
      const missing = skipped(before.path, path);
      if (missing === undefined || missing > MOST_SKIPPED) continue;
      const score = before.score + weight - SKIP_COST * missing;
      if (score >= link.score) Object.assign(link, { score, before });
    }
    links.push(link);
    if (link.score > (best?.score ?? 0)) best = link;
  }
  const sequence: [Item, number[]][] = [];
  for (let link = best; link; link = link.before) sequence.push([link.item, link.path]);
  return new Map(sequence.reverse());
}
