import type { Db } from "mongodb";
import { documentWords } from "../wording/documents.ts";
import type { Language } from "../wording/phrase.ts";
import { lockedUploads } from "../workflows/read/unlock.ts";
import { askPassword } from "./password-prompt.ts";

interface Unlocking {
  db: Db;
  requestId: string;
  language: Language;
  /** Whether piped input holds a password. A terminal is asked anyway. */
  piped: boolean;
  /** Tries a password on the waiting files, and resolves when those that it opens have been read. */
  unlock(password: string): Promise<void>;
  fail(error: { code: string; message: string }): void;
}

const MOST_TRIES = 3;

/** Asks for the passwords of the files that one command could not open, and reports those that stay locked. */
export async function openLockedFiles({ db, requestId, language, piped, unlock, fail }: Unlocking): Promise<void> {
  const isTerminal = process.stdin.isTTY === true;
  const tries = isTerminal ? MOST_TRIES : Number(piped);
  let password: string | undefined;
  for (const { _id, reading } of await lockedUploads(db).find({ "request.id": requestId }).toArray()) {
    const name = "upload" in reading.target ? reading.target.upload.name : "";
    let error = { code: "file_password", message: documentWords.passwordOption(name)[language] };
    for (let tried = 0; tried < tries && (await lockedUploads(db).findOne({ _id })); tried++) {
      if (tried > 0) process.stderr.write(`${error.message}\n`);
      // Piped input is read once, for all the files.
      if (isTerminal || password === undefined) password = await askPassword(documentWords.passwordFor(name)[language]);
      if (password === "") break;
      await unlock(password);
      error = { code: "wrong_password", message: documentWords.wrongPassword(name)[language] };
    }
    // Nothing may wait on after the command has ended, or the next one would read it too.
    if ((await lockedUploads(db).deleteOne({ _id })).deletedCount > 0) fail(error);
  }
}
