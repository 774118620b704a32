import { termsOf } from "../../retrieval/terms.ts";
import type { DigestPaper } from "../subscriptions.ts";

function nameParts(name: string): string[] {
  const ordered = name.split(",").reverse().join(" ");
  return (
    ordered
      .normalize("NFKD")
      .replace(/[\p{M}-]/gu, "")
      .toLowerCase()
      .match(/\p{L}+/gu) ?? []
  );
}

/** Every subscription goes through the same papers, so each is read once. */
function oncePerPaper<Value>(read: (paper: DigestPaper) => Value): (paper: DigestPaper) => Value {
  const known = new WeakMap<DigestPaper, Value>();
  return (paper) => {
    const found = known.get(paper);
    if (found !== undefined) return found;
    const value = read(paper);
    known.set(paper, value);
    return value;
  };
}

const spaced = (text: string): string => ` ${termsOf(text).join(" ")} `;
const wordsOf = oncePerPaper(({ title, abstract }) => spaced(`${title} ${abstract}`));
const surnamesOf = oncePerPaper(({ authors }) => new Set(authors.map((author) => nameParts(author).at(-1))));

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
  const surnames = [...wanted.keys()];
  return (paper) => (surnames.some((one) => surnamesOf(paper).has(one)) ? paper.authors.find(isFollowed) : undefined);
}

/** Whole words in any of their forms: "survey" excludes "surveys", and "RAG" does not exclude "storage". */
export function isExcluded(paper: DigestPaper, excluded: string[]): boolean {
  return excluded.map(spaced).some((words) => words.trim() && wordsOf(paper).includes(words));
}
