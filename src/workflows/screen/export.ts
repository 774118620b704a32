/** A run as `export` takes it. */
import type { Db } from "mongodb";
import type { Scope } from "../../library/scope.ts";
import type { Shelved } from "../../library/shelf.ts";
import type { Prose } from "../../publishing/draft.ts";
import type { Language } from "../../wording/phrase.ts";
import { reportWords } from "../../wording/screen-report.ts";
import { indexRows } from "./index-table.ts";
import { articlesOf, runsIn } from "./reach.ts";
import { isIncluded, spanOf } from "./verdicts.ts";
import { type WrittenDirection, writtenOf } from "./written.ts";

export interface ExportedRun {
  name: string;
  criteria: string;
  language: Language;
  /** All that were screened, in the order of the index. */
  papers: Shelved[];
  included: Shelved[];
  /** The first row holds the headings. */
  index: (string | number)[][];
  overview: Prose[];
  /** Papers are in time order, and citations name them by `paper._id`. Before round three there are no paragraphs. */
  directions: { name: string; about: string; papers: Shelved[]; paragraphs: Prose[] }[];
}

/** The summary, then each period under its years. */
export function paragraphsOf({ summary, periods }: WrittenDirection, language: Language): Prose[] {
  const dated = periods.map(({ years, claims }) => [reportWords.period(years && spanOf(years))[language], ...claims]);
  return summary.length > 0 ? [summary, ...dated] : dated;
}

/** The run of this name, or else the latest. Nothing, if the scope has no such run. */
export async function exportedRun(db: Db, scope: Scope, name?: string): Promise<ExportedRun | undefined> {
  const [run] = await runsIn(db, scope, name ? { name: name.toLowerCase() } : {});
  if (!run) return undefined;
  const { language } = run.request;
  const articles = await articlesOf(db, scope, run);
  const { overview, directions } = await writtenOf(db, run, articles);
  return {
    name: run.name,
    criteria: run.criteria,
    language,
    papers: articles.map(({ shelved }) => shelved),
    included: articles.filter(isIncluded).map(({ shelved }) => shelved),
    index: indexRows(articles, language),
    overview: overview.length > 0 ? [overview] : [],
    directions: directions.map((direction) => ({
      name: direction.name,
      about: direction.about,
      papers: direction.articles.map(({ shelved }) => shelved),
      paragraphs: paragraphsOf(direction, language),
    })),
  };
}
