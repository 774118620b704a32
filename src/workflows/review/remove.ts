import { intents } from "../../chat/buttons.ts";
import type { Turn } from "../../chat/turn.ts";
import type { Action } from "../../commands/command.ts";
import { CarrelError } from "../../errors.ts";
import { deleteFile, files, withFileLease } from "../../library/files.ts";
import { holdings } from "../../library/holdings.ts";
import { notes, reviews } from "../../library/notes.ts";
import { papers } from "../../library/papers.ts";
import { papersByKey } from "../../library/shelf.ts";
import { forgetModelReplies } from "../../models/models.ts";
import type { Services } from "../../services.ts";
import { libraryWords } from "../../wording/library.ts";
import { forgetTurns } from "../ask/answer.ts";
import { noteDrafts } from "../note/drafts.ts";
import { drafts } from "../read/drafts.ts";

/** Erases a file and all that was made from it, once nobody holds it. */
async function eraseIfUnheld(services: Services, fileId: string): Promise<void> {
  const { db } = services;
  await withFileLease(services, fileId, undefined, async () => {
    if (await holdings(db).findOne({ "files.fileId": fileId })) return;
    if ((await files(db).findOne({ _id: fileId }))?.published) return;
    await forgetModelReplies(db, await forgetTurns(db, { fileId }));
    await Promise.all(
      [drafts, noteDrafts, reviews, intents].map((collection) => collection(db).deleteMany({ fileIds: fileId })),
    );
    await deleteFile(db, fileId);
  });
}

/** Takes a file from these owners, with their notes on it. */
async function withdraw({ db }: Services, fileId: string, owners: string[]): Promise<void> {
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
 */
export async function removePaper(turn: Turn, paperId: string): Promise<void> {
  const { services } = turn;
  const { db, outbox } = services;
  const scope = await turn.scope();
  const [shelved] = await papersByKey(db, scope, [paperId]);
  const here = shelved?.holdings.find(({ owner }) => owner === scope.home);
  if (!shelved || !here) throw new CarrelError("not_found", libraryWords.notHere(turn.commandLine("library")));
  const sentHere = here.files.filter((file) => file.private && file.addedBy === scope.personId);
  const mayRemoveAll = here.addedBy === scope.personId || (await turn.isAdmin());
  if (!mayRemoveAll && sentHere.length === 0) throw new CarrelError("not_allowed", libraryWords.notYoursToRemove);

  const removed = mayRemoveAll ? here.files : sentHere;
  const emptied = new Set([scope.home]);
  let messagesLeft = 0;
  for (const file of removed) {
    const sentByAsker = { files: { $elemMatch: { fileId: file.fileId, addedBy: scope.personId } } };
    const owners = sentHere.includes(file) ? await holdings(db).distinct("owner", sentByAsker) : [scope.home];
    if (file.private) messagesLeft += await outbox.removeAll({ fileIds: file.fileId, owner: { $in: owners } });
    await withdraw(services, file.fileId, owners);
    await eraseIfUnheld(services, file.fileId);
    for (const owner of owners) emptied.add(owner);
  }
  const { _id, catalogued, keys } = shelved.paper;
  await holdings(db).deleteMany({ paperId: _id, owner: { $in: [...emptied] }, files: { $size: 0 } });
  // The record of an upload holds its title and abstract, so that goes too.
  if (!catalogued && keys.length === 1 && !(await holdings(db).findOne({ paperId: _id })))
    await papers(db).deleteOne({ _id });

  const wasUpload = removed.some((file) => file.private);
  // The thread may have gone with its card.
  const place = wasUpload ? { ...turn.request.place, thread: undefined } : turn.request.place;
  await turn.reply(wasUpload ? libraryWords.erased(messagesLeft) : libraryWords.removed(shelved.title), { place });
}

export const removeAction: Action<{ paperId: string }> = {
  name: "paper.remove",
  run: (turn, { paperId }) => removePaper(turn, paperId),
};
