import { stopAwaitingReply } from "../chat/buttons.ts";
import { chatWords } from "../wording/chat.ts";
import { commandWords } from "../wording/commands.ts";
import { summaries } from "../wording/summaries.ts";
import { stopWaitingSurvey } from "../workflows/survey/steer.ts";
import type { Command } from "./command.ts";

export const cancel: Command = {
  name: "cancel",
  summary: summaries.cancel,
  urgent: true,
  async run(turn) {
    const { db, queue } = turn.services;
    const { place, personId } = turn.request;
    if (await stopAwaitingReply(db, place, personId)) return turn.reply(chatWords.cancelled);
    const stopped = await queue.cancel([turn.askerTag]);
    if (stopped === 0 && (await stopWaitingSurvey(turn))) return undefined;
    return turn.whisper(stopped > 0 ? commandWords.stopping(stopped) : commandWords.nothingToCancel);
  },
};
