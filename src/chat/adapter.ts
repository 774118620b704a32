import type { Scope } from "../library/scope.ts";
import type { Findings, LibrarySearch } from "../retrieval/index/library-search.ts";
import type { Phrase } from "../wording/phrase.ts";
import type { Card } from "./cards.ts";
import type { Account, Attachment, ChatEvent, Place } from "./events.ts";

/** The core, as an adapter sees it. */
export interface Inbox {
  /** Resolves once the event is stored. Acknowledge the platform only after that; repeats are dropped here. */
  accept(event: ChatEvent): Promise<void>;
  /** Library papers for a half-typed name, within what this person may see here. `value` is the paper's id. */
  suggest(sender: Account, place: Place, typed: string): Promise<{ label: string; value: string }[]>;
  /** Passages of the library, for a platform that answers a search at once. */
  search(scope: Scope, search: LibrarySearch): Promise<Findings>;
  /** What a person may see in a place, for an adapter that reads the library itself. */
  scope(personId: string, place: Place): Promise<Scope>;
}

/** A command as platforms list it. */
export interface CommandListing {
  name: string;
  summary: { en: string; zh: string };
  /** What follows the name, such as "REF [instruction]"; empty when nothing does. */
  usage: string;
  takesFile: boolean;
  takesPaper: boolean;
}

/** A rate limit, which the outbox keeps for all jobs and processes together. */
export interface Pace {
  key: string;
  intervalMs: number;
  /** How many calls may go at once after a quiet spell. */
  burst: number;
}

export type Effect = "post" | "edit" | "remove" | "react";

/** Which of its card's parts this is. */
export type PartPosition = "only" | "first" | "later";

export interface PostOptions {
  /** The same on every attempt to post this part, for platforms that can drop a repeat. */
  key: string;
  /** An earlier attempt may have got through. */
  repeated: boolean;
  /** The `replyHandle` of the event that this part answers first. */
  replyHandle?: string;
}

/**
 * One platform. It translates and makes single attempts: the outbox paces, retries and remembers what was sent.
 * `Part` is one platform message, ready to send. Methods that call the platform throw `DeliveryError`.
 */
export interface Adapter<Part = unknown> {
  readonly platform: string;
  /** Starts receiving. Sending works without it, as on a worker. */
  start(inbox: Inbox): Promise<void>;
  /** Called in place of `start` on a worker, to learn what sending needs. */
  prepare?(): Promise<void>;
  stop(): Promise<void>;
  /** Escapes a card and splits it into at least one message. The same card always gives the same parts. */
  render(card: Card): Promise<Part[]>;
  paces(effect: Effect, place: Place): Pace[];
  /** Posts in `place.thread` if there is one, and returns the new message's id. */
  post(place: Place, part: Part, options: PostOptions): Promise<string>;
  /** Where a card goes on, if not where its first message was posted: in a forum, that message opens a post. */
  placeAfter?(place: Place, firstId: string): Promise<Place>;
  /** `place` is the one that the message was posted to. */
  edit(place: Place, messageId: string, part: Part): Promise<void>;
  remove(place: Place, messageId: string): Promise<void>;
  /** Adds Carrel's "read this" reaction to a message. */
  offerRead(place: Place, messageId: string): Promise<void>;
  /** The emoji that `offerRead` adds. */
  readonly readEmoji: string;
  /** Tells one person something that others do not see, even where Carrel cannot post. */
  whisper(place: Place, account: Account, part: Part, replyHandle?: string, position?: PartPosition): Promise<void>;
  /** Throws a `CarrelError` that names the cause, such as a file past `maxBytes` or a missing scope. */
  download(file: Attachment, maxBytes: number, signal: AbortSignal): Promise<Uint8Array>;
  /** In bytes, where the platform limits what Carrel may send. */
  readonly largestFile?: number;
  /** Where the asker has named a folder of their own: saves a file under it, and returns its full path. */
  readonly saveFile?: ((path: string[], data: Uint8Array) => string) | undefined;
  /** Whether the platform lets this person manage the channel. */
  isAdmin(place: Place, account: Account): Promise<boolean>;
  /** Whether an account belongs to a workspace now, as a full member and not as a guest. */
  isMember?(workspace: string, accountId: string): Promise<boolean>;
  /** The address of `place.thread`, if the platform has one for it. */
  permalink?(place: Place): Promise<string | undefined>;
  /** How a command is typed here, such as "/carrel mute". */
  commandLine(name: string, place: Place): string;
  /** Shows the typing sign for a few seconds, on platforms that have one. */
  showTyping?(place: Place): Promise<void>;
  /** For `carrel doctor`. It needs no `start`, changes nothing, and reports faults rather than throwing them. */
  diagnose?(): Promise<Finding[]>;
}

/** One thing that `carrel doctor` checked. The wording of a fault says how to mend it. */
export interface Finding {
  status: "ok" | "warning" | "fault";
  wording: Phrase;
}

export type DeliveryFault =
  /** A 429: wait `retryAfterMs`. */
  | "throttled"
  /** A lost connection, a time-out or a 5xx. */
  | "temporary"
  /** Carrel is not in the channel, or lacks a permission. */
  | "forbidden"
  /** The message or thread no longer exists. */
  | "gone"
  /** The platform refused the request itself, which is a fault of ours. */
  | "rejected";

export class DeliveryError extends Error {
  override readonly name = "DeliveryError";
  readonly fault: DeliveryFault;
  readonly retryAfterMs: number | undefined;

  /** `reason` is the platform's error code or text. It reaches logs and messages, so it never holds a token. */
  constructor(fault: DeliveryFault, reason: string, retryAfterMs?: number) {
    super(reason);
    this.fault = fault;
    this.retryAfterMs = retryAfterMs;
  }
}
