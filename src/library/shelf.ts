import type { Db, Filter } from "mongodb";
import type { Source } from "../citations/citation.ts";
import type { Services } from "../services.ts";
import { findPaperRefs } from "../sources/references.ts";
import { loadDocument } from "./files.ts";
import { type HeldFile, type Holding, holdings } from "./holdings.ts";
import { identifierKeys, type Paper, papers } from "./papers.ts";
import type { Scope } from "./scope.ts";

/** A paper as one scope sees it. */
export interface Shelved {
  /** With the corrections of the first holding. */
  paper: Paper;
  /** The paper's title, or the name of its file when it has none. */
  title: string;
  files: HeldFile[];
  /** The holdings that make it visible, the scope's own first. */
  holdings: Holding[];
}

/** With `pointedTo`, the asker's own public papers count too, even in a channel. */
function visibleHoldings(db: Db, scope: Scope, filter: Filter<Holding>, pointedTo: boolean, limit?: number) {
  const inScope = { $in: ["$owner", { $literal: scope.owners }] };
  const ifInScope = (field: keyof Holding) => [field, { $cond: [inScope, `$${field}`, "$$REMOVE"] }];
  const personal = (["thread", "reads", "tags", "starred", "status", "correction"] as const).map(ifInScope);
  const publicFiles = { $filter: { input: "$files", cond: { $not: "$$this.private" } } };
  return holdings(db)
    .aggregate<Holding>([
      { $match: { ...filter, owner: { $in: pointedTo ? [...scope.owners, scope.library] : scope.owners } } },
      { $sort: { readAt: -1 } },
      { $set: { files: { $cond: [inScope, "$files", publicFiles] }, ...Object.fromEntries(personal) } },
      { $match: { $expr: { $or: [inScope, { $gt: [{ $size: "$files" }, 0] }] } } },
      ...(limit ? [{ $limit: limit }] : []),
    ])
    .toArray();
}

async function gather(db: Db, scope: Scope, found: Holding[]): Promise<Shelved[]> {
  const byPaper = Map.groupBy(found, (holding) => holding.paperId);
  const records = await papers(db)
    .find({ _id: { $in: [...byPaper.keys()] } })
    .toArray();
  const recordOf = new Map(records.map((paper) => [paper._id, paper]));
  return [...byPaper].flatMap(([paperId, group]) => {
    const record = recordOf.get(paperId);
    if (!record) return [];
    const ownFirst = group.toSorted((a, b) => Number(b.owner === scope.home) - Number(a.owner === scope.home));
    const paper = { ...record, ...ownFirst[0]?.correction };
    // The scope's own files come last, so that they are the latest and their guards win.
    const files = [...new Map(ownFirst.toReversed().flatMap((held) => held.files.map((f) => [f.fileId, f]))).values()];
    return [{ paper, title: paper.title || files[0]?.name || paper._id, files, holdings: ownFirst }];
  });
}

/** The papers in scope, the latest read first. */
export async function listPapers(
  db: Db,
  scope: Scope,
  filter: Filter<Holding> = {},
  limit?: number,
): Promise<Shelved[]> {
  const found = await visibleHoldings(db, scope, filter, false, limit && limit * scope.owners.length);
  return (await gather(db, scope, found)).slice(0, limit);
}

export async function countPapers(db: Db, scope: Scope): Promise<number> {
  return (await holdings(db).distinct("paperId", { owner: { $in: scope.owners } })).length;
}

/** Papers that someone has pointed to, by id, former id or identifier key, in the order given. */
export async function papersByKey(db: Db, scope: Scope, keys: string[]): Promise<Shelved[]> {
  if (keys.length === 0) return [];
  const ids = await papers(db).distinct("_id", { keys: { $in: keys } });
  const found = await gather(db, scope, await visibleHoldings(db, scope, { paperId: { $in: ids } }, true));
  const position = ({ paper }: Shelved): number => keys.findIndex((key) => paper.keys.includes(key));
  return found.sort((a, b) => position(a) - position(b));
}

/** The keys of the arXiv ids and DOIs in a text. */
export function keysIn(text: string): string[] {
  return findPaperRefs(text).flatMap((ref) =>
    identifierKeys({
      arxivId: ref.kind === "arxiv" ? ref.id : undefined,
      doi: ref.kind === "doi" ? ref.doi : undefined,
    }),
  );
}

const folded = (text: string): string => text.normalize("NFKC").toLowerCase();

/** Papers named by id, arXiv id, DOI, file name or words of the title. `exact` says that an id or a whole name matched. */
export async function papersNamed(db: Db, scope: Scope, name: string): Promise<{ found: Shelved[]; exact: boolean }> {
  const byKey = await papersByKey(db, scope, [name.trim(), ...keysIn(name)]);
  if (byKey.length > 0) return { found: byKey, exact: true };
  const all = await gather(db, scope, await visibleHoldings(db, scope, {}, true));
  const namesOf = ({ title, files }: Shelved): string[] =>
    [title, ...files.flatMap((file) => file.name ?? [])].map(folded);
  const whole = all.filter((shelved) => namesOf(shelved).includes(folded(name.trim())));
  if (whole.length > 0) return { found: whole, exact: true };
  const words = folded(name).match(/[\p{L}\p{N}]+/gu) ?? [];
  const matches = (shelved: Shelved): boolean => words.every((word) => namesOf(shelved).join(" ").includes(word));
  return { found: words.length > 0 ? all.filter(matches) : [], exact: false };
}

/** The files to read: one full text (the one wanted, else the latest) or failing that the abstract, then supplements. */
export function filesToRead({ files }: Shelved, wantedFileId?: string): HeldFile[] {
  const texts = files.filter(({ role }) => role === "paper");
  const main =
    texts.find(({ fileId }) => fileId === wantedFileId) ??
    texts.at(-1) ??
    files.findLast(({ role }) => role === "abstract");
  return [...(main ? [main] : []), ...files.filter(({ role }) => role === "supplement")];
}

export function openSources(services: Services, shelved: Shelved, files: HeldFile[], signal?: AbortSignal) {
  return Promise.all(
    files.map(async ({ fileId, role, url }): Promise<Source> => {
      const document = await loadDocument(services, fileId, signal);
      return { paperId: shelved.paper._id, fileId, title: shelved.title, role, url, document };
    }),
  );
}
