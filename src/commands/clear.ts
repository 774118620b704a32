import { stopAwaitingReply } from "../chat/buttons.ts";
import { notice } from "../chat/cards.ts";
import { updateConversation } from "../chat/conversations.ts";
import { conversationKey } from "../chat/events.ts";
import { forgetModelReplies } from "../models/models.ts";
import { checkpointer } from "../storage/checkpoints.ts";
import { summaries } from "../wording/summaries.ts";
import { clearWords } from "../wording/tokens.ts";
import { cachedAnswers } from "../workflows/ask/cache.ts";
import { feedback } from "../workflows/ask/feedback.ts";
import { turns } from "../workflows/ask/turns.ts";
import type { Command } from "./command.ts";

export const clear: Command = {
  name: "clear",
  summary: summaries.clear,
  async run(turn) {
    const { db } = turn.services;
    const { origin, place, personId } = turn.request;
    if (!origin.direct && !origin.thread) return turn.whisper(clearWords.needsThread);
    const own = { conversationId: conversationKey(place), personId };
    await forgetModelReplies(db, await turns(db).distinct("requestId", own));
    await cachedAnswers(db).deleteMany({
      _id: { $in: (await turns(db).distinct("cacheKey", own)).filter((key) => typeof key === "string") },
      personId,
    });
    await feedback(db).updateMany(own, { $set: { steers: false } });
    const { deletedCount } = await turns(db).deleteMany(own);
    await (await checkpointer(db)).deleteThread(turn.threadId);
    await stopAwaitingReply(db, place, personId);
    await updateConversation(db, place, { focus: [], shown: [] });
    return turn.reply({ ...notice(turn.say(clearWords.cleared)), result: { turnsForgotten: deletedCount } });
  },
};
