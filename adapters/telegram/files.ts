import { DeliveryError } from "../../src/chat/adapter.ts";
import type { Attachment } from "../../src/chat/events.ts";
import { CarrelError } from "../../src/errors.ts";
import { readUpTo } from "../../src/network/body.ts";
import { fetcher } from "../../src/network/connections.ts";
import { deadlineIn } from "../../src/network/deadline.ts";
import { telegramWords } from "../../src/wording/telegram.ts";
import { isPassing, lostConnection, type TelegramClient, transferMs } from "./client.ts";
import { DOWNLOAD_MB, MEGABYTE } from "./limits.ts";

const pastTelegramLimit = (name: string): CarrelError =>
  new CarrelError("file_too_large", telegramWords.pastTelegramLimit(name, DOWNLOAD_MB));
const tooLarge = (name: string, maxBytes: number): CarrelError =>
  new CarrelError("file_too_large", telegramWords.fileTooLarge(name, Number((maxBytes / MEGABYTE).toPrecision(4))));

/** The address holds the token, so it is made here and goes nowhere else. */
async function fetchFile(client: TelegramClient, file: Attachment, maxBytes: number, signal: AbortSignal) {
  const { TELEGRAM_API_URL, TELEGRAM_BOT_TOKEN, TELEGRAM_TIMEOUT_MS } = client.settings;
  const extraMs = transferMs(file.bytes ?? DOWNLOAD_MB * MEGABYTE);
  // Telegram fetches the file from its own store before it answers.
  const found = await client.call((api, stop) => api.getFile({ file_id: file.handle }, stop), { signal, extraMs });
  using deadline = deadlineIn(TELEGRAM_TIMEOUT_MS + extraMs, signal);
  const address = `${TELEGRAM_API_URL}/file/bot${TELEGRAM_BOT_TOKEN}/${found.file_path}`;
  const response = await fetcher(client.settings)(address, { signal: deadline.signal });
  if (!response.ok) {
    await response.body?.cancel();
    const mayPass = response.status >= 500 || response.status === 429;
    throw new DeliveryError(mayPass ? "temporary" : "gone", `HTTP ${response.status}`);
  }
  return await readUpTo(response.body, maxBytes, () => tooLarge(file.name, maxBytes));
}

export async function download(
  client: TelegramClient,
  file: Attachment,
  maxBytes: number,
  signal: AbortSignal,
): Promise<Uint8Array> {
  if ((file.bytes ?? 0) > DOWNLOAD_MB * MEGABYTE) throw pastTelegramLimit(file.name);
  if ((file.bytes ?? 0) > maxBytes) throw tooLarge(file.name, maxBytes);
  try {
    return await fetchFile(client, file, maxBytes, signal);
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof CarrelError) throw error;
    const failure = error instanceof DeliveryError ? error : lostConnection(error);
    if (failure.message.includes("file is too big")) throw pastTelegramLimit(file.name);
    const options = { temporary: isPassing(failure), retryAfterMs: failure.retryAfterMs };
    throw new CarrelError("download_failed", telegramWords.downloadFailed(file.name, failure.message), options);
  }
}
