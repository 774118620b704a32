import { intents } from "../../chat/buttons.ts";
import type { Turn } from "../../chat/turn.ts";
import type { Action } from "../../commands/command.ts";
import { CarrelError } from "../../errors.ts";
import { dropEmptied } from "../../library/erase.ts";
import { deleteFile, files, withFileLease } from "../../library/files.ts";
import { type HeldFile, holdings } from "../../library/holdings.ts";
import { notes, reviews } from "../../library/notes.ts";
import { papersByKey, type Shelved } from "../../library/shelf.ts";
import { forgetModelReplies } from "../../models/models.ts";
import type { Services } from "../../services.ts";
import { libraryWords } from "../../wording/library.ts";
import { forgetTurns } from "../ask/answer.ts";
import { noteDrafts } from "../note/drafts.ts";
import { citationLists } from "../pictures/source-button.ts";
import { transcriptions } from "../pictures/transcribe.ts";
import { drafts } from "../read/drafts.ts";

/** Erases a file and all that was made from it, once nobody holds it. Says whether it did. */
export async function eraseIfUnheld(services: Services, fileId: string): Promise<boolean> {
  const { db } = services;
  return withFileLease(services, fileId, undefined, async () => {
    if (await holdings(db).findOne({ "files.fileId": fileId })) return false;
    if ((await files(db).findOne({ _id: fileId }))?.published) return false;
    await forgetModelReplies(db, await forgetTurns(db, { fileId }));
    await Promise.all(
      [drafts, noteDrafts, reviews, intents, citationLists, transcriptions].map((collection) =>
        collection(db).deleteMany({ fileIds: fileId }),
      ),
    );
    await Promise.all(services.registry.fileErasers.map((erase) => erase(db, fileId)));
    await deleteFile(services, fileId);
    return true;
  });
}

/** For after slow work: the paper as it now stands. If a file went meanwhile, so does what the work left of it. */
export async function stillHeld(turn: Turn, paperId: string, used: HeldFile[]): Promise<Shelved> {
  const { services } = turn;
  const [shelved] = await papersByKey(services.db, await turn.scope(), [paperId]);
  const gone = used.filter(({ fileId }) => !shelved?.files.some((file) => file.fileId === fileId));
  if (shelved && gone.length === 0) return shelved;
  await forgetModelReplies(services.db, [turn.request.id]);
  for (const { fileId } of gone) await eraseIfUnheld(services, fileId);
  throw new CarrelError("file_removed", libraryWords.fileRemoved);
}

/** Takes a file from these owners, with their notes on it. */
export async function withdraw({ db }: Services, fileId: string, owners: string[]): Promise<void> {
  await notes(db).updateMany({ fileIds: fileId }, { $pullAll: { owners } });
  const orphans = await notes(db)
    .find({ fileIds: fileId, owners: { $size: 0 } })
    .toArray();
  const noteIds = orphans.map(({ _id }) => _id);
  await forgetModelReplies(
    db,
    orphans.map(({ requestId }) => requestId),
  );
  await reviews(db).deleteMany({ noteId: { $in: noteIds } });
  await notes(db).deleteMany({ _id: { $in: noteIds } });
  await holdings(db).updateMany({ owner: { $in: owners }, "files.fileId": fileId }, { $pull: { files: { fileId } } });
}

/**
 * An upload is erased wherever its sender put it, with Carrel's posts about it. Anything else leaves only the
 * library or shelf where the command was given; from a shelf, by whoever added it or an admin.
 * With `fileIds`, the rest of the paper stays.
 */
export async function removePaper(turn: Turn, paperId: string, fileIds?: string[]): Promise<void> {
  const { services } = turn;
  const { db, outbox } = services;
  const scope = await turn.scope();
  const [shelved] = await papersByKey(db, scope, [paperId]);
  const here = shelved?.holdings.find(({ owner }) => owner === scope.home);
  if (!shelved || !here) throw new CarrelError("not_found", libraryWords.notHere(turn.commandLine("library")));
  const chosen = here.files.filter(({ fileId }) => fileIds?.includes(fileId) ?? true);
  const sentHere = chosen.filter((file) => file.private && file.addedBy === scope.personId);
  const mayRemoveAll = here.addedBy === scope.personId || (await turn.isAdmin());
  if (!mayRemoveAll && sentHere.length === 0) throw new CarrelError("not_allowed", libraryWords.notYoursToRemove);

  const removed = mayRemoveAll ? chosen : sentHere;
  const emptied = new Set([scope.home]);
  let messagesLeft = 0;
  let isErased = true;
  for (const file of removed) {
    const sentByAsker = { files: { $elemMatch: { fileId: file.fileId, addedBy: scope.personId } } };
    const owners = sentHere.includes(file) ? await holdings(db).distinct("owner", sentByAsker) : [scope.home];
    if (file.private) messagesLeft += await outbox.removeAll({ fileIds: file.fileId, owner: { $in: owners } });
    await withdraw(services, file.fileId, owners);
    // Whether someone else sent the same bytes is their business, so a sender is told of their own copy.
    const isGone = (await eraseIfUnheld(services, file.fileId)) || sentHere.includes(file);
    if (file.private && !isGone) isErased = false;
    for (const owner of owners) emptied.add(owner);
  }
  await dropEmptied(db, shelved.paper._id, [...emptied]);

  const wasUpload = removed.some((file) => file.private);
  // The thread may have gone with its card.
  const place = wasUpload ? { ...turn.request.place, thread: undefined } : turn.request.place;
  const uploadWords = isErased ? libraryWords.erased(messagesLeft) : libraryWords.unshelved;
  await turn.reply(wasUpload ? uploadWords : libraryWords.removed(shelved.title), { place });
}

export const removeAction: Action<{ paperId: string; fileIds?: string[] }> = {
  name: "paper.remove",
  run: (turn, { paperId, fileIds }) => removePaper(turn, paperId, fileIds),
};
