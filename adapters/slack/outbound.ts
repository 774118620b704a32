import { createHash } from "node:crypto";
import { DeliveryError, type PostOptions } from "../../src/chat/adapter.ts";
import type { Account, Place } from "../../src/chat/events.ts";
import { escapedLabel } from "./blocks.ts";
import { deliveryFault, isPassing, type SlackClient } from "./client.ts";
import { NOTIFICATION_LENGTH } from "./limits.ts";
import type { MessagePart, SlackPart, UploadPart } from "./render.ts";

/** Slack does not say which message an upload became, so the file's id stands for it. */
const UPLOAD_PREFIX = "file:";
const POST_EVENT = "carrel_post";
const LOOK_BACK = { pages: 5, pageSize: 200, messageSeconds: 24 * 60 * 60, uploadSeconds: 10 * 60 };

interface PastMessage {
  ts?: string;
  user?: string;
  metadata?: { event_type?: string; event_payload?: object };
  files?: { id?: string; name?: string; size?: number }[];
}

/** Anyone in the workspace can read a message's metadata. */
const markOf = (key: string): string => createHash("sha256").update(key).digest("base64url").slice(0, 22);

const contentOf = ({ text, blocks }: MessagePart) => ({ text, blocks, parse: "none" as const });

function required(value: string | undefined): string {
  if (!value) throw new DeliveryError("temporary", "incomplete answer");
  return value;
}

/** Searches the conversation's recent messages. Where Carrel may not read them, a repeat is better than a loss. */
async function lookBack(
  client: SlackClient,
  { channel, thread }: Place,
  seconds: number,
  idIn: (message: PastMessage) => string | undefined,
): Promise<string | undefined> {
  const oldest = String(Math.floor(Date.now() / 1000) - seconds);
  let cursor: string | undefined;
  try {
    for (let page = 0; page < LOOK_BACK.pages; page++) {
      const query = { channel, oldest, cursor, limit: LOOK_BACK.pageSize, include_all_metadata: true };
      const answer = await client.call<{ messages?: PastMessage[]; response_metadata?: { next_cursor?: string } }>(
        (web) => (thread ? web.conversations.replies({ ...query, ts: thread }) : web.conversations.history(query)),
      );
      const found = answer.messages?.map(idIn).find(Boolean);
      cursor = answer.response_metadata?.next_cursor;
      if (found || !cursor) return found;
    }
  } catch (error) {
    if (isPassing(deliveryFault(error))) throw error;
  }
  return undefined;
}

async function earlierAttempt(client: SlackClient, place: Place, part: SlackPart, key: string) {
  if (part.kind === "message") {
    return lookBack(client, place, LOOK_BACK.messageSeconds, ({ ts, metadata }) => {
      const payload = metadata?.event_type === POST_EVENT ? metadata.event_payload : undefined;
      return payload && "key" in payload && payload.key === markOf(key) ? ts : undefined;
    });
  }
  // An upload carries no metadata.
  const { user_id: self } = await client.call((web) => web.auth.test());
  return lookBack(client, place, LOOK_BACK.uploadSeconds, ({ user, files }) => {
    const file = files?.find(({ name, size }) => user === self && name === part.name && size === part.data.length);
    return file && `${UPLOAD_PREFIX}${file.id}`;
  });
}

async function upload(client: SlackClient, channel: string, thread: string | undefined, part: UploadPart) {
  const slot = await client.call((web) =>
    web.files.getUploadURLExternal({ filename: part.name, length: part.data.length, alt_txt: part.description }),
  );
  const id = required(slot.file_id);
  await client.send(required(slot.upload_url), "application/octet-stream", part.data);
  const destination = thread ? { channel_id: channel, thread_ts: thread } : { channel_id: channel };
  await client.call((web) => web.files.completeUploadExternal({ files: [{ id, title: part.name }], ...destination }));
  return `${UPLOAD_PREFIX}${id}`;
}

const NO_PREVIEWS = { unfurl_links: false, unfurl_media: false, mrkdwn: false };

export async function post(client: SlackClient, place: Place, part: SlackPart, options: PostOptions): Promise<string> {
  const earlier = options.repeated ? await earlierAttempt(client, place, part, options.key) : undefined;
  if (earlier) return earlier;
  if (part.kind === "upload") return upload(client, place.channel, place.thread, part);
  const metadata = { event_type: POST_EVENT, event_payload: { key: markOf(options.key) } };
  const where = { channel: place.channel, thread_ts: place.thread };
  const posted = await client.call((web) =>
    web.chat.postMessage({ ...where, ...contentOf(part), ...NO_PREVIEWS, metadata }),
  );
  return required(posted.ts);
}

export async function edit(client: SlackClient, { channel }: Place, messageId: string, part: SlackPart): Promise<void> {
  if (part.kind === "upload" || messageId.startsWith(UPLOAD_PREFIX)) {
    throw new DeliveryError("gone", "an upload cannot be edited");
  }
  await client.call((web) => web.chat.update({ channel, ts: messageId, ...contentOf(part) }));
}

export async function remove(client: SlackClient, { channel }: Place, messageId: string): Promise<void> {
  await client.call((web) =>
    messageId.startsWith(UPLOAD_PREFIX)
      ? web.files.delete({ file: messageId.slice(UPLOAD_PREFIX.length) })
      : web.chat.delete({ channel, ts: messageId }),
  );
}

export async function react(client: SlackClient, { channel }: Place, messageId: string, name: string): Promise<void> {
  try {
    await client.call((web) => web.reactions.add({ channel, timestamp: messageId, name }));
  } catch (error) {
    if (deliveryFault(error).message !== "already_reacted") throw error;
  }
}

/** Tries a reply that only this person sees, and failing that, a direct message. */
export async function whisper(
  client: SlackClient,
  { channel, thread }: Place,
  { id: user }: Account,
  part: SlackPart,
  responseUrl?: string,
): Promise<void> {
  const content = part.kind === "message" ? contentOf(part) : { text: escapedLabel(part.name, NOTIFICATION_LENGTH) };
  const directly = () => client.call((web) => web.chat.postMessage({ channel: user, ...content, ...NO_PREVIEWS }));
  if (part.kind === "upload") {
    await upload(client, required((await directly()).channel), undefined, part);
    return;
  }
  const ephemeral = () =>
    client.call((web) => web.chat.postEphemeral({ channel, thread_ts: thread, user, ...content }));
  const reply = JSON.stringify({ ...content, response_type: "ephemeral", replace_original: false });
  const responses = responseUrl ? [() => client.send(responseUrl, "application/json", reply)] : [];
  // A response URL works where Carrel is not a member, but cannot name a thread.
  for (const attempt of thread ? [ephemeral, ...responses] : [...responses, ephemeral]) {
    try {
      await attempt();
      return;
    } catch (error) {
      if (isPassing(deliveryFault(error))) throw error;
    }
  }
  await directly();
}
