import type { Account, Attachment, ChatEvent, Place } from "../../src/chat/events.ts";
import { type Chat, messageKey } from "./chats.ts";
import { listingNamed } from "./menu.ts";
import { READ_EMOJI } from "./outbound.ts";
import { CARD_BUTTON, READ_BUTTON } from "./render.ts";
import { typedCommand, typedText } from "./typed-text.ts";
import type { ChatInfo, Content, Message, Press, ReactionChange, User } from "./updates.ts";

const platform = "telegram";

/** What is known of an update before it is read. */
export interface Delivery {
  id: string;
  chat: Chat;
  bot: { id: number; username: string };
}

/** An ordinary reply in a supergroup has a `message_thread_id` too, which is no topic. */
function placeOf({ channel }: Chat, where: Pick<Content, "chat" | "is_topic_message" | "message_thread_id">): Place {
  const direct = where.chat.type === "private";
  const topic = where.is_topic_message ? where.message_thread_id?.toString() : undefined;
  return { platform, channel, direct, ...(!direct && { workspace: channel }), ...(topic && { topic }) };
}

/** An anonymous admin acts as the group itself, and a channel's owner may act as the channel. */
function accountOf(chat: Chat, user: User | undefined, actor?: ChatInfo): Account | undefined {
  if (actor) return { platform, id: actor.id === chat.id ? chat.channel : String(actor.id), name: actor.title };
  if (!user || user.is_bot) return undefined;
  const name = [user.first_name, user.last_name].filter(Boolean).join(" ");
  return { platform, id: String(user.id), name, locale: user.language_code };
}

/** A photo matters only in a private chat, where its sender is told that Carrel reads PDFs. */
export function filesOf({ document, photo, chat }: Content): Attachment[] {
  const file = document ?? (chat.type === "private" ? photo?.at(-1) : undefined);
  if (!file) return [];
  const name = file.file_name ?? (document ? "file" : "photo.jpg");
  return [{ name, mediaType: file.mime_type, bytes: file.file_size, handle: file.file_id }];
}

/** Every plain message in a topic looks like a reply to the message that opened the topic. */
function repliedTo({ reply_to_message: target, is_topic_message, message_thread_id }: Message): Content | undefined {
  return is_topic_message && target?.message_id === message_thread_id ? undefined : target;
}

/** `sent` is the message's own file, or all those of its album. */
export function messageEvent({ id, chat, bot }: Delivery, message: Message, sent: Attachment[]): ChatEvent | undefined {
  const sender = accountOf(chat, message.from, message.sender_chat);
  if (!sender) return undefined;
  const base = { id, sender, place: placeOf(chat, message) };
  // Unlike `my_chat_member`, these are not sent again when a group is upgraded.
  if (message.group_chat_created || message.new_chat_members?.some((member) => member.id === bot.id)) {
    return { ...base, kind: "joined" };
  }
  const typed = typedText(message, bot.username);
  const target = repliedTo(message);
  const messageId = messageKey(chat, message.message_id);
  const said = { ...base, messageId, replyTo: target && messageKey(chat, target.message_id) };
  // In privacy mode, replying to a file or a link is the only way to show it to Carrel.
  const pointedAt = sent.length === 0 && target?.from?.id !== bot.id ? target : undefined;

  const command = typedCommand(typed.text);
  if (!command) {
    if (typed.text === "" && sent.length === 0 && !typed.mentionsCarrel) return undefined;
    return { ...said, ...typed, kind: "message", files: sent };
  }
  if (command.bot && command.bot !== bot.username.toLowerCase()) return undefined;
  const isStart = command.name === "start";
  const listing = listingNamed(isStart ? "help" : command.name);
  if (!listing && !command.bot && !base.place.direct && !typed.mentionsCarrel) return undefined;
  const files = pointedAt && listing?.takesFile ? filesOf(pointedAt) : sent;
  const isBareRead = listing?.name === "read" && command.text === "" && files.length === 0;
  const text = pointedAt && isBareRead ? typedText(pointedAt, bot.username).text : command.text;
  const name = listing?.name ?? command.name;
  return { ...said, kind: "command", name, text: isStart ? "" : text, files, replyHandle: messageId };
}

export function pressEvent({ id, chat }: Delivery, { from, message, data = "" }: Press): ChatEvent | undefined {
  const sender = accountOf(chat, from);
  if (!sender || !message) return undefined;
  const base = { id, sender, place: placeOf(chat, message) };
  if (data.startsWith(READ_BUTTON)) {
    return { ...base, kind: "reaction", messageId: data.slice(READ_BUTTON.length), emoji: READ_EMOJI, added: true };
  }
  const messageId = messageKey(chat, message.message_id);
  return { ...base, kind: "button", messageId, buttonId: data.slice(CARD_BUTTON.length), replyHandle: messageId };
}

/** Telegram sends a person's whole set of reactions, before and after. */
export function reactionEvents({ id, chat }: Delivery, change: ReactionChange): ChatEvent[] {
  const sender = accountOf(chat, change.user, change.actor_chat);
  if (!sender) return [];
  const named = (reactions: ReactionChange["old_reaction"]): string[] =>
    reactions.flatMap(({ emoji, custom_emoji_id }) => emoji?.replaceAll("\ufe0f", "") ?? custom_emoji_id ?? []);
  const [before, after] = [named(change.old_reaction), named(change.new_reaction)];
  const base = { sender, place: placeOf(chat, change), messageId: messageKey(chat, change.message_id) };
  return [...before, ...after]
    .filter((emoji) => before.includes(emoji) !== after.includes(emoji))
    .map((emoji) => ({ ...base, id: `${id} ${emoji}`, kind: "reaction", emoji, added: after.includes(emoji) }));
}
