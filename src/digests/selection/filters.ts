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
export function followedAuthor(paper: DigestPaper, followed: string[]): string | undefined {
  if (followed.length === 0) return undefined;
  const wanted = followed.map(nameParts);
  return paper.authors.find((author) => {
    const parts = nameParts(author);
    return wanted.some((name) => {
      const [first = ""] = name;
      if (name.at(-1) !== parts.at(-1)) return false;
      return name.length === 1 || first === parts[0] || (first.length === 1 && parts[0]?.startsWith(first));
    });
  });
}

/** Whole words in any of their forms: "survey" excludes "surveys", and "RAG" does not exclude "storage". */
export function isExcluded({ title, abstract }: DigestPaper, excluded: string[]): boolean {
  if (excluded.length === 0) return false;
  const spaced = (text: string): string => ` ${termsOf(text).join(" ")} `;
  const text = spaced(`${title} ${abstract}`);
  return excluded.map(spaced).some((words) => words.trim() && text.includes(words));
}
