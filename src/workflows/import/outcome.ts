import type { Db } from "mongodb";
import type { Likeness } from "../../library/bibliography/duplicates.ts";
import { holdings } from "../../library/holdings.ts";
import { papers } from "../../library/papers.ts";
import type { Scope } from "../../library/scope.ts";
import type { Phrase } from "../../wording/phrase.ts";
import { type ImportItem, importItems, imports } from "./store.ts";

/** What became of one record, named paper or article. */
export interface Outcome extends Pick<ImportItem, "file" | "at" | "title" | "fault"> {
  kind: "added" | "merged" | "failed";
  paperId?: string;
  by?: Likeness | undefined;
  warning?: Phrase | undefined;
  text?: "paper" | "abstract" | undefined;
  isGuarded?: boolean;
  /** Its paper's private files. */
  fileIds?: string[];
}

/** The place's papers by every key that they answer to, since one may have been merged into another since. */
async function heldByKey(db: Db, owner: string, keys: string[]) {
  const records = await papers(db)
    .find({ keys: { $in: keys } }, { projection: { keys: 1, title: 1 } })
    .toArray();
  const held = await holdings(db)
    .find({ owner, paperId: { $in: records.map(({ _id }) => _id) } })
    .toArray();
  const holdingOf = new Map(held.map((holding) => [holding.paperId, holding]));
  return new Map(
    records.flatMap(({ _id, keys, title }) => {
      const holding = holdingOf.get(_id);
      return holding
        ? keys.map((key) => [key, { ...holding, title: holding.correction?.title ?? title }] as const)
        : [];
    }),
  );
}

/** In the order of the files and of the records in them. A paper that has been removed since is left out. */
export async function importOutcomes(db: Db, scope: Scope, importId: string): Promise<Outcome[]> {
  const row = await imports(db).findOne({ _id: importId, $or: [{ owner: scope.home }, { personId: scope.personId }] });
  if (!row) return [];
  const items = (
    await importItems(db)
      .find({ importId }, { projection: { entry: 0 } })
      .toArray()
  ).sort((a, b) => a.position - b.position);
  const held = await heldByKey(
    db,
    scope.home,
    items.flatMap((item) => item.papers?.map(({ paperId }) => paperId) ?? []),
  );
  const seen = new Set<string>();
  return items.flatMap(({ file, at, title, fault, warning, ref, papers: brought = [] }): Outcome[] => {
    if (fault) return [{ kind: "failed", file, at, title, fault }];
    return brought.flatMap(({ paperId: key, by }) => {
      const holding = held.get(key);
      if (!holding) return [];
      const { paperId, files, addedAt } = holding;
      const isNew = addedAt >= row.startedAt && !seen.has(paperId);
      seen.add(paperId);
      return {
        ...(isNew ? { kind: "added" as const } : { kind: "merged" as const, by: by ?? "same" }),
        file,
        at,
        title: (ref ? undefined : title) ?? holding.title,
        paperId,
        warning,
        text: (["paper", "abstract"] as const).find((role) => files.some((one) => one.role === role)),
        isGuarded: files.some(({ guard }) => guard),
        fileIds: files.filter((one) => one.private).map(({ fileId }) => fileId),
      };
    });
  });
}

/** The papers that an import added or found to be there already, each once and in a stable order. */
export async function importedPaperIds(db: Db, scope: Scope, importId: string): Promise<string[]> {
  return [...new Set((await importOutcomes(db, scope, importId)).flatMap(({ paperId }) => paperId ?? []))];
}
