/** The report and the index as files. */
import type { Block } from "../../chat/cards.ts";
import { shortened } from "../../citations/render.ts";
import { writeCsv } from "../../publishing/csv.ts";
import type { Manuscript, ManuscriptFigure, ManuscriptSection, PublishedFile } from "../../publishing/draft.ts";
import type { Language } from "../../wording/phrase.ts";
import { reportWords } from "../../wording/screen-report.ts";
import { paragraphsOf } from "./export.ts";
import { indexRows } from "./index-table.ts";
import type { Article } from "./reach.ts";
import type { Run } from "./store.ts";
import { isIncluded, spanOf, tally, yearsOf } from "./verdicts.ts";
import type { Written } from "./written.ts";

const TITLE_CHARACTERS = 90;

const asBlock = (file: PublishedFile): Block => ({ kind: "file", ...file });

export function spanAmong(articles: Article[]): string | undefined {
  const years = yearsOf(articles);
  return years && spanOf(years);
}

export async function indexFiles(articles: Article[], language: Language): Promise<Block[]> {
  const { writeXlsx, XLSX_TYPE } = await import("../../publishing/xlsx.ts");
  const table = indexRows(articles, language);
  return [
    asBlock({ name: "index.csv", mediaType: "text/csv", data: writeCsv(table) }),
    asBlock({ name: "index.xlsx", mediaType: XLSX_TYPE, data: writeXlsx(table) }),
  ];
}

async function timelineOf({ directions }: Written, language: Language): Promise<ManuscriptFigure | undefined> {
  const lanes = directions.map(({ name, articles }) => ({
    label: name,
    detail: reportWords.articles(articles.length, spanAmong(articles))[language],
    years: articles.flatMap(({ dating }) => dating?.year ?? []),
  }));
  if (lanes.every(({ years }) => years.length === 0)) return undefined;
  const { drawTimeline, yearsPerCircle } = await import("../../charts/timeline.ts");
  const undated = directions.flatMap(({ articles }) => articles).filter(({ dating }) => !dating).length;
  const [title, note] = [reportWords.chart[language], reportWords.chartNote(yearsPerCircle(lanes), undated)[language]];
  return { name: "timeline.png", caption: title, png: await drawTimeline({ title, note, lanes }) };
}

function howMade({ criteria, request: { language } }: Run, articles: Article[]): ManuscriptSection {
  const counts = tally(articles);
  const guessed = articles.filter((article) => isIncluded(article) && article.dating?.from === "references").length;
  const method = reportWords.method({
    articles: counts.articles,
    included: counts.include,
    excluded: counts.exclude,
    open: counts.articles - counts.include - counts.exclude,
    byPeople: articles.filter(({ votes }) => votes.length > 0).length,
    byModel: articles.filter(({ votes, entry }) => votes.length === 0 && entry?.verdict).length,
  });
  const sentences = [
    reportWords.criteria(criteria),
    method,
    ...(guessed > 0 ? [reportWords.guessedYears(guessed)] : []),
  ];
  const paragraphs = [sentences.map((words) => words[language]), [reportWords.checked[language]]];
  return { heading: reportWords.howMade[language], paragraphs };
}

function manuscriptOf(
  run: Run,
  articles: Article[],
  written: Written,
  chart: ManuscriptFigure | undefined,
): Manuscript {
  const { language } = run.request;
  const { overview, directions } = written;
  const included = articles.filter(isIncluded);
  const scope = reportWords.scope(included.length, articles.length, spanAmong(included), directions.length);
  const table = {
    caption: reportWords.directions[language],
    header: reportWords.columns.map((column) => column[language]),
    rows: directions.map(({ name, articles: own }) => [[name], [String(own.length)], [spanAmong(own) ?? ""]]),
  };
  return {
    title: reportWords.title(shortened(run.criteria, TITLE_CHARACTERS))[language],
    language,
    sections: [
      {
        heading: reportWords.overview[language],
        paragraphs: [[scope[language]], overview],
        figures: chart ? [chart] : [],
        tables: [table],
      },
      ...directions.map((direction) => ({ heading: direction.name, paragraphs: paragraphsOf(direction, language) })),
      howMade(run, articles),
    ],
    // A guessed year orders the articles, but is not put in a reference.
    papers: included.map(({ shelved: { paper }, title, dating }) => ({
      ...paper,
      title,
      year: dating?.from === "references" ? undefined : dating?.year,
    })),
    listAll: true,
  };
}

export async function reportFiles(run: Run, articles: Article[], written: Written): Promise<Block[]> {
  const { publish } = await import("../../publishing/manuscript.ts");
  const chart = await timelineOf(written, run.request.language);
  const options = { style: run.style, formats: ["markdown", "word"] as const, name: "report" };
  const files = await publish(manuscriptOf(run, articles, written, chart), options);
  const image: Block[] = chart ? [{ kind: "image", name: chart.name, description: chart.caption, png: chart.png }] : [];
  return [...image, ...files.map(asBlock)];
}
