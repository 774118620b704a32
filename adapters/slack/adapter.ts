import type { Logger } from "pino";
import type { Adapter, Inbox } from "../../src/chat/adapter.ts";
import type { Place } from "../../src/chat/events.ts";
import { createClient, type SlackClient, type SlackSettings } from "./client.ts";
import { diagnose } from "./diagnose.ts";
import { download } from "./files.ts";
import { translate } from "./inbound.ts";
import { slackPaces } from "./limits.ts";
import { BOT_NAME, BOT_SCOPES, MAIN_COMMAND, OWN_COMMAND } from "./manifest.ts";
import { edit, post, react, remove, whisper } from "./outbound.ts";
import { createDirectory, isAdmin, isMember } from "./people.ts";
import { type StopReceiving, startFailure, startReceiving } from "./receivers.ts";
import { renderWithFormulas, type SlackPart } from "./render.ts";

const READ_REACTION = { name: "book", emoji: "📖" };

/** Slack does not run an app's slash commands in threads. */
function commandLine(name: string, place: Place): string {
  if (place.thread) return `@${BOT_NAME} ${name}`;
  return name === OWN_COMMAND ? `/${name}` : `/${MAIN_COMMAND} ${name}`;
}

async function permalink(client: SlackClient, { channel, thread }: Place): Promise<string | undefined> {
  if (!thread) return undefined;
  return (await client.call((web) => web.chat.getPermalink({ channel, message_ts: thread }))).permalink;
}

export function createSlackAdapter({ settings, log }: { settings: SlackSettings; log: Logger }): Adapter<SlackPart> {
  const client = createClient(settings, log);
  let stopReceiving: StopReceiving | undefined;

  async function start(inbox: Inbox): Promise<void> {
    const identity = await client
      .call((web) => web.auth.test())
      .catch((error: unknown) => {
        throw startFailure(error, "SLACK_BOT_TOKEN");
      });
    const missing = BOT_SCOPES.filter((scope) => identity.response_metadata?.scopes?.includes(scope) === false);
    if (missing.length > 0) log.warn({ missing }, "The Slack app lacks scopes. Add them, then reinstall the app.");
    const { team_id: team = "", user_id: botUser = "" } = identity;
    const installation = { client, team, botUser, accountOf: createDirectory(client) };
    stopReceiving = await startReceiving(settings, log, async (body) => {
      try {
        const event = await translate(installation, body);
        if (event) await inbox.accept(event);
      } catch (error) {
        log.error({ err: error }, "A delivery from Slack was not stored, so it was not acknowledged");
        throw error;
      }
    });
  }

  async function stop(): Promise<void> {
    const stopping = stopReceiving?.();
    stopReceiving = undefined;
    await stopping;
  }

  return {
    platform: "slack",
    readEmoji: READ_REACTION.emoji,
    start,
    stop,
    render: renderWithFormulas,
    paces: slackPaces,
    post: (place, part, options) => post(client, place, part, options),
    edit: (place, messageId, part) => edit(client, place, messageId, part),
    remove: (place, messageId) => remove(client, place, messageId),
    offerRead: (place, messageId) => react(client, place, messageId, READ_REACTION.name),
    whisper: (place, account, part, replyHandle) => whisper(client, place, account, part, replyHandle),
    download: (file, maxBytes, signal) => download(client, file, maxBytes, signal),
    isAdmin: (place, account) => isAdmin(client, place, account),
    isMember: (team, accountId) => isMember(client, team, accountId),
    permalink: (place) => permalink(client, place),
    commandLine,
    diagnose: () => diagnose(client),
  };
}
