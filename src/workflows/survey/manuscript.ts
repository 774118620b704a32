import { plainText } from "../../chat/cards.ts";
import type { Claim } from "../../citations/citation.ts";
import { type CitedPaper, describe } from "../../citations/reference-items.ts";
import type { Manuscript, ManuscriptSection } from "../../publishing/draft.ts";
import { draftWords } from "../../wording/survey-draft.ts";
import { warningSpans } from "../compare/blocks.ts";
import { shortNames } from "../compare/names.ts";
import { comparisonTables } from "../compare/render.ts";
import { leftOut } from "./paper-lists.ts";
import type { Desk, ReadPaper } from "./reach.ts";
import type { Candidate, Survey } from "./store.ts";
import { comparisonOf } from "./tabulate.ts";

const MOST_WARNINGS = 5;

export const paragraphsOf = ({ parts }: Survey, section: number): Claim[][] =>
  parts.filter((part) => part.section === section).flatMap(({ paragraphs }) => paragraphs);

function howMade({ turn, survey, papers }: Desk, all: Candidate[]): ManuscriptSection {
  const [first] = survey.searches;
  const method = draftWords.method({
    day: (first?.at ?? survey.startedAt).toISOString().slice(0, 10),
    queries: [...new Set(survey.searches.flatMap(({ queries }) => queries))],
    from: first?.wish.from,
    until: first?.wish.until,
    found: all.length,
    read: papers.length,
    abstracts: papers.filter(({ files }) => files[0]?.role === "abstract").length,
  });
  // A draft travels, so it does not name a private file that was kept out of it.
  const missing = leftOut(all).flatMap(({ found }) => (found.private ? [] : found.title));
  const retracted = papers.flatMap(({ found }) => (found.retracted ? found.title : []));
  const sentences = [
    method,
    ...(missing.length > 0 ? [draftWords.leftOut(missing)] : []),
    ...(retracted.length > 0 ? [draftWords.retracted(retracted)] : []),
  ];
  return { heading: turn.say(draftWords.howMade), paragraphs: [sentences.map((words) => turn.say(words))] };
}

function sideBySide(desk: Desk): ManuscriptSection {
  const { language } = desk.survey.request;
  const comparison = comparisonOf(desk);
  const view = { comparison, language, names: shortNames(comparison.papers) };
  const warnings = comparison.findings.warnings.slice(0, MOST_WARNINGS);
  return {
    heading: desk.turn.say(draftWords.comparison),
    paragraphs: warnings.map((warning) => [plainText(warningSpans(warning, view))]),
    tables: comparisonTables(comparison, language),
  };
}

/** A search may know the published form of a preprint, or the record of a PDF that came without one. */
function recordOf({ found, shelved: { paper, title, holdings } }: ReadPaper): CitedPaper {
  if (found.private || holdings[0]?.correction) return { ...paper, title };
  if (!paper.catalogued) return { ...paper, ...found };
  const { venue, volume, issue, pages, year = paper.year, doi = paper.doi } = found;
  const knowsMore = describe(found).venue && (!describe(paper).venue || volume || pages);
  return knowsMore ? { ...paper, title, venue, volume, issue, pages, year, doi } : { ...paper, title };
}

/** The draft, with the sections that code writes. Its references are the records of the papers that were read. */
export function manuscriptOf(desk: Desk, all: Candidate[]): Manuscript {
  const { survey, papers } = desk;
  const written = (survey.outline?.sections ?? []).map(({ heading }, index) => ({
    heading,
    paragraphs: paragraphsOf(survey, index),
  }));
  return {
    title: survey.outline?.title ?? survey.question,
    language: survey.request.language,
    sections: [...written.filter(({ paragraphs }) => paragraphs.length > 0), howMade(desk, all), sideBySide(desk)],
    papers: papers.map((paper) => ({ ...recordOf(paper), _id: paper.paperId ?? paper.shelved.paper._id })),
  };
}
