/** The card at which a run stops: the index, the directions to approve, or the report. */
import { type Block, bold, type Card, context, list, paragraph, prose, type Span } from "../../chat/cards.ts";
import type { Turn } from "../../chat/turn.ts";
import type { Claim } from "../../citations/citation.ts";
import { citationsOf, claimSpans, placeSpans, readable, shortened } from "../../citations/render.ts";
import type { Phrase } from "../../wording/phrase.ts";
import { screenWords } from "../../wording/screen.ts";
import { indexWords, reportWords } from "../../wording/screen-report.ts";
import { citationJson } from "../review/post-note.ts";
import { isWithheld, modelOf } from "./desk.ts";
import { articleJson } from "./index-table.ts";
import { countNotImported } from "./inputs.ts";
import { type Article, privateFileIds } from "./reach.ts";
import { indexFiles, reportFiles, spanAmong } from "./report.ts";
import type { Run } from "./store.ts";
import { isIncluded, tally } from "./verdicts.ts";
import { type Written, writtenOf } from "./written.ts";

const CRITERIA_CHARACTERS = 200;

export const titleOf = (turn: Turn, { name, criteria }: Pick<Run, "name" | "criteria">): Block =>
  paragraph(bold(turn.say(screenWords.named(name))), shortened(criteria, CRITERIA_CHARACTERS));

export function smallPrint(turn: Turn, remarks: (Phrase | false | undefined)[]): Block[] {
  const said = remarks.flatMap((words) => (words ? turn.say(words) : []));
  return said.length > 0 ? [context(...prose(said.join(turn.request.language === "zh" ? "" : " ")))] : [];
}

export const isAwaitingApproval = ({ directions, isApproved }: Run): boolean => directions !== undefined && !isApproved;

function remarksOnIndex(turn: Turn, run: Run, articles: Article[]) {
  const [screen, counts, model] = [turn.commandLine("screen"), tally(articles), modelOf(turn, run)];
  const withheld = model ? articles.filter(({ file }) => isWithheld(turn, file)).length : 0;
  const undecided = counts.unsure + counts.unscreened;
  return [
    !model && counts.unscreened > 0 && screenWords.noModel,
    counts.exclude === counts.articles && screenWords.noneIncluded,
    withheld > 0 && screenWords.withheld(withheld, model?.provider ?? "", screen, run.name),
    counts.failed > 0 && screenWords.failed(screen, run.name),
    undecided > 0 && run.status !== "cancelled" && screenWords.undecided(screen, run.name),
  ];
}

function proposal(turn: Turn, { directions = [], directionsBy, name }: Run): Block[] {
  const items = directions.map((one): Span[] => [bold(one.name), ...(one.about ? [`: ${one.about}`] : [])]);
  return [
    paragraph(turn.say(screenWords.proposed(directionsBy === "words"))),
    list(items),
    paragraph(...prose(turn.say(screenWords.howToApprove(turn.commandLine("screen"), name)))),
  ];
}

function writtenJson({ overview, directions }: Written) {
  const asJson = (claims: Claim[]) => ({
    text: claims.map(({ text }) => text).join(" "),
    citations: citationsOf(claims).map(citationJson),
  });
  return {
    overview: asJson(overview),
    directions: directions.map(({ name, about, articles, summary, periods }) => ({
      name,
      about,
      articles: articles.map(({ number }) => number),
      summary: asJson(summary),
      periods: periods.map(({ years, claims }) => ({ years: years ?? null, ...asJson(claims) })),
    })),
  };
}

function overviewBlocks({ request: { language } }: Turn, { overview }: Written, articles: Article[]): Block[] {
  const labels = Object.fromEntries(
    articles.map(({ shelved, number }) => [shelved.paper._id, screenWords.numbered(number)[language]]),
  );
  const spans = overview.flatMap(({ text, citations }) => [
    readable(text),
    ...citations.flatMap((citation) => [" ", ...placeSpans(citation, language, labels)]),
    " ",
  ]);
  return spans.length > 0 ? [paragraph(...spans.slice(0, -1))] : [];
}

