import { Routes } from "discord.js";
import { z } from "zod";
import { DeliveryError } from "../../src/chat/adapter.ts";
import type { Attachment } from "../../src/chat/events.ts";
import { CarrelError } from "../../src/errors.ts";
import { readUpTo } from "../../src/network/body.ts";
import { fetcher } from "../../src/network/connections.ts";
import { deadlineIn } from "../../src/network/deadline.ts";
import { discordWords } from "../../src/wording/discord.ts";
import { type Call, type DiscordSettings, deliveryFault, isPassing } from "./client.ts";
import { MEGABYTE } from "./limits.ts";
import { type attachment, type Message, message, snowflake } from "./payloads.ts";

const FILE_ORIGINS = ["https://cdn.discordapp.com", "https://media.discordapp.net"];
const SLOWEST_BYTES_PER_MS = 200;

type DiscordFile = z.infer<typeof attachment>;

/** The address is signed and expires. The message that holds the file gives a fresh one. */
const fileHandle = z.object({
  id: snowflake,
  url: z.string(),
  home: z.object({ channel: snowflake, message: snowflake }).optional(),
});
type FileHandle = z.infer<typeof fileHandle>;

export function attachmentOf(file: DiscordFile, home?: FileHandle["home"]): Attachment {
  return {
    name: file.filename,
    ...(file.content_type && { mediaType: file.content_type.replace(/;.*/, "") }),
    bytes: file.size,
    handle: JSON.stringify({ id: file.id, url: file.url, home } satisfies FileHandle),
  };
}

export function filesIn({ attachments, message_snapshots: forwarded }: Message): DiscordFile[] {
  return [...attachments, ...forwarded.flatMap((snapshot) => snapshot.message.attachments)];
}

const gone = (name: string): CarrelError => new CarrelError("file_gone", discordWords.fileGone(name));
const tooLarge = (name: string, maxBytes: number): CarrelError =>
  new CarrelError("file_too_large", discordWords.fileTooLarge(name, Number((maxBytes / MEGABYTE).toPrecision(4))));

/** Nothing, if the address has expired. The token is not sent, and no redirect is followed. */
async function open(settings: DiscordSettings, name: string, url: string, signal: AbortSignal) {
  const origins = [...FILE_ORIGINS, new URL(settings.DISCORD_API_URL).origin];
  const elsewhere = new CarrelError("file_elsewhere", discordWords.fileElsewhere(name));
  if (!origins.includes(URL.parse(url)?.origin ?? "")) throw elsewhere;
  const response = await fetcher(settings)(url, { redirect: "manual", signal });
  if (response.ok) return response;
  await response.body?.cancel();
  if (response.status < 400) throw elsewhere;
  if ([403, 404, 410].includes(response.status)) return undefined;
  throw new DeliveryError("temporary", `HTTP ${response.status}`);
}

async function freshAddress(call: Call, { id, home }: FileHandle): Promise<string | undefined> {
  if (!home) return undefined;
  const route = Routes.channelMessage(home.channel, home.message);
  const holder = await call(async (rest) => message.parse(await rest.get(route)));
  return filesIn(holder).find((file) => file.id === id)?.url;
}

export async function download(
  { call, settings }: { call: Call; settings: DiscordSettings },
  { name, bytes, handle }: Attachment,
  maxBytes: number,
  signal: AbortSignal,
): Promise<Uint8Array> {
  if ((bytes ?? 0) > maxBytes) throw tooLarge(name, maxBytes);
  const file = fileHandle.parse(JSON.parse(handle));
  const patienceMs = settings.DISCORD_TIMEOUT_MS + Math.ceil((bytes ?? maxBytes) / SLOWEST_BYTES_PER_MS);
  using deadline = deadlineIn(patienceMs, signal);
  try {
    let response = await open(settings, name, file.url, deadline.signal);
    const fresh = response ? undefined : await freshAddress(call, file);
    if (fresh) response = await open(settings, name, fresh, deadline.signal);
    if (!response) throw gone(name);
    return await readUpTo(response.body, maxBytes, () => tooLarge(name, maxBytes));
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof CarrelError) throw error;
    if (!isPassing(error)) throw gone(name);
    const { message: reason, retryAfterMs } = deliveryFault(error);
    const wording = discordWords.downloadFailed(name, reason);
    throw new CarrelError("download_failed", wording, { temporary: true, retryAfterMs });
  }
}
