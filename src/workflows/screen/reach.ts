import type { Db, Filter } from "mongodb";
import type { HeldFile } from "../../library/holdings.ts";
import type { Scope } from "../../library/scope.ts";
import { papersByKey, type Shelved } from "../../library/shelf.ts";
import { type Row, type Run, rows, runs } from "./store.ts";

export interface Article extends Row {
  shelved: Shelved;
  file: HeldFile | undefined;
}

const MOST_LISTED = 20;
const PAPERS_A_QUERY = 200;

/** The runs of this place, the latest first. */
export function runsIn(db: Db, { home }: Scope, filter: Filter<Run> = {}): Promise<Run[]> {
  return runs(db)
    .find({ ...filter, home })
    .sort({ startedAt: -1 })
    .limit(MOST_LISTED)
    .toArray();
}

/** Papers by each of their keys, since a record may have been merged into another. */
export async function shelvedByKey(db: Db, scope: Scope, paperIds: string[]): Promise<Map<string, Shelved>> {
  const found = new Map<string, Shelved>();
  for (let at = 0; at < paperIds.length; at += PAPERS_A_QUERY) {
    for (const shelved of await papersByKey(db, scope, paperIds.slice(at, at + PAPERS_A_QUERY)))
      for (const key of shelved.paper.keys) found.set(key, shelved);
  }
  return found;
}

/** A run's rows as the scope sees them now: a paper may have been removed, corrected, or its shelf unshared. */
export async function articlesOf(db: Db, scope: Scope, run: Run, filter: Filter<Row> = {}): Promise<Article[]> {
  const all = await rows(db)
    .find({ ...filter, runId: run._id })
    .sort({ number: 1 })
    .toArray();
  const held = await shelvedByKey(
    db,
    scope,
    all.map(({ paperId }) => paperId),
  );
  return all.flatMap((row): Article[] => {
    const shelved = held.get(row.paperId);
    const file = shelved?.files.find(({ fileId }) => fileId === row.fileId);
    if (!shelved || (row.fileId && !file)) return [];
    const { year } = shelved.paper;
    return [{ ...row, title: shelved.title, dating: year ? { year, from: "record" } : row.dating, shelved, file }];
  });
}

export const privateFileIds = (articles: Article[]): string[] =>
  articles.flatMap(({ file }) => (file?.private ? file.fileId : []));
