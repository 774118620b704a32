/** What adapters hand to the core. Events are stored as they are, so they hold plain data and never a bot token. */

/** Where something is said. Every id is the platform's own, and opaque to the core. */
export interface Place {
  platform: string;
  /** A Slack team or a Discord server. */
  workspace?: string;
  /** For a thread, the channel that it hangs from. */
  channel: string;
  /** A Telegram forum topic: it divides a channel's conversations, but not its shelf or settings. */
  topic?: string;
  /** The id of the thread's first message. Where threads are reply chains, the core works it out from `replyTo`. */
  thread?: string;
  /** A chat between Carrel and one person. */
  direct: boolean;
}

export interface Account {
  platform: string;
  id: string;
  name?: string;
  /** The platform's language tag for this person, such as "zh-CN". */
  locale?: string;
}

export interface Attachment {
  name: string;
  mediaType?: string;
  bytes?: number;
  /** Whatever the adapter's `download` needs to fetch the file. */
  handle: string;
}

interface EventBase {
  /** The same for every delivery of one happening, and unique within the platform. */
  id: string;
  place: Place;
  sender: Account;
}

export interface MessageEvent extends EventBase {
  kind: "message";
  messageId: string;
  /** Plain text: links unwrapped, entities decoded, Carrel's own mention removed. */
  text: string;
  files: Attachment[];
  mentionsCarrel: boolean;
  /** The text mentions another person, so it is probably meant for them. */
  mentionsOthers?: boolean;
  /** The message that this one replies to, on platforms that have replies. */
  replyTo?: string;
}

/** A platform's own slash command. A command typed in a message arrives as a message. */
export interface CommandEvent extends EventBase {
  kind: "command";
  name: string;
  text: string;
  files: Attachment[];
  /** The person's own message, where a command leaves one. */
  messageId?: string;
  replyTo?: string;
  /** Lets `whisper` answer where Carrel cannot post. */
  replyHandle?: string;
}

export interface ButtonEvent extends EventBase {
  kind: "button";
  messageId: string;
  buttonId: string;
  replyHandle?: string;
}

export interface ReactionEvent extends EventBase {
  kind: "reaction";
  messageId: string;
  /** The Unicode emoji, without skin tone or variation selector; a custom one by its name. */
  emoji: string;
  added: boolean;
}

/** Carrel was added to a channel, by `sender`. */
export interface JoinedEvent extends EventBase {
  kind: "joined";
}

export type ChatEvent = MessageEvent | CommandEvent | ButtonEvent | ReactionEvent | JoinedEvent;

export function channelKey(place: Place): string {
  return `${place.platform}:${place.channel}`;
}

/** One thread, one reply chain, or the top level of a channel or direct chat. */
export function conversationKey(place: Place): string {
  return `${channelKey(place)}/${place.topic ?? ""}/${place.thread ?? ""}`;
}

export function accountKey(account: Account): string {
  return `${account.platform}:${account.id}`;
}
