import { CarrelError } from "../errors.ts";
import { readWords } from "../wording/read.ts";
import { summaries } from "../wording/summaries.ts";
import { unlockUploads } from "../workflows/read/unlock.ts";
import type { Command } from "./command.ts";

export const unlock: Command = {
  name: "unlock",
  summary: summaries.unlock,
  usage: "PASSWORD",
  secret: true,
  async run(turn, { text }) {
    if (text === "") throw new CarrelError("no_password", readWords.noPassword);
    const opened = await unlockUploads(turn, text);
    // A terminal has no message to delete.
    if (opened.length > 0 && turn.request.place.platform !== "terminal") await turn.whisper(readWords.unlocked(opened));
  },
};
