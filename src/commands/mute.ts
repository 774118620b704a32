import { updateConversation } from "../chat/conversations.ts";
import type { Turn } from "../chat/turn.ts";
import { commandWords } from "../wording/commands.ts";
import { summaries } from "../wording/summaries.ts";
import type { Command } from "./command.ts";

async function setMuted(turn: Turn, muted: boolean): Promise<unknown> {
  const { origin, place } = turn.request;
  if (!origin.thread) return turn.whisper(commandWords.muteNeedsThread);
  await updateConversation(turn.services.db, place, { muted });
  return turn.reply(muted ? commandWords.muted(turn.commandLine("unmute")) : commandWords.unmuted);
}

export const mute: Command = { name: "mute", summary: summaries.mute, run: (turn) => setMuted(turn, true) };
export const unmute: Command = { name: "unmute", summary: summaries.unmute, run: (turn) => setMuted(turn, false) };
