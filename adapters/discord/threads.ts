import { Routes, SnowflakeUtil, ThreadAutoArchiveDuration } from "discord.js";
import { z } from "zod";
import type { Place } from "../../src/chat/events.ts";
import { fetchChannel } from "./channels.ts";
import { type Call, Code, hasCode, isPassing } from "./client.ts";
import { THREAD_NAME_LENGTH } from "./limits.ts";
import { requestFor } from "./message-body.ts";
import { channel, identified, message } from "./payloads.ts";
import { type DiscordPart, oneLine } from "./render.ts";

export const UNTITLED = "Carrel";
const KEPT_OPEN = { auto_archive_duration: ThreadAutoArchiveDuration.OneWeek };
/** About as long as Discord remembers a nonce. */
const RECENT_MS = 5 * 60_000;

/** The first line of a message, without its mentions and markup. */
function titleFrom(markdown: string): string {
  const words = markdown.replace(/\]\(<[^>]*>\)|<[@#][!&]?\d+>|^#+ |\\(.)|[*`[]/g, "$1").trim();
  return oneLine(words.split("\n")[0] ?? "", THREAD_NAME_LENGTH) || UNTITLED;
}

/** Starts a thread from a message, and says whether the message now has one. */
export async function openThread(call: Call, parent: string, root: string, title?: string): Promise<boolean> {
  try {
    await call(async (rest) => {
      const name = title ?? titleFrom(message.parse(await rest.get(Routes.channelMessage(parent, root))).content);
      await rest.post(Routes.threads(parent, root), { body: { name, ...KEPT_OPEN } });
    });
    return true;
  } catch (error) {
    if (isPassing(error)) throw error;
    return hasCode(error, Code.ThreadAlreadyCreatedForMessage);
  }
}

/** Posting reopens an archived thread, but every other change needs it reopened first. */
export async function whileOpen(call: Call, thread: string, change: () => Promise<unknown>): Promise<void> {
  try {
    await change();
  } catch (error) {
    if (!hasCode(error, Code.InvalidActionOnArchivedThread)) throw error;
    await call((rest) => rest.patch(Routes.channel(thread), { body: { archived: false } }));
    await change();
  }
}

/** Discord allows few renamings, so none is spent on the same name. */
export async function renameThread(call: Call, thread: string, name: string): Promise<void> {
  if ((await fetchChannel(call, thread)).name === name) return;
  await whileOpen(call, thread, () => call((rest) => rest.patch(Routes.channel(thread), { body: { name } })));
}

/** A forum takes no nonce, so a post whose answer was lost is looked for. */
function recentPost(call: Call, forum: string, workspace: string, name: string): Promise<string | undefined> {
  return call(async (rest) => {
    const self = identified.parse(await rest.get(Routes.user()));
    const active = z.object({ threads: z.array(channel) }).parse(await rest.get(Routes.guildActiveThreads(workspace)));
    return active.threads
      .filter(({ id }) => Date.now() - SnowflakeUtil.timestampFrom(id) < RECENT_MS)
      .find((thread) => thread.parent_id === forum && thread.owner_id === self.id && thread.name === name)?.id;
  });
}

/** A forum's post is a thread, which shares its id with its first message. */
export async function postInForum(call: Call, place: Place, part: DiscordPart, repeated: boolean): Promise<string> {
  const name = part.threadTitle ?? titleFrom(part.embeds[0] ?? part.content);
  const earlier = repeated && place.workspace && (await recentPost(call, place.channel, place.workspace, name));
  if (earlier) return earlier;
  const { body, files } = requestFor(part);
  const request = { body: { name, ...KEPT_OPEN, message: body }, files };
  return call(async (rest) => identified.parse(await rest.post(Routes.threads(place.channel), request)).id);
}
