import { type Block, bold, context, paragraph, prose } from "../../chat/cards.ts";
import type { Turn } from "../../chat/turn.ts";
import { chatWords } from "../../wording/chat.ts";
import type { Phrase } from "../../wording/phrase.ts";
import { literatureWords as words } from "../../wording/search.ts";
import { papersById } from "../converse/focus.ts";
import { type Findings, findLiterature } from "./find.ts";
import type { Found } from "./found.ts";
import { moreAction, type Shown, taskAction } from "./job.ts";
import { keepList, type Page } from "./last-search.ts";
import {
  outageBlocks,
  queryCaveats,
  readButtons,
  resultJson,
  resultLine,
  searchSummary,
  sentences,
} from "./result-lines.ts";
import type { Viewer } from "./viewer.ts";

const USUAL_COUNT = 8;
const MOST_SHOWN = 20;
/** Loose matches are shown only to make up this many. */
const FEWEST_SHOWN = 3;

function smallPrint(findings: Findings): Phrase[] {
  return [...queryCaveats(findings), ...((findings.wish.count ?? 0) > MOST_SHOWN ? [words.atMost(MOST_SHOWN)] : [])];
}

function groups(turn: Turn, papers: Found[]): Block[] {
  const ownCount = papers.findIndex(({ paperId, close }) => !paperId || !close);
  const headingOf = (paper: Found, at: number): Phrase => {
    if (ownCount < 0 || at < ownCount) return turn.request.place.direct ? words.inYourLibrary : words.onTheShelf;
    return paper.close ? words.inTheLiterature : words.looseMatches;
  };
  const headings = papers.map(headingOf);
  return papers.flatMap((paper, at) => {
    const heading = headingOf(paper, at);
    const isNew = heading !== headings[at - 1] && !(at === 0 && heading === words.inTheLiterature);
    const line = resultLine(turn, paper, at + 1, ownCount >= 0 && at >= ownCount);
    return isNew ? [paragraph(bold(turn.say(heading))), line] : [line];
  });
}

export async function showSearch({ turn, label, mayShow }: Viewer, page: Page): Promise<Shown> {
  const { wish, exclude } = page;
  const limit = Math.min(wish.count ?? USUAL_COUNT, MOST_SHOWN);
  const findings = await findLiterature(turn, { question: wish.topic, wish, exclude, limit });
  const { unanswered, cachedAt, queries, refined } = findings;
  const ids = findings.papers.flatMap(({ paperId }) => paperId ?? []);
  const held = (await papersById(turn, ids)).filter(mayShow);
  const papers = findings.papers
    .filter(({ paperId }) => !paperId || held.some(({ paper }) => paper._id === paperId))
    .filter(({ close }, at) => close || at < FEWEST_SHOWN);
  const next = { wish, exclude: [...exclude, ...papers.flatMap(({ keys }) => keys)] };
  const listId = await keepList(turn, label, papers, next);

  const none = unanswered.length > 0 ? words.noneSoFar : exclude.length > 0 ? words.noMore : words.noneFound;
  const compare = papers.length > 1 ? turn.commandLine("compare") : undefined;
  const hint = papers.length > 0 && exclude.length === 0 ? [words.howToAmend(turn.commandLine("search"), compare)] : [];
  const notes = sentences(turn, [...smallPrint(findings), ...hint]);
  const blocks = [
    context(searchSummary(turn, findings)),
    ...(papers.length > 0 ? groups(turn, papers) : [paragraph(turn.say(none))]),
    ...outageBlocks(turn, unanswered, cachedAt),
    ...(notes ? [context(...prose(notes))] : []),
  ];
  const buttons = await readButtons(turn, papers);
  if (findings.hasMore && findings.papers.every(({ close }) => close)) {
    buttons.push(await turn.button({ label: words.more, action: moreAction, data: { listId } }));
  }
  if (unanswered.length > (papers.length > 0 ? 1 : 0)) {
    buttons.push(await turn.button({ label: chatWords.tryAgain, action: taskAction, data: { search: page } }));
  }
  const result = { search: { ...wish, queries, refined }, papers: papers.map(resultJson), unanswered, cachedAt };
  return { card: { blocks, buttons, result, threadTitle: wish.topic || undefined }, papers, held };
}
