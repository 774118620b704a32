import { type Block, bold, context, paragraph, prose } from "../../chat/cards.ts";
import type { Turn } from "../../chat/turn.ts";
import type { PublishedFile } from "../../publishing/draft.ts";
import { FORMATS, type Format, publish } from "../../publishing/manuscript.ts";
import { markdownBlocks } from "../../publishing/markdown.ts";
import type { Phrase } from "../../wording/phrase.ts";
import { surveyWords } from "../../wording/survey.ts";
import { draftWords } from "../../wording/survey-draft.ts";
import { renderComparison } from "../compare/render.ts";
import { sentences } from "../search/result-lines.ts";
import { draftBlocks, draftJson, outlineBlocks } from "./draft-card.ts";
import { estimate, estimateWords } from "./estimate.ts";
import { manuscriptOf } from "./manuscript.ts";
import { failuresJson, listBlocks, paperJson, readingList, searchBlocks, troubleBlocks } from "./paper-lists.ts";
import { type Desk, openDesk } from "./reach.ts";
import { type Move, moveAction } from "./steer.ts";
import { type Candidate, candidatesOf, isOnList, type Pause, type Survey } from "./store.ts";
import { comparisonOf } from "./tabulate.ts";

/** With more, the cells would fill many messages, so they are left to the files unless the table was the goal. */
const MOST_PAPERS_IN_CHAT = 5;

type Stop = Pause["at"] | "end";

const { buttons } = surveyWords;
const OFFERS: Record<Stop, Partial<Record<Move, Phrase>>> = {
  papers: { continue: buttons.read, add: buttons.add, drop: buttons.drop, stop: buttons.stop },
  table: { continue: buttons.write },
  outline: { continue: buttons.write, outline: buttons.outline, stop: buttons.stop },
  draft: { continue: buttons.finish, redo: buttons.redo },
  end: { redo: buttons.redo },
};

interface Content {
  blocks: Block[];
  result: object;
}

const attached = (files: PublishedFile[]): Block[] => files.map((file) => ({ kind: "file", ...file }));

function envelopeFor(turn: Turn, { _id, privateFileIds }: Survey, label: string) {
  return turn.envelope({ label: `survey ${_id} ${label}`, fileIds: privateFileIds });
}

/** A card at which the survey stands. It says in words what its buttons do, since a terminal has none. */
async function post(turn: Turn, survey: Survey, stop: Stop, serial: number, { blocks, result }: Content) {
  const command = turn.commandLine("survey");
  // With no model the table is all there is, and its small print says what one would add.
  const isLast = stop === "table" && !turn.services.models.writer;
  const next = isLast ? [] : [context(...prose(turn.say(surveyWords.next[stop](command, survey.name))))];
  const offers = (Object.entries(isLast ? {} : OFFERS[stop]) as [Move, Phrase][]).map(([move, label]) =>
    turn.button({
      label,
      action: moveAction,
      data: { surveyId: survey._id, serial, move },
      onlyFor: survey.personId,
      ...(move === "continue" && { style: "primary" }),
    }),
  );
  await turn.services.outbox.show(envelopeFor(turn, survey, `${stop} ${serial}`), {
    blocks: [...blocks, ...next],
    buttons: await Promise.all(offers),
    result: {
      survey: survey.name,
      stage: stop === "end" ? "done" : stop,
      ...result,
      ...(stop !== "end" && !isLast && { next: `${command} continue ${survey.name}` }),
    },
  });
}

function paperList(turn: Turn, survey: Survey, all: Candidate[]): Content {
  const due = all.filter(({ status }) => status === "listed").length;
  const expected = estimate(turn, due, survey.options.until === "table" ? "table" : undefined);
  return {
    blocks: [...listBlocks(turn, survey, all), context(sentences(turn, estimateWords(turn, expected)))],
    result: { papers: all.filter(isOnList).map(paperJson), failed: failuresJson(turn, all), estimate: expected },
  };
}

