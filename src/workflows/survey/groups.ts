import { termsOf } from "../../retrieval/terms.ts";

export interface Group<Paper> {
  /** Words that its papers share. The papers that share none come last, under none. */
  label: string | undefined;
  papers: Paper[];
}

const MOST_GROUPS = 8;
/** A word that more of the papers have is the topic itself. */
const LARGEST_SHARE = 0.6;
const WEIGHTS = { title: 3, abstract: 1, twoWords: 1.5 };
const CLAUSE_END = /[,.:;()?!]\s*/;
const WORD = /[\p{L}\p{N}][\p{L}\p{N}-]*/gu;
const EMPTY_WORDS = new Set(
  termsOf(`paper study work method approach model result propose present show use using based new novel towards toward via
  analysis performance experiment improve improved task data existing achieve demonstrate introduce however two first
  large small high low state art framework system effective efficient simple better find report reach less well across`),
);

/** Each word and pair of words that could head a group, by its stems. */
function phrasesIn(text: string, topic: Set<string>): Map<string, string> {
  const phrases = new Map<string, string>();
  for (const clause of text.split(CLAUSE_END)) {
    const words = (clause.match(WORD) ?? []).map((word) => {
      const terms = termsOf(word);
      const tells = /\p{L}{3}/u.test(word) && terms.some((term) => !topic.has(term) && !EMPTY_WORDS.has(term));
      return { word, stem: terms.join("-"), tells };
    });
    for (const [at, { word, stem, tells }] of words.entries()) {
      const next = words[at + 1];
      if (tells) phrases.set(stem, word);
      if (tells && next?.tells) phrases.set(`${stem} ${next.stem}`, `${word} ${next.word}`);
    }
  }
  return phrases;
}

/** The runs of two or three words that have no stop word and no punctuation, by their stems. */
function runsIn(text: string): Map<string, string> {
  const runs = new Map<string, string>();
  for (const clause of text.split(CLAUSE_END)) {
    const words = clause.match(WORD) ?? [];
    const stems = words.map((word) => termsOf(word).join("-"));
    for (const length of [3, 2]) {
      for (let at = 0; at + length <= words.length; at++) {
        const run = stems.slice(at, at + length);
        if (!run.includes("")) runs.set(run.join(" "), words.slice(at, at + length).join(" "));
      }
    }
  }
  return runs;
}

/** "Language" becomes "large language models", if a title and most of the group's papers say that. */
function fullerPhrase(stems: string, papers: { title: string; abstract?: string }[]): string | undefined {
  const said = papers.map(({ title, abstract = "" }) => runsIn(`${title}. ${abstract}`));
  return papers
    .flatMap(({ title }) => [...runsIn(title)])
    .filter(([run]) => ` ${run} `.includes(` ${stems} `))
    .sort(([a], [b]) => b.length - a.length)
    .find(([run]) => said.filter((runs) => runs.has(run)).length > papers.length / 2)?.[1];
}

/** Capitals stay in acronyms alone. */
const asHeading = (words: string): string =>
  words
    .replace(/\b\p{Lu}(?=\p{Ll}+\b)/gu, (letter) => letter.toLowerCase())
    .replace(/^\p{Ll}/u, (l) => l.toUpperCase());

/** Groups papers by the words of their titles and abstracts, with no model. */
export function groupPapers<Paper extends { found: { title: string; abstract?: string | undefined } }>(
  papers: Paper[],
  question: string,
): Group<Paper>[] {
  const topic = new Set(termsOf(question));
  const uses = papers.flatMap((paper) => {
    const inTitle = phrasesIn(paper.found.title, topic);
    const all = new Map([...phrasesIn(paper.found.abstract ?? "", topic), ...inTitle]);
    return [...all].map(([stems, words]) => {
      const weight = WEIGHTS[inTitle.has(stems) ? "title" : "abstract"] * (stems.includes(" ") ? WEIGHTS.twoWords : 1);
      return { paper, stems, words, weight };
    });
  });
  const shared = [...Map.groupBy(uses, ({ stems }) => stems).values()].filter(
    // One title at least must have it, as abstracts share many words by chance.
    (all) => all.length <= papers.length * LARGEST_SHARE && all.some(({ weight }) => weight >= WEIGHTS.title),
  );
  const left = new Set(papers);
  const groups: Group<Paper>[] = [];
  const weightOf = (all: typeof uses): number => all.reduce((sum, { weight }) => sum + weight, 0);
  while (groups.length < MOST_GROUPS) {
    const [best] = shared
      .map((all) => all.filter(({ paper }) => left.has(paper)))
      .filter(({ length }) => length >= 2)
      .sort((a, b) => weightOf(b) - weightOf(a));
    if (!best?.[0]) break;
    const members = best.map(({ paper }) => paper);
    const fuller = fullerPhrase(
      best[0].stems,
      members.map(({ found }) => found),
    );
    groups.push({ label: asHeading(fuller ?? best[0].words), papers: members });
    for (const { paper } of best) left.delete(paper);
  }
  return left.size > 0 ? [...groups, { label: undefined, papers: [...left] }] : groups;
}
