import { termsOf } from "../../retrieval/terms.ts";
import type { DigestPaper } from "../subscriptions.ts";

const MOST_NAMES_KEPT = 100_000;
const knownNames = new Map<string, string[]>();

/** Kept, as every subscription that follows someone goes through all the day's authors. */
function nameParts(name: string): string[] {
  if (knownNames.size === MOST_NAMES_KEPT) knownNames.clear();
  const parts = knownNames.get(name) ?? splitName(name);
  knownNames.set(name, parts);
  return parts;
}

function splitName(name: string): string[] {
  const ordered = name.split(",").reverse().join(" ");
  return (
    ordered
      .normalize("NFKD")
      .replace(/[\p{M}-]/gu, "")
      .toLowerCase()
      .match(/\p{L}+/gu) ?? []
  );
}

/** Accents, hyphens and middle names are forgiven. An initial stands for a name only in what the reader typed. */
export function following(followed: string[]): (paper: DigestPaper) => string | undefined {
  const wanted = Map.groupBy(followed.map(nameParts), (name) => name.at(-1));
  function isFollowed(author: string): boolean {
    const parts = nameParts(author);
    return (wanted.get(parts.at(-1) ?? "") ?? []).some(
      ([first = "", ...rest]) =>
        rest.length === 0 || first === parts[0] || (first.length === 1 && parts[0]?.startsWith(first)),
    );
  }
  return ({ authors }) => (wanted.size > 0 ? authors.find(isFollowed) : undefined);
}

/** Whole words in any of their forms: "survey" excludes "surveys", and "RAG" does not exclude "storage". */
export function isExcluded({ title, abstract }: DigestPaper, excluded: string[]): boolean {
  if (excluded.length === 0) return false;
  const spaced = (text: string): string => ` ${termsOf(text).join(" ")} `;
  const text = spaced(`${title} ${abstract}`);
  return excluded.map(spaced).some((words) => words.trim() && text.includes(words));
}
