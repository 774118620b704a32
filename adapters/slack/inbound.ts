import { z } from "zod";
import type { Account, ChatEvent, Place } from "../../src/chat/events.ts";
import type { SlackClient } from "./client.ts";
import { attachmentOf, slackFile } from "./files.ts";
import { MAIN_COMMAND } from "./manifest.ts";
import { emojiOf, readTyped } from "./typed-text.ts";

export interface Installation {
  client: SlackClient;
  team: string;
  botUser: string;
  accountOf(id: string): Promise<Account>;
}

const id = z.string().min(1);
const optional = z.string().nullish();

/** Edits, deletions, join notices and bots' posts fail this schema, and so are dropped. */
const message = z.object({
  type: z.enum(["message", "app_mention"]),
  subtype: z.enum(["file_share", "thread_broadcast", "me_message"]).nullish(),
  bot_id: z.null().optional(),
  edited: z.null().optional(),
  user: id,
  channel: id,
  ts: id,
  thread_ts: optional,
  text: optional,
  files: z.array(slackFile).nullish(),
});

const reaction = z.object({
  type: z.enum(["reaction_added", "reaction_removed"]),
  user: id,
  reaction: id,
  item: z.object({ type: z.literal("message"), channel: id, ts: id }),
  event_ts: id,
});

const joined = z.object({ type: z.literal("member_joined_channel"), user: id, channel: id, inviter: optional });

const callback = z.object({ event_id: id, event: z.union([message, reaction, joined]) });

const command = z.object({
  command: id,
  text: optional,
  user_id: id,
  channel_id: id,
  trigger_id: id,
  response_url: id,
});

const press = z.object({
  type: z.literal("block_actions"),
  user: z.object({ id }),
  container: z.object({ channel_id: id, message_ts: id, thread_ts: optional }),
  message: z.object({ thread_ts: optional }).nullish(),
  actions: z.tuple([z.object({ value: id, action_ts: id })]),
  response_url: optional,
});

const delivery = z.union([callback, command, press]);

/** A thread's first message names itself as its thread, but stands at the top level. */
function placeOf({ team }: Installation, channel: string, thread?: string | null, ts?: string): Place {
  const direct = channel.startsWith("D");
  return { platform: "slack", workspace: team, channel, ...(thread && thread !== ts && { thread }), direct };
}

async function fromMessage(slack: Installation, event: z.infer<typeof message>): Promise<ChatEvent> {
  const [sender, files] = await Promise.all([
    slack.accountOf(event.user),
    Promise.all((event.files ?? []).map((file) => attachmentOf(slack.client, file))),
  ]);
  return {
    kind: "message",
    // One mention arrives as both `message` and `app_mention`, under two event ids.
    id: `message:${event.channel}:${event.ts}`,
    place: placeOf(slack, event.channel, event.thread_ts, event.ts),
    sender,
    messageId: event.ts,
    files,
    ...readTyped(event.text ?? "", slack.botUser),
  };
}

async function fromCallback(slack: Installation, { event, event_id }: z.infer<typeof callback>) {
  if (event.type === "member_joined_channel") {
    if (event.user !== slack.botUser) return undefined;
    const sender = await slack.accountOf(event.inviter || event.user);
    return { kind: "joined", id: `joined:${event_id}`, place: placeOf(slack, event.channel), sender } as const;
  }
  // Carrel's own uploads have no `bot_id`.
  if (event.user === slack.botUser || event.user === "USLACKBOT") return undefined;
  if (!("item" in event)) return fromMessage(slack, event);
  return {
    kind: "reaction",
    id: `reaction:${event_id}`,
    place: placeOf(slack, event.item.channel),
    sender: await slack.accountOf(event.user),
    messageId: event.item.ts,
    emoji: emojiOf(event.reaction),
    added: event.type === "reaction_added",
  } as const;
}

async function fromCommand(slack: Installation, body: z.infer<typeof command>): Promise<ChatEvent> {
  const typed = readTyped(body.text ?? "", slack.botUser).text;
  const line = body.command === `/${MAIN_COMMAND}` ? typed : `${body.command} ${typed}`;
  const [, name, text = ""] = /^\/?(\S*)\s*(.*)$/s.exec(line) ?? [];
  return {
    kind: "command",
    id: `command:${body.trigger_id}`,
    place: placeOf(slack, body.channel_id),
    sender: await slack.accountOf(body.user_id),
    name: name?.toLowerCase() || "help",
    text,
    files: [],
    replyHandle: body.response_url,
  };
}

async function fromPress(slack: Installation, body: z.infer<typeof press>): Promise<ChatEvent> {
  const { channel_id: channel, message_ts: ts, thread_ts: thread } = body.container;
  const [action] = body.actions;
  return {
    kind: "button",
    id: `button:${channel}:${body.user.id}:${action.action_ts}`,
    place: placeOf(slack, channel, body.message?.thread_ts ?? thread, ts),
    sender: await slack.accountOf(body.user.id),
    messageId: ts,
    buttonId: action.value,
    ...(body.response_url && { replyHandle: body.response_url }),
  };
}

/** The event in one of Slack's deliveries, or undefined if it holds nothing for Carrel. */
export async function translate(slack: Installation, body: unknown): Promise<ChatEvent | undefined> {
  const { data } = delivery.safeParse(body);
  if (!data) return undefined;
  if ("event" in data) return fromCallback(slack, data);
  return "command" in data ? fromCommand(slack, data) : fromPress(slack, data);
}
