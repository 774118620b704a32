import { z } from "zod";
import type { Attachment } from "../../src/chat/events.ts";
import { CarrelError } from "../../src/errors.ts";
import { readUpTo } from "../../src/network/body.ts";
import { fetcher } from "../../src/network/connections.ts";
import { deadlineIn } from "../../src/network/deadline.ts";
import { slackWords } from "../../src/wording/slack.ts";
import { deliveryFault, isPassing, isSlackAddress, type SlackClient, statusFault, transferMs } from "./client.ts";

const MAX_REDIRECTS = 3;
const MEGABYTE = 1024 * 1024;

export const slackFile = z.object({
  id: z.string(),
  name: z.string().nullish(),
  mimetype: z.string().nullish(),
  size: z.number().nullish(),
  file_access: z.string().nullish(),
  url_private_download: z.string().nullish(),
  url_private: z.string().nullish(),
});
type SlackFile = z.infer<typeof slackFile>;

async function lookUp(client: SlackClient, id: string): Promise<SlackFile> {
  return slackFile.parse((await client.call((web) => web.files.info({ file: id }))).file);
}

const addressOf = (file: SlackFile): string | undefined => file.url_private_download ?? file.url_private ?? undefined;

/** A Slack Connect file arrives as a stub, without even a name. The handle is the file's address, or else its id. */
export async function attachmentOf(client: SlackClient, given: SlackFile): Promise<Attachment> {
  let file = given;
  try {
    if (given.file_access === "check_file_info") file = await lookUp(client, given.id);
  } catch (error) {
    // Slack will deliver the event again. A lasting refusal is reported when the file is downloaded.
    if (isPassing(deliveryFault(error))) throw error;
  }
  return {
    name: file.name || file.id,
    ...(file.mimetype && { mediaType: file.mimetype }),
    ...(typeof file.size === "number" && { bytes: file.size }),
    handle: addressOf(file) ?? file.id,
  };
}

const forbidden = (name: string): CarrelError => new CarrelError("file_forbidden", slackWords.fileForbidden(name));
const gone = (name: string): CarrelError => new CarrelError("file_gone", slackWords.fileGone(name));
const tooLarge = (name: string, maxBytes: number): CarrelError =>
  new CarrelError("file_too_large", slackWords.fileTooLarge(name, Number((maxBytes / MEGABYTE).toPrecision(4))));

/** Follows redirects by hand, so that each address is checked before it is shown the token. */
async function open({ settings }: SlackClient, name: string, first: string, signal: AbortSignal): Promise<Response> {
  const headers = { authorization: `Bearer ${settings.SLACK_BOT_TOKEN}` };
  let address = first;
  for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
    if (!isSlackAddress(address, settings)) throw new CarrelError("file_elsewhere", slackWords.fileElsewhere(name));
    const response = await fetcher(settings)(address, { headers, redirect: "manual", signal });
    if (response.ok) return response;
    await response.body?.cancel();
    if (response.status === 401 || response.status === 403) throw forbidden(name);
    if (response.status === 404 || response.status === 410) throw gone(name);
    const location = response.headers.get("location");
    if (!location) throw statusFault(response.status, response.headers.get("retry-after"));
    address = new URL(location, address).href;
  }
  // Only signing in goes round in circles.
  throw forbidden(name);
}

async function fetchFile(client: SlackClient, file: Attachment, maxBytes: number, signal: AbortSignal) {
  const address = URL.canParse(file.handle) ? file.handle : addressOf(await lookUp(client, file.handle));
  if (!address) throw gone(file.name);
  using deadline = deadlineIn(client.settings.SLACK_TIMEOUT_MS + transferMs(file.bytes ?? maxBytes), signal);
  const response = await open(client, file.name, address, deadline.signal);
  const bytes = await readUpTo(response.body, maxBytes, () => tooLarge(file.name, maxBytes));
  // Without the scope, Slack answers 200 with its login page. A web page that someone uploaded has the stated size.
  const isPage = response.headers.get("content-type")?.includes("html") && !bytes.subarray(0, 1024).includes("%PDF-");
  if (isPage && bytes.length !== file.bytes) throw forbidden(file.name);
  return bytes;
}

export async function download(
  client: SlackClient,
  file: Attachment,
  maxBytes: number,
  signal: AbortSignal,
): Promise<Uint8Array> {
  if ((file.bytes ?? 0) > maxBytes) throw tooLarge(file.name, maxBytes);
  try {
    return await fetchFile(client, file, maxBytes, signal);
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof CarrelError) throw error;
    const failure = deliveryFault(error);
    if (failure.fault === "forbidden") throw forbidden(file.name);
    if (failure.fault === "gone") throw gone(file.name);
    const options = { temporary: isPassing(failure), retryAfterMs: failure.retryAfterMs };
    throw new CarrelError("download_failed", slackWords.downloadFailed(file.name, failure.message), options);
  }
}
