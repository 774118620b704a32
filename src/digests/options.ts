import { CarrelError } from "../errors.ts";
import { CATEGORIES } from "../sources/arxiv-listing-categories.ts";
import { digestFaults } from "../wording/digest-faults.ts";
import { closest } from "./closest.ts";

const NAMES = {
  name: ["name"],
  about: ["about", "sentence"],
  categories: ["categories", "category"],
  like: ["like", "examples", "example"],
  library: ["library"],
  authors: ["authors", "author", "follow"],
  exclude: ["exclude"],
  time: ["time", "at"],
  zone: ["zone", "timezone", "tz"],
  days: ["days"],
  size: ["size"],
  votes: ["votes"],
  emoji: ["emoji", "reaction"],
};

export type OptionName = keyof typeof NAMES;
/** As typed. */
export type Options = Partial<Record<OptionName, string>>;

const OPTION_NAMES = Object.keys(NAMES) as OptionName[];
const LISTS: OptionName[] = ["categories", "like", "authors", "exclude", "days", "emoji"];
export const SETTING_NAMES: OptionName[] = ["time", "zone", "days", "size", "votes", "emoji"];

export const optionNamed = (word: string): OptionName | undefined =>
  OPTION_NAMES.find((name) => NAMES[name].includes(word.toLowerCase()));

const QUOTED = /["“”「][^"“”「」]*["“”」]/g;
/** Phones turn two hyphens into a dash. */
const MARKED = /(?<=^|\s)(?:(?:--|—)([a-z]+)[=:]?|([a-z]+)[:：=])/gi;
const BARE = /(?<=^|\s)(?:--|—)?([a-z]+)(?:[:：=]|(?=\s|$))/gi;

export const unquoted = (text: string): string =>
  text
    .replace(/["“”「」]/g, " ")
    .replace(/\s+/g, " ")
    .trim()
    .replace(/^['‘](.*)['’]$/, "$1");

/**
 * Splits text at its options, written `size: 3`, `size=3` or `--size 3`. A value runs to the next option, so it needs
 * no quotes, which a shell would take away. With `bare`, the names of settings need no mark.
 */
export function readOptions(text: string, { bare = false } = {}): { lead: string; options: Options } {
  const masked = text.replace(QUOTED, (quoted) => "_".repeat(quoted.length));
  const marks = [...masked.matchAll(bare ? BARE : MARKED)].flatMap((match) => {
    const word = match[1] ?? match[2] ?? "";
    const name = optionNamed(word);
    if (name) return [{ name, start: match.index, end: match.index + match[0].length }];
    // A colon also stands in sentences and links, so only a near miss counts as a mistyped option.
    const near = word.length > 3 ? closest(word, OPTION_NAMES) : [];
    if (match[0].startsWith("--") || (!bare && near.length > 0))
      throw new CarrelError("unknown_option", digestFaults.unknownOption(word, near));
    return [];
  });
  const options: Options = {};
  for (const [index, { name, end }] of marks.entries()) {
    const value = text.slice(end, marks[index + 1]?.start).trim();
    options[name] = LISTS.includes(name) && options[name] ? `${options[name]}, ${value}` : value;
  }
  return { lead: text.slice(0, marks[0]?.start).trim(), options };
}

export const isNone = (value: string): boolean => /^(none|off|no|default|无|关闭?)$/i.test(unquoted(value));

/** The parts between commas, or each quoted part. */
export function listIn(value: string): string[] {
  const parts = value.match(new RegExp(`${QUOTED.source}|[^,，、;"“”「]+`, "g")) ?? [];
  return isNone(value) ? [] : [...new Set(parts.map(unquoted).filter(Boolean))];
}

export const categoryNamed = (word: string): string | undefined =>
  CATEGORIES.find((category) => category.toLowerCase() === word.toLowerCase());

export function readCategories(value: string): string[] {
  const words = unquoted(value).match(/[^\s,，、+]+/g) ?? [];
  const categories = words.map((word) => {
    const category = categoryNamed(word);
    if (category) return category;
    const sameClass = CATEGORIES.filter((known) => known.toLowerCase().endsWith(`.${word.toLowerCase()}`));
    const near = sameClass.length > 0 ? sameClass.slice(0, 3) : closest(word, CATEGORIES);
    throw new CarrelError("unknown_category", digestFaults.unknownCategory(word, near));
  });
  return [...new Set(categories)];
}

/** The first word must be a category. Later ones are, while they look like one: "physics" may begin the sentence. */
export function splitCategories(lead: string): { categories: string[]; rest: string } {
  const words = [...lead.matchAll(/[^\s,，、+"“「]+|["“「]/g)];
  const isCategory = ({ 0: word, index }: RegExpExecArray, position: number): boolean => {
    if (!/^[a-z]/i.test(word)) return false;
    if (position === 0) return true;
    if (categoryNamed(word)) return /[.-]/.test(word) || /[,+]\s*$/.test(lead.slice(0, index));
    return /^[a-z-]{2,}\.[a-z-]+$/i.test(word) && (/\.[A-Z]{2,3}$/.test(word) || closest(word, CATEGORIES).length > 0);
  };
  const end = words.find((word, position) => !isCategory(word, position))?.index ?? lead.length;
  return { categories: readCategories(lead.slice(0, end)), rest: lead.slice(end) };
}
