import { type Name, nameOf } from "../../citations/reference-items.ts";

const INITIALS = /^(?:\p{Lu}\.?[\s-]?){1,4}$/u;
const UNSPACED = /^[\p{sc=Han}\p{sc=Hangul}]+$/u;

/** "Ada Lovelace", unless that would be split wrongly, as "García Márquez, Gabriel" would. */
export function fullName(family: string, given: string): string {
  if (!family || !given) return family || given;
  if (UNSPACED.test(family + given)) return family + given;
  const natural = `${given} ${family}`;
  const read = nameOf(natural);
  return "family" in read && read.family === family ? natural : `${family}, ${given}`;
}

/** Reads "Family, Given", "Family, Given, Jr." and PubMed's "Family GH". Any other name stays as it is. */
export function readName(written: string): string {
  const name = written
    .replace(/\s+/g, " ")
    .trim()
    .replace(/ \(\d{6,}\)$|,$/, "");
  const [family = "", given, suffix, ...more] = name.split(/\s*[,，]\s*/);
  if (given === undefined) {
    const [, surname, initials = ""] = /^(.*\p{Ll}) (\S+)$/u.exec(name) ?? [];
    return surname && INITIALS.test(initials) && "family" in nameOf(name) ? fullName(surname, initials) : name;
  }
  if (more.length > 0 || /^[JS]r\.?$/.test(given) || (suffix && !/^(?:[JS]r\.?|I{2,3}|IV)$/.test(suffix))) return name;
  return "literal" in nameOf(name) && !UNSPACED.test(family)
    ? name
    : fullName(suffix ? `${family} ${suffix}` : family, given);
}

/** Several names in one cell. Where commas alone part them, "Family, Given" is told by its one word or its initials. */
export function readNames(cell: string): string[] {
  const listed = cell.split(/\s*[;；、|\n]\s*/).filter(Boolean);
  if (listed.length > 1) return listed.map(readName);
  return cell.split(/,?\s+(?:and|&)\s+/).flatMap((group) => {
    const parts = group.split(/\s*[,，]\s*/).filter((part) => part.trim());
    const isOneWord = (part: string): boolean => !/\s/.test(part.trim()) && !/^\p{sc=Han}{2,}$/u.test(part);
    const isInverted = parts.every((part, at) =>
      at % 2 === 0 ? at + 1 < parts.length : INITIALS.test(part) || isOneWord(part) || isOneWord(parts[at - 1] ?? ""),
    );
    if (!isInverted) return parts.map(readName);
    return parts.flatMap((part, at) => (at % 2 === 1 ? readName(`${parts[at - 1]}, ${part}`) : []));
  });
}

export const invertedName = (name: Name): string =>
  "literal" in name ? name.literal : `${name.family}, ${name.given}`;
