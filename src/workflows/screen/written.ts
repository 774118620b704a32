import type { Db } from "mongodb";
import type { Claim } from "../../citations/citation.ts";
import { indexWords } from "../../wording/screen-report.ts";
import type { Article } from "./reach.ts";
import { type Run, type Text, texts } from "./store.ts";
import { inTimeOrder, isIncluded } from "./verdicts.ts";

export interface WrittenDirection {
  name: string;
  about: string;
  /** In time order. */
  articles: Article[];
  summary: Claim[];
  periods: Pick<Text, "years" | "claims">[];
}

export interface Written {
  overview: Claim[];
  directions: WrittenDirection[];
  dropped: number;
  failedTexts: number;
}

/** The included articles by direction, and last those that fit none. Empty directions are left out. */
export function byDirection({ directions = [] }: Run, articles: Article[]) {
  const named = new Set(directions.map(({ name }) => name));
  const groups = Map.groupBy(inTimeOrder(articles.filter(isIncluded)), ({ sorted }) =>
    sorted && named.has(sorted.name) ? sorted.name : "",
  );
  return [...directions, { name: "", about: "" }].flatMap((direction) => {
    const own = groups.get(direction.name);
    return own ? [{ ...direction, articles: own }] : [];
  });
}

/** The report as it stands. A sentence goes if it cites an article that has since been excluded, or is out of reach. */
export async function writtenOf(db: Db, run: Run, articles: Article[]): Promise<Written> {
  const stored = new Map((await texts(db).find({ runId: run._id }).toArray()).map((text) => [text._id, text]));
  const paperIdOf = new Map(articles.filter(isIncluded).map(({ fileId, shelved }) => [fileId, shelved.paper._id]));
  const used: Text[] = [];
  const textOf = (id = ""): Pick<Text, "years" | "claims"> => {
    const text = stored.get(id);
    if (text) used.push(text);
    const claims = (text?.claims ?? [])
      .filter(({ citations }) => citations.every(({ fileId }) => paperIdOf.has(fileId)))
      .map((claim) => ({
        ...claim,
        citations: claim.citations.map((one) => ({ ...one, paperId: paperIdOf.get(one.fileId) ?? one.paperId })),
      }));
    return { years: text?.years, claims };
  };
  const directions = byDirection(run, articles).map((direction) => {
    const ids = run.report?.directions.find(({ name }) => name === direction.name);
    return {
      ...direction,
      name: direction.name || indexWords.other[run.request.language],
      summary: textOf(ids?.summary).claims,
      periods: (ids?.periods ?? []).map(textOf).filter(({ claims }) => claims.length > 0),
    };
  });
  const overview = textOf(run.report?.overview).claims;
  const dropped = used.reduce((sum, text) => sum + text.dropped, 0);
  return { overview, directions, dropped, failedTexts: used.filter(({ hasFailed }) => hasFailed).length };
}
