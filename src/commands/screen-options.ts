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
const OPENING_QUOTE = /^\s*["“]/;
const isOneOf = <Name extends string>(names: readonly Name[], name: string): name is Name =>
  names.some((known) => known === name);

/** The options, without what only looks like one: a dash in a sentence, or two hyphens inside quotes. */
function optionsIn(text: string) {
  return [...text.matchAll(OPTION)].filter(({ 0: written, 1: name = "", index }) => {
    const isQuoted = (text.slice(0, index).match(/["“”]/g)?.length ?? 0) % 2 === 1;
    return (
      isOneOf([...SENTENCES, ...WORDS, ...SWITCHES], name.toLowerCase()) || (written.startsWith("--") && !isQuoted)
    );
  });
}

/** A value and the words after it. Criteria may have quotes of their own, so the last quote closes them. */
function valueIn(text: string, isSentence: boolean): [string, string] {
  const quoted = isSentence ? /^\s*["“](.*)["”]([^"”]*)$/s : /^\s*["“](.*?)["”](.*)$/s;
  const bare = isSentence ? /^(.*)()$/s : /^\s*(\S*)(.*)$/s;
  const [, value = "", rest = ""] = (OPENING_QUOTE.test(text) && quoted.exec(text)) || bare.exec(text) || [];
  return [value.trim(), rest];
}

export const unquoted = (text: string): string => text.trim().replace(/^["“]([^"“”]*)["”]$/, "$1");

/** `help` is how the command's help is asked for. */
export function takeOptions(text: string, help: string): { options: ScreenOptions; words: string } {
  const found = optionsIn(text);
  const options: ScreenOptions = {};
  const words = [text.slice(0, found[0]?.index)];
  for (const [at, { 0: written, 1: given = "", index }] of found.entries()) {
    const [name, after] = [given.toLowerCase(), text.slice(index + written.length, found[at + 1]?.index)];
    if (isOneOf(SWITCHES, name) && !written.endsWith("=")) {
      options[name] = true;
      words.push(after);
    } else if (isOneOf([...SENTENCES, ...WORDS], name)) {
      const [value, rest] = valueIn(after, isOneOf(SENTENCES, name));
      if (!value) throw new CarrelError("bad_option", screenFaults.needsValue(name));
      options[name] = value;
      words.push(rest);
    } else throw new CarrelError("bad_option", screenFaults.badOption(written, help));
  }
  return {
    options,
    words: words
      .map((piece) => piece.trim())
      .filter(Boolean)
      .join(" "),
  };
}
