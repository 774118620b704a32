import type { Language } from "../../wording/phrase.ts";
import { indexWords } from "../../wording/screen-report.ts";
import { citationJson } from "../review/post-note.ts";
import type { Article } from "./reach.ts";
import { isIncluded, verdictOf } from "./verdicts.ts";

const deciderOf = ({ votes, entry }: Article): "people" | "model" | undefined =>
  votes.length > 0 ? "people" : entry?.verdict && "model";
const directionOf = (article: Article) => (isIncluded(article) ? article.sorted?.name : undefined);

function noteOn({ state, failure, entry, file }: Article) {
  if (state === "failed") return failure?.wording;
  if (state === "waiting") return indexWords.notYet;
  if (!file) return indexWords.noText;
  return entry?.by === "words" ? indexWords.byWords : undefined;
}

/** The index with its headings as the first row. It names no run and no time, so equal work gives equal bytes. */
export function indexRows(articles: Article[], language: Language): (string | number)[][] {
  const body = articles.map((article) => {
    const { number, title, dating, entry, shelved, file } = article;
    const [verdict, decider, direction] = [verdictOf(article), deciderOf(article), directionOf(article)];
    const citation = entry?.citation;
    const isPaged = citation && citation.role !== "abstract";
    return [
      number,
      title,
      dating?.year ?? "",
      entry?.topic ?? "",
      entry?.keywords.join("; ") ?? "",
      entry?.relevance ?? "",
      verdict ? indexWords.verdicts[verdict][language] : "",
      citation?.cell ? `${citation.cell.row} | ${citation.cell.column} | ${citation.quote}` : (citation?.quote ?? ""),
      isPaged ? citation.page : "",
      (isPaged && citation.pageLabel) || "",
      entry?.reason ?? "",
      decider ? indexWords.deciders[decider][language] : "",
      entry?.verdict ? indexWords.verdicts[entry.verdict][language] : "",
      direction === "" ? indexWords.other[language] : (direction ?? ""),
      shelved.paper.authors.join("; "),
      dating ? indexWords.datedBy[dating.from][language] : "",
      file?.name ?? "",
      shelved.paper._id,
      [noteOn(article), citation?.ocr && indexWords.ocr].flatMap((note) => (note ? note[language] : [])).join(" "),
    ];
  });
  return [indexWords.columns.map((column) => column[language]), ...body];
}

export function articleJson(article: Article) {
  const { number, title, dating, entry, shelved, failure, state } = article;
  return {
    number,
    paperId: shelved.paper._id,
    title,
    year: dating?.year ?? null,
    topic: entry?.topic ?? null,
    keywords: entry?.keywords ?? [],
    relevance: entry?.relevance ?? null,
    verdict: verdictOf(article) ?? null,
    decidedBy: deciderOf(article) ?? null,
    reason: entry?.reason ?? null,
    citation: entry?.citation ? citationJson(entry.citation) : null,
    direction: directionOf(article) ?? null,
    ...(state === "failed" && { failure: failure?.code }),
  };
}