async function table(desk: Desk, all: Candidate[]): Promise<Content> {
  const { turn, survey, papers } = desk;
  const comparison = comparisonOf(desk);
  const { blocks, files, result } = await renderComparison(comparison, survey.request.language);
  const cellsBegin = blocks.findIndex(
    (block) => block.kind === "heading" && block.text === comparison.dimensions[0]?.label,
  );
  const showsCells = papers.length <= MOST_PAPERS_IN_CHAT || survey.options.until === "table";
  return {
    blocks: [
      paragraph(bold(turn.say(draftWords.comparison))),
      ...(showsCells ? blocks : [...blocks.slice(0, cellsBegin), context(turn.say(surveyWords.tableInFiles))]),
      ...troubleBlocks(turn, survey, all),
      ...attached(files),
    ],
    result: { comparison: result, failed: failuresJson(turn, all) },
  };
}

async function draft(desk: Desk, all: Candidate[], formats: readonly Format[]): Promise<Content> {
  const { turn, survey } = desk;
  const options = { style: survey.options.style, formats, name: `survey-${survey.name}` };
  const files = await publish(manuscriptOf(desk, all), options);
  return {
    blocks: [...draftBlocks(desk), ...troubleBlocks(turn, survey, all), ...attached(files)],
    result: { ...draftJson(desk), failed: failuresJson(turn, all) },
  };
}

/** The comparison, on the way to the outline. */
export async function showTable(turn: Turn, survey: Survey): Promise<void> {
  if (survey.options.until === "table" || survey.decision?.choice.kind === "outline") return;
  const { blocks, result } = await table(await openDesk(turn, survey), await candidatesOf(turn.services.db, survey));
  const card = { blocks, collapsed: true, result: { survey: survey.name, stage: "table", ...result } };
  await turn.services.outbox.show(envelopeFor(turn, survey, "table"), card);
}

export async function showPause(turn: Turn, survey: Survey, { at, serial }: Pause): Promise<void> {
  const { db } = turn.services;
  if (at === "papers") return post(turn, survey, at, serial, paperList(turn, survey, await candidatesOf(db, survey)));
  const desk = await openDesk(turn, survey);
  const all = await candidatesOf(db, survey);
  if (at === "table") return post(turn, survey, at, serial, await table(desk, all));
  if (at === "draft") return post(turn, survey, at, serial, await draft(desk, all, ["markdown"]));
  await showTable(turn, survey);
  return post(turn, survey, at, serial, { blocks: outlineBlocks(desk), result: { outline: survey.outline } });
}

async function showReadingList(turn: Turn, survey: Survey): Promise<void> {
  const all = await candidatesOf(turn.services.db, survey);
  const { blocks: groups, groups: listed } = readingList(turn, survey, all);
  const title = paragraph(bold(turn.say(surveyWords.readingList(all.filter(isOnList).length))));
  const blocks = [title, ...groups, ...troubleBlocks(turn, survey, all), ...searchBlocks(turn, survey)];
  const data = new TextEncoder().encode(`${markdownBlocks(blocks)}\n`);
  const file = { name: `reading-list-${survey.name}.md`, mediaType: "text/markdown", data };
  const note = turn.say(surveyWords.withoutModel);
  await turn.services.outbox.show(envelopeFor(turn, survey, "end"), {
    blocks: [...blocks, context(...prose(note)), ...attached([file])],
    result: { survey: survey.name, stage: "reading_list", groups: listed, failed: failuresJson(turn, all), note },
  });
}

export async function showEnd(turn: Turn, survey: Survey, { serial }: Pause): Promise<void> {
  if (survey.parts.length === 0) return showReadingList(turn, survey);
  const desk = await openDesk(turn, survey);
  await post(turn, survey, "end", serial, await draft(desk, await candidatesOf(turn.services.db, survey), FORMATS));
}
