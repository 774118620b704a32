import { type Block, type Button, bold, context, link, paragraph } from "../../chat/cards.ts";
import type { Turn } from "../../chat/turn.ts";
import { shortened } from "../../citations/render.ts";
import type { Action } from "../../commands/command.ts";
import { dayOf } from "../../library/periods.ts";
import { agentWords } from "../../wording/agent.ts";
import type { Phrase } from "../../wording/phrase.ts";
import { literatureWords as words } from "../../wording/search.ts";
import { byline } from "../read/paper-card.ts";
import type { Target } from "../read/reading.ts";
import { startReading } from "../read/start.ts";
import type { Findings } from "./find.ts";
import type { Found } from "./found.ts";

const TITLE_CHARACTERS = 200;
const VENUE_CHARACTERS = 60;

export const readResultAction: Action<Target> = {
  name: "search.read",
  run: (turn, target) => startReading(turn, [target], ""),
};

export const sentences = (turn: Turn, phrases: Phrase[]): string =>
  phrases.map((phrase) => turn.say(phrase)).join(turn.request.language === "zh" ? "" : " ");

export function resultLine(turn: Turn, paper: Found, number: number, marksLibrary = true): Block {
  const { url, arxivId, citationCount, retracted, paperId } = paper;
  const title = shortened(paper.title, TITLE_CHARACTERS);
  const venue = paper.venue ? shortened(paper.venue, VENUE_CHARACTERS) : arxivId && "arXiv";
  const facts = [
    byline(turn, { ...paper, venue }),
    arxivId && !/arxiv/i.test(venue ?? "") && turn.say(words.alsoOnArxiv),
    citationCount !== undefined && turn.say(words.citations(citationCount)),
    marksLibrary && paperId && turn.say(words.inLibrary),
  ].filter(Boolean);
  const warning = retracted ? [bold(turn.say(words.retracted)), " "] : [];
  return paragraph(
    `${number}. `,
    ...warning,
    url ? link(title, url) : bold(title),
    ...facts.map((fact) => ` · ${fact}`),
  );
}

export function readButtons(turn: Turn, papers: Found[]): Promise<Button[]> {
  return Promise.all(
    papers.map(({ target }, at) =>
      turn.button({
        label: agentWords.readNumber(at + 1),
        action: readResultAction,
        data: target,
        fileIds: "fileId" in target ? [target.fileId] : undefined,
      }),
    ),
  );
}

export function resultJson(paper: Found) {
  const { title, authors, abstract, venue, published, arxivId, doi, url, paperId, sources, close } = paper;
  const { year = null, citationCount = null, retracted = false } = paper;
  const ids = { arxivId, doi, url, paperId };
  return { title, authors, year, published, venue, citationCount, retracted, ...ids, abstract, sources, close };
}

/** What was understood, so that a misreading shows. */
export function searchSummary(
  turn: Turn,
  { wish, queries, refined }: Pick<Findings, "wish" | "queries" | "refined">,
): string {
  const parts = [
    wish.topic !== "" && words.searchedFor(queries, refined),
    wish.authors.length > 0 && words.byAuthors(wish.authors),
    Boolean(wish.from ?? wish.until) && words.between(wish.from, wish.until),
    wish.without !== undefined && words.without(wish.without),
    wish.order !== undefined && words[wish.order],
  ];
  return parts.flatMap((part) => (part ? turn.say(part) : [])).join(" · ");
}

/** What the reader should know of how the queries were made. */
export function queryCaveats({ glossary, modelFailed }: Pick<Findings, "glossary" | "modelFailed">): Phrase[] {
  const translation = glossary && (glossary.english ? words.byGlossary(glossary.untranslated) : words.notTranslated);
  return [
    modelFailed && words.modelFailed,
    translation,
    translation && !modelFailed && words.modelWouldTranslate,
  ].flatMap((phrase) => phrase || []);
}

export function outageBlocks(turn: Turn, unanswered: string[], cachedAt: Date | undefined): Block[] {
  if (unanswered.length === 0) return [];
  const notes = [
    words.unanswered(unanswered),
    ...(unanswered.includes("OpenAlex") ? [words.retractionsUnchecked] : []),
    ...(cachedAt ? [words.fromCache(dayOf(cachedAt))] : []),
  ];
  // One service's silence is usual, and another stands in for it.
  const show = unanswered.length > 1 ? paragraph : context;
  return [show(sentences(turn, notes))];
}
