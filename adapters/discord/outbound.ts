import { createHash } from "node:crypto";
import { MessageFlags, Routes } from "discord.js";
import type { Logger } from "pino";
import type { PostOptions } from "../../src/chat/adapter.ts";
import type { Account, Place } from "../../src/chat/events.ts";
import { type Channels, isForum, takesThreads } from "./channels.ts";
import { type Call, Code, hasCode } from "./client.ts";
import { NONCE_LENGTH } from "./limits.ts";
import { requestFor } from "./message-body.ts";
import { identified } from "./payloads.ts";
import type { DiscordPart } from "./render.ts";
import { openThread, postInForum, renameThread, UNTITLED, whileOpen } from "./threads.ts";

export interface Sender {
  call: Call;
  channels: Channels;
  log: Logger;
}

function send(call: Call, channel: string, part: DiscordPart, more?: Record<string, unknown>): Promise<string> {
  const request = requestFor(part, part.silent ? MessageFlags.SuppressNotifications : 0, more);
  return call(async (rest) => identified.parse(await rest.post(Routes.channelMessages(channel), request)).id);
}

/** A thread's name is never worth failing a delivery for. */
async function ifPossible(log: Logger, change: Promise<unknown>): Promise<void> {
  try {
    await change;
  } catch (error) {
    if (!hasCode(error, Code.UnknownChannel)) log.info({ err: error, recovery: "skip" }, "a thread was not named");
  }
}

export async function post(sender: Sender, place: Place, part: DiscordPart, options: PostOptions): Promise<string> {
  const { call, channels, log } = sender;
  const { channel, thread } = place;
  const nonce = createHash("sha256").update(options.key).digest("base64url").slice(0, NONCE_LENGTH);
  const sendTo = (target: string, more = {}): Promise<string> =>
    send(call, target, part, { nonce, enforce_nonce: true, ...more });

  const parent = place.direct ? undefined : await channels.get(channel);
  if (parent && isForum(parent)) return thread ? sendTo(thread) : postInForum(call, place, part, options.repeated);
  const canThread = parent !== undefined && takesThreads(parent);
  if (!thread) {
    const id = await sendTo(channel);
    if (canThread && part.leadsThread) await ifPossible(log, openThread(call, channel, id, part.threadTitle));
    return id;
  }
  if (canThread) {
    try {
      return await sendTo(thread);
    } catch (error) {
      if (!hasCode(error, Code.UnknownChannel)) throw error;
    }
    if (await openThread(call, channel, thread, part.threadTitle)) return sendTo(thread);
  }
  try {
    return await sendTo(channel, { message_reference: { message_id: thread, fail_if_not_exists: false } });
  } catch (error) {
    if (!hasCode(error, Code.CannotReplyWithoutPermissionToReadMessageHistory)) throw error;
    return sendTo(channel);
  }
}

export async function placeAfter({ channels }: Sender, place: Place, firstId: string): Promise<Place> {
  const opensPost = !place.direct && !place.thread && isForum(await channels.get(place.channel));
  return opensPost ? { ...place, thread: firstId } : place;
}

/** Changes a message where it lives: in its thread or, if it starts one or is a reply, in the channel. */
async function change(
  { call, channels }: Sender,
  { channel, thread, direct }: Place,
  messageId: string,
  request: (home: string) => Promise<unknown>,
): Promise<void> {
  const attempt = (home: string): Promise<void> => whileOpen(call, home, () => request(home));
  if (direct) return attempt(channel);
  if (isForum(await channels.get(channel))) return attempt(thread ?? messageId);
  if (!thread || thread === messageId) return attempt(channel);
  try {
    await attempt(thread);
  } catch (error) {
    if (!hasCode(error, Code.UnknownChannel, Code.UnknownMessage)) throw error;
    await attempt(channel);
  }
}

const mayLeadThread = (place: Place): boolean => !place.direct && !place.thread;

export async function edit(sender: Sender, place: Place, messageId: string, part: DiscordPart): Promise<void> {
  const { call, log } = sender;
  await change(sender, place, messageId, (home) =>
    call((rest) => rest.patch(Routes.channelMessage(home, messageId), requestFor(part))),
  );
  if (part.leadsThread && part.threadTitle && mayLeadThread(place)) {
    await ifPossible(log, renameThread(call, messageId, part.threadTitle));
  }
}

/** A card's thread stays, since people may have talked in it, but it stops naming the paper. */
export async function remove(sender: Sender, place: Place, messageId: string): Promise<void> {
  const { call, log } = sender;
  await change(sender, place, messageId, (home) => call((rest) => rest.delete(Routes.channelMessage(home, messageId))));
  if (mayLeadThread(place)) await ifPossible(log, renameThread(call, messageId, UNTITLED));
}

export function react(sender: Sender, place: Place, messageId: string, emoji: string): Promise<void> {
  return change(sender, place, messageId, (home) =>
    sender.call((rest) => rest.put(Routes.channelMessageOwnReaction(home, messageId, encodeURIComponent(emoji)))),
  );
}

export async function showTyping(call: Call, { channel, thread, direct }: Place): Promise<void> {
  const typeIn = (target: string): Promise<unknown> => call((rest) => rest.post(Routes.channelTyping(target)));
  try {
    await typeIn(direct ? channel : (thread ?? channel));
  } catch (error) {
    // The answer's thread has not been opened yet.
    if (direct || !thread || !hasCode(error, Code.UnknownChannel)) throw error;
    await typeIn(channel);
  }
}

export async function sendDirectly(call: Call, account: Account, part: DiscordPart): Promise<void> {
  const body = { recipient_id: account.id };
  const chat = await call(async (rest) => identified.parse(await rest.post(Routes.userChannels(), { body })));
  await send(call, chat.id, part);
}
