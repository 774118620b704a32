import {
  type Block,
  bold,
  context,
  heading,
  link,
  list,
  numbered,
  paragraph,
  prose,
  type Span,
} from "../../chat/cards.ts";
import type { Turn } from "../../chat/turn.ts";
import { shortened } from "../../citations/render.ts";
import { sentencesOf } from "../../retrieval/sentences.ts";
import { readWords } from "../../wording/read.ts";
import { surveyWords } from "../../wording/survey.ts";
import { draftWords } from "../../wording/survey-draft.ts";
import { byline } from "../read/paper-card.ts";
import { searchSummary, sentences } from "../search/result-lines.ts";
import { groupPapers } from "./groups.ts";
import { type Candidate, isOnList, type Survey, topicOf } from "./store.ts";

const STATES_ITS_AIM = /\b(?:we|this (?:paper|work|study|article))\b|本文|我们/i;
const GIST_CHARACTERS = 260;

function entry(turn: Turn, { found }: Candidate): Span[] {
  const cited = found.citationCount ? turn.say(surveyWords.citations(found.citationCount)) : "";
  const about = [byline(turn, found), cited].filter(Boolean).join(" · ");
  return [
    found.url ? link(found.title, found.url) : bold(found.title),
    ...(about ? [` · ${about}`] : []),
    ...(found.retracted ? [" ", bold(turn.say(readWords.retracted))] : []),
  ];
}

export const paperJson = ({ number, found: { title, authors, year, arxivId, doi } }: Candidate) => ({
  number,
  title,
  authors,
  year,
  arxivId,
  doi,
});

export const leftOut = (all: Candidate[]): Candidate[] =>
  all.filter(({ status }) => status === "failed" || status === "barred");

export const failuresJson = (turn: Turn, all: Candidate[]) =>
  leftOut(all).map((paper) => ({
    ...paperJson(paper),
    error: paper.failure && { code: paper.failure.code, message: turn.say(paper.failure.wording) },
  }));

/** The papers that could not be used, each with the reason, and the services that did not answer. */
export function troubleBlocks(turn: Turn, { searches }: Survey, all: Candidate[]): Block[] {
  const lines = leftOut(all).map(({ found, failure }) => [
    `${found.title}: `,
    ...prose(turn.say(failure?.wording ?? "")),
  ]);
  const silent = [...new Set(searches.flatMap(({ unanswered }) => unanswered))];
  return [
    ...(lines.length > 0 ? [paragraph(bold(turn.say(surveyWords.leftOut))), list(lines)] : []),
    ...(silent.length > 0 ? [context(turn.say(surveyWords.unanswered(silent)))] : []),
  ];
}

/** What was searched for, so that a misreading of the question shows before anything is read. */
export function searchBlocks(turn: Turn, { searches: [first] }: Survey): Block[] {
  if (!first) return [];
  const caveats = first.caveats?.length ? [context(sentences(turn, first.caveats))] : [];
  return [context(searchSummary(turn, first)), ...caveats];
}

/** A later list, after the search for a gap, shows only what is still to be read. */
export function listBlocks(turn: Turn, survey: Survey, all: Candidate[]): Block[] {
  const due = all.filter(({ status }) => status === "listed");
  const read = all.filter(({ status }) => status === "read").length;
  const passedOver = all.filter(({ status }) => status === "found").length;
  const title =
    read > 0 ? surveyWords.gapPapers(due.length, survey.gap ?? "", read) : surveyWords.papers(due.length, passedOver);
  const lines = due.map((paper) => [`${paper.number}. `, ...entry(turn, paper)]);
  return [
    paragraph(bold(turn.say(title))),
    ...(lines.length > 0 ? [numbered(lines)] : []),
    ...troubleBlocks(turn, survey, all),
    ...(read > 0 ? [] : searchBlocks(turn, survey)),
  ];
}

function gist({ found: { abstract = "" } }: Candidate): string | undefined {
  const own = sentencesOf(abstract).map(({ start, end }) => abstract.slice(start, end));
  const best = own.find((sentence) => STATES_ITS_AIM.test(sentence)) ?? own[0];
  return best && shortened(best, GIST_CHARACTERS);
}

/** What a survey gives with no model. */
export function readingList(turn: Turn, survey: Survey, all: Candidate[]) {
  const groups = groupPapers(all.filter(isOnList), topicOf(survey)).map(({ label, papers }, _, { length }) => ({
    heading: label ?? turn.say(length > 1 ? draftWords.otherWork : draftWords.thePapers),
    papers,
  }));
  const line = (paper: Candidate): Span[] => [...entry(turn, paper), ...(gist(paper) ? [`\n“${gist(paper)}”`] : [])];
  return {
    blocks: groups.flatMap((group) => [heading(group.heading), list(group.papers.map(line))]),
    groups: groups.map((group) => ({ ...group, papers: group.papers.map(paperJson) })),
  };
}
