import { type Block, bold, context, numbered, paragraph, type Span } from "../../chat/cards.ts";
import { citationsOf } from "../../citations/render.ts";
import { countWords } from "../../retrieval/terms.ts";
import { surveyWords } from "../../wording/survey.ts";
import { citationJson } from "../review/post-note.ts";
import { sentences } from "../search/result-lines.ts";
import { cites } from "./critic.ts";
import { paragraphsOf } from "./manuscript.ts";
import { paperJson } from "./paper-lists.ts";
import type { Desk } from "./reach.ts";
import type { Fault, Part } from "./store.ts";

const sum = (parts: Part[], amountOf: (part: Part) => number): number =>
  parts.reduce((total, part) => total + amountOf(part), 0);

export function outlineBlocks({ turn, survey, papers }: Desk): Block[] {
  const { title = "", sections = [], byCode } = survey.outline ?? {};
  const items = sections.map(({ kind, heading, aim, papers: numbers }, index): Span[] => {
    const titles = papers.flatMap(({ number, shelved }) => (numbers.includes(number) ? shelved.title : []));
    const about = kind === "theme" ? [aim, turn.say(surveyWords.covers(titles))].filter(Boolean) : [];
    return [bold(`${index + 1}. ${heading}`), ...about.map((line) => `\n${line}`)];
  });
  return [
    paragraph(bold(turn.say(surveyWords.outline(title)))),
    numbered(items),
    ...(byCode ? [context(turn.say(surveyWords.outlineByCode))] : []),
  ];
}

function critique({ survey: { parts }, papers }: Desk) {
  const found = (kind: Fault["kind"]): number =>
    sum(parts, ({ faults }) => faults.filter((f) => f.kind === kind).length);
  const claims = parts.flatMap(({ paragraphs }) => paragraphs.flat());
  return {
    unsupported: found("unsupported"),
    missedDisagreements: found("disagreement"),
    unusedPapers: found("unused"),
    dropped: sum(parts, ({ dropped }) => dropped),
    unjudged: sum(parts, ({ unjudged }) => unjudged),
    stillUnused: papers.flatMap((paper) => (cites(claims, paper) ? [] : paper.shelved.title)),
  };
}

/** The draft's sections by number, and what the critic made of it. The text itself is in the files. */
export function draftBlocks(desk: Desk): Block[] {
  const { turn, survey, papers } = desk;
  const items = (survey.outline?.sections ?? []).map(({ heading }, index): Span[] => {
    const claims = paragraphsOf(survey, index).flat();
    const size = surveyWords.size(
      papers.filter((paper) => cites(claims, paper)).length,
      countWords(claims.map(({ text }) => text).join(" ")),
    );
    const fallback = survey.parts.find((part) => part.section === index && part.fallback)?.fallback;
    const notes = [size, ...(fallback ? [surveyWords.fallback[fallback]] : [])];
    return [`${index + 1}. ${turn.say(surveyWords.section(heading, notes))}`];
  });
  const { unsupported, missedDisagreements, unusedPapers, dropped, unjudged, stillUnused } = critique(desk);
  const byExtracts = papers.filter((paper) => paper.byExtracts).length;
  const remarks = [
    surveyWords.critic(unsupported, missedDisagreements, unusedPapers),
    dropped > 0 && surveyWords.dropped(dropped),
    unjudged > 0 && surveyWords.unjudged(unjudged),
    stillUnused.length > 0 && surveyWords.unused(stillUnused),
    byExtracts > 0 && surveyWords.byExtracts(byExtracts),
    surveyWords.checked,
  ];
  return [
    paragraph(bold(survey.outline?.title ?? survey.question)),
    numbered(items),
    context(
      sentences(
        turn,
        remarks.flatMap((words) => words || []),
      ),
    ),
  ];
}

export function draftJson(desk: Desk) {
  const { survey, papers } = desk;
  const sections = survey.outline?.sections.map(({ heading }, index) => {
    const paragraphs = paragraphsOf(survey, index);
    const text = paragraphs.map((claims) => claims.map((claim) => claim.text).join(" ")).join("\n\n");
    return { number: index + 1, heading, text, citations: citationsOf(paragraphs.flat()).map(citationJson) };
  });
  return {
    title: survey.outline?.title,
    sections,
    papers: papers.map((paper) => ({ id: paper.paperId, ...paperJson(paper) })),
    critic: critique(desk),
  };
}
