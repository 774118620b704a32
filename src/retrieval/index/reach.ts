import type { Db } from "mongodb";
import { type HeldFile, holdings } from "../../library/holdings.ts";
import type { Scope } from "../../library/scope.ts";

type File = Pick<HeldFile, "fileId" | "role">;

/**
 * The files that a scope's search covers, each with its paper: for a paper, the latest full text or else the abstract,
 * and the supplements. Naming papers counts as pointing to them, which reaches the asker's public ones from a channel.
 */
export async function filesInReach(db: Db, scope: Scope, paperIds?: string[]): Promise<Map<string, string>> {
  const filesOf = (owners: string[], files: unknown) =>
    holdings(db)
      .aggregate<{ paperId: string; files: File[] }>(
        [
          { $match: { owner: { $in: owners }, ...(paperIds ? { paperId: { $in: paperIds } } : {}) } },
          ...(files ? [{ $set: { files } }] : []),
          { $project: { _id: 0, paperId: 1, "files.fileId": 1, "files.role": 1 } },
        ],
        { batchSize: 100_000 },
      )
      .toArray();
  const shared = scope.owners.filter((owner) => owner !== scope.home);
  const publicFiles = { $filter: { input: "$files", cond: { $not: "$$this.private" } } };
  // The scope's own files come last, so that they count as the latest.
  const held = await Promise.all([
    paperIds ? filesOf([scope.library], publicFiles) : [],
    shared.length > 0 ? filesOf(shared, undefined) : [],
    filesOf([scope.home], undefined),
  ]);
  const reach = new Map<string, string>();
  const mains = new Map<string, File>();
  for (const { paperId, files } of held.flat()) {
    for (const file of files) {
      if (file.role === "supplement") reach.set(file.fileId, paperId);
      else if (file.role === "paper" || mains.get(paperId)?.role !== "paper") mains.set(paperId, file);
    }
  }
  for (const [paperId, { fileId }] of mains) reach.set(fileId, paperId);
  return reach;
}
