import { CarrelError } from "../errors.ts";
import { screenFaults } from "../wording/screen-faults.ts";

/** Unquoted, these take every word up to the next option. */
const SENTENCES = ["criteria", "directions"] as const;
const WORDS = ["tag", "model", "reasoning", "style"] as const;
const SWITCHES = ["auto", "people", "send", "once", "status", "dry-run", "last-import"] as const;

export type ScreenOptions = Partial<
  Record<(typeof SENTENCES | typeof WORDS)[number], string> & Record<(typeof SWITCHES)[number], true>
>;

/** Phones turn two hyphens into a dash. */
const OPTION = /(?<=^|\s)(?:--|[—–])([a-z][a-z-]*)(?:=|(?=\s|$))/gi;
const isOneOf = <Name extends string>(names: readonly Name[], name: string): name is Name =>
  names.some((known) => known === name);

/** The first option from here on. A word after a dash is one only if it is known. */
function nextOption(text: string) {
  return [...text.matchAll(OPTION)].find(
    ([written, name = ""]) =>
      written.startsWith("--") || isOneOf([...SENTENCES, ...WORDS, ...SWITCHES], name.toLowerCase()),
  );
}

/** Where the quote that starts the text closes. Criteria may have quoted phrases of their own. */
function closingQuote(text: string): number | undefined {
  let depth = 0;
  for (const { index } of text.matchAll(/["“”]/g)) {
    const [before, after] = [text[index - 1] ?? " ", text[index + 1] ?? " "];
    if (index === 0 || ((index === 1 || /[\s(]/.test(before)) && /\S/.test(after))) depth++;
    else if (depth > 1) depth--;
    else if (/\s/.test(after)) return index;
  }
  return undefined;
}

/** A value and the text after it. */
function valueIn(text: string, isSentence: boolean): [string, string] {
  const closing = /^["“]/.test(text) ? closingQuote(text) : undefined;
  if (closing) return [text.slice(1, closing), text.slice(closing + 1)];
  const end = Math.min(nextOption(text)?.index ?? text.length, isSentence ? text.length : text.search(/\s|$/));
  return [text.slice(0, end), text.slice(end)];
}

export const unquoted = (text: string): string => text.trim().replace(/^["“]([^"“”]*)["”]$/, "$1");

/** `help` is how the command's help is asked for. */
export function takeOptions(text: string, help: string): { options: ScreenOptions; words: string } {
  const options: ScreenOptions = {};
  const words: string[] = [];
  let rest = text;
  for (let found = nextOption(rest); found; found = nextOption(rest)) {
    const [written, name] = [found[0], found[1]?.toLowerCase() ?? ""];
    words.push(rest.slice(0, found.index).trim());
    rest = rest.slice(found.index + written.length).trimStart();
    if (isOneOf(SWITCHES, name) && !written.endsWith("=")) options[name] = true;
    else if (isOneOf([...SENTENCES, ...WORDS], name)) {
      const [value, after] = valueIn(rest, isOneOf(SENTENCES, name));
      if (!value.trim()) throw new CarrelError("bad_option", screenFaults.needsValue(name));
      options[name] = value.trim();
      rest = after;
    } else throw new CarrelError("bad_option", screenFaults.badOption(written, help));
  }
  return { options, words: [...words, rest.trim()].filter(Boolean).join(" ") };
}
