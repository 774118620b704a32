import { scryptSync } from "node:crypto";
import { notice } from "../../chat/cards.ts";
import { reportFailure } from "../../chat/failure.ts";
import { showProgress } from "../../chat/progress.ts";
import { type Request, Turn } from "../../chat/turn.ts";
import type { PersonalData } from "../../commands/command.ts";
import type { OcrProgress } from "../../documents/parser.ts";
import { CarrelError } from "../../errors.ts";
import { storePdf } from "../../library/files.ts";
import type { PersonMerger } from "../../library/merge-people.ts";
import { defineCollection, EXPIRY_INDEX, inDays } from "../../storage/collections.ts";
import { sha256 } from "../../storage/keys.ts";
import { readWords } from "../../wording/read.ts";
import type { Reading } from "./reading.ts";
import { resumeReading } from "./start.ts";
import { downloadUpload } from "./upload.ts";

/** Uploads that wait for their sender's password. A platform's link to a file lasts about a day. */
export const lockedUploads = defineCollection<{
  _id: string;
  personId: string;
  request: Request;
  reading: Reading;
  expiresAt: Date;
}>("lockedUploads", [{ key: { personId: 1 } }, EXPIRY_INDEX]);

export async function askForPassword(turn: Turn, reading: Reading, name: string): Promise<void> {
  const { db, outbox } = turn.services;
  const { request } = turn;
  const locked = { personId: request.personId, request, reading, expiresAt: inDays(1) };
  await lockedUploads(db).replaceOne({ _id: reading.card.key }, locked, { upsert: true });
  const message = turn.say(readWords.needsPassword(name, request.place.direct));
  await outbox.show(reading.card, { ...notice(message), error: { code: "password_needed", message } });
}

/**
 * A parse is shared by everyone who has the same bytes, which must not include those who lack the password. So the
 * stored copy ends in a comment that only the password gives, and has another id than the file as it was sent.
 */
function sealed(bytes: Uint8Array, password: string): Uint8Array {
  return Buffer.concat([bytes, Buffer.from(`\n%${scryptSync(password, sha256(bytes), 16).toString("hex")}\n`)]);
}

/** A waiting file is only a link and a name, but it is the person's. */
export const lockedUploadsData: PersonalData = {
  name: "filesAwaitingPassword",
  async export(db, personId) {
    const waiting = await lockedUploads(db).find({ personId }).toArray();
    return waiting.flatMap(({ reading }) => ("upload" in reading.target ? reading.target.upload.name : []));
  },
  erase: (db, personId) => lockedUploads(db).deleteMany({ personId }),
};

export const mergeLockedUploads: PersonMerger = (db, fromId, toId) =>
  lockedUploads(db).updateMany({ personId: fromId }, { $set: { personId: toId, "request.personId": toId } });

/** Tries the password on each of the asker's waiting files, and goes on reading those that it opens. */
export async function unlockUploads(turn: Turn, password: string): Promise<string[]> {
  const { services, signal } = turn;
  const waiting = await lockedUploads(services.db).find({ personId: turn.request.personId }).toArray();
  if (waiting.length === 0) throw new CarrelError("nothing_locked", readWords.nothingLocked);
  const opened: string[] = [];
  let failure: unknown;
  for (const { _id, request, reading } of waiting) {
    if (!("upload" in reading.target)) continue;
    const { name } = reading.target.upload;
    const there = new Turn(services, { ...request, id: turn.request.id }, signal);
    try {
      const bytes = await downloadUpload(there, reading.target.upload);
      const progress = showProgress(services, reading.card.key);
      const onProgress = ({ done, total }: OcrProgress): void =>
        progress.report(there.say(readWords.recognising(name, done, total)));
      const options = { name, password, signal, onProgress };
      const fileId = await storePdf(services, sealed(bytes, password), options).finally(() => progress.close());
      await resumeReading(there, { ...reading, target: { unlocked: { fileId, name } } });
      await lockedUploads(services.db).deleteOne({ _id });
      opened.push(name);
    } catch (error) {
      // No password mends a damaged file, and while it waits every lone word is taken for one.
      if (error instanceof CarrelError && error.code !== "wrong_password" && !error.temporary) {
        await lockedUploads(services.db).deleteOne({ _id });
        await reportFailure(there, error, { envelope: reading.card });
      } else failure = error;
    }
  }
  if (opened.length === 0 && failure) throw failure;
  return opened;
}
