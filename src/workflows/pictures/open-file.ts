import type { Turn } from "../../chat/turn.ts";
import type { Source } from "../../citations/citation.ts";
import { CarrelError } from "../../errors.ts";
import { openSources, papersByKey } from "../../library/shelf.ts";
import { libraryWords } from "../../wording/library.ts";

export type FileRef = Pick<Source, "paperId" | "fileId">;

/** The file that a button or a job points to, if the asker may still see it here. */
export async function openFile(turn: Turn, { paperId, fileId }: FileRef): Promise<Source> {
  const { services, signal } = turn;
  const [shelved] = await papersByKey(services.db, await turn.scope(), [paperId]);
  const held = shelved?.files.filter((file) => file.fileId === fileId) ?? [];
  const [source] = shelved ? await openSources(services, shelved, held, signal) : [];
  if (!source) throw new CarrelError("file_removed", libraryWords.fileRemoved);
  return source;
}