async function reported(turn: Turn, run: Run, articles: Article[]) {
  const written = await writtenOf(turn.services.db, run, articles);
  const { dropped, failedTexts, directions } = written;
  const byWords = articles.filter((article) => isIncluded(article) && article.sorted?.by === "words").length;
  const items = directions.map(({ name, articles: own }) => [
    bold(name),
    ` (${turn.say(reportWords.articles(own.length, spanAmong(own)))})`,
  ]);
  return {
    blocks: [...overviewBlocks(turn, written, articles), list(items), ...(await reportFiles(run, articles, written))],
    remarks: [
      byWords > 0 && screenWords.sortedByWords(byWords),
      dropped > 0 && screenWords.dropped(dropped),
      failedTexts > 0 && screenWords.failedTexts(failedTexts, turn.commandLine("screen"), run.name),
    ],
    json: writtenJson(written),
  };
}

/** Posts where the run stands, with its files. */
export async function showRun(turn: Turn, run: Run, articles: Article[], buttons: Card["buttons"] = []): Promise<void> {
  const counts = tally(articles);
  const hasReport = run.report !== undefined && counts.include > 0;
  const stage = isAwaitingApproval(run) ? "directions" : hasReport ? "report" : "index";
  const report = stage === "report" ? await reported(turn, run, articles) : undefined;
  const notImported = await countNotImported(turn, run);
  const blocks = [
    titleOf(turn, run),
    paragraph(turn.say(screenWords.counts(counts))),
    ...(stage === "directions" ? proposal(turn, run) : (report?.blocks ?? [])),
    ...(await indexFiles(articles, run.request.language)),
    ...smallPrint(turn, [
      notImported > 0 && screenWords.notImported(notImported),
      ...remarksOnIndex(turn, run, articles),
      ...(report?.remarks ?? []),
    ]),
  ];
  const result = {
    run: run.name,
    stage,
    counts,
    articles: articles.map(articleJson),
    notImported,
    ...(report?.json ?? { directions: run.directions ?? [] }),
  };
  await turn.reply({ blocks, buttons, result }, { label: "screen result", fileIds: privateFileIds(articles) });
}

export function articleHeading({ number, title, dating }: Article): Block {
  return paragraph(bold(`${number}. ${title}`), dating && dating.from !== "references" ? ` (${dating.year})` : "");
}

export function quoteBlocks({ request }: Turn, { entry }: Article): Block[] {
  if (!entry?.citation) return [];
  const { citation, reason = citation.quote } = entry;
  return [
    { kind: "quote", spans: claimSpans({ text: reason, standing: "cited", citations: [citation] }, request.language) },
  ];
}

/** After `--once`: the row that was made, if the item was an article. */
export async function showOne(turn: Turn, run: Run, articles: Article[], made: Article | undefined): Promise<void> {
  const counts = tally(articles);
  const { entry, failure } = made ?? {};
  const facts = [
    entry?.verdict && turn.say(indexWords.verdicts[entry.verdict]),
    entry?.topic,
    entry?.keywords.join(", "),
  ];
  const about = failure ? turn.say(failure.wording) : facts.filter(Boolean).join(" · ");
  const blocks = [
    ...(made ? [articleHeading(made), ...(about ? [paragraph(about)] : []), ...quoteBlocks(turn, made)] : []),
    ...smallPrint(turn, [
      screenWords.oneDone,
      screenWords.counts(counts),
      screenWords.howToResume(turn.commandLine("screen"), run.name),
    ]),
  ];
  const result = { run: run.name, stage: "once", counts, article: made ? articleJson(made) : null };
  await turn.reply({ blocks, result }, { label: "screen result", fileIds: privateFileIds(made ? [made] : []) });
}
