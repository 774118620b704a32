import type { Logger } from "pino";
import type { Action } from "../commands/command.ts";
import { checkedScope } from "../library/membership.ts";
import { ownerOf, type Scope } from "../library/scope.ts";
import type { Services } from "../services.ts";
import { fingerprint } from "../storage/keys.ts";
import type { Language, Phrase } from "../wording/phrase.ts";
import { askerIsOperator } from "./access.ts";
import { awaitReply, type Intent, storeIntent } from "./buttons.ts";
import { type Button, type Card, notice } from "./cards.ts";
import { type Account, channelKey, conversationKey, type Place } from "./events.ts";
import type { Envelope } from "./outbox.ts";

/** Who asked for something and where. It is plain data, so a job can carry it. */
export interface Request {
  id: string;
  personId: string;
  sender: Account;
  /** Where it was said. */
  origin: Place;
  /** Where answers go: for a message at the top of a channel, that message's thread. */
  place: Place;
  language: Language;
  replyHandle?: string;
}

export interface Offer<Data> extends Omit<Intent, "action" | "data"> {
  label: Phrase | string;
  action: Action<Data>;
  data: Data;
  style?: Button["style"];
}

type PostOptions = Partial<Pick<Envelope, "place" | "fileIds">> & {
  /** Tells apart the posts of one request. */
  label?: string;
};

/** One request being served: what commands, actions and their jobs talk through. */
export class Turn {
  readonly services: Services;
  readonly request: Request;
  readonly signal: AbortSignal;
  readonly log: Logger;
  #scope?: Promise<Scope>;

  constructor(services: Services, request: Request, signal: AbortSignal = new AbortController().signal) {
    this.services = services;
    this.request = request;
    this.signal = signal;
    this.log = services.log.child({ requestId: request.id });
  }

  /** The same request, answered elsewhere or in another language. */
  with(change: Partial<Pick<Request, "place" | "origin" | "language">>): Turn {
    return new Turn(this.services, { ...this.request, ...change }, this.signal);
  }

  scope(): Promise<Scope> {
    this.#scope ??= checkedScope(this.services, this.request.personId, this.request.place);
    return this.#scope;
  }

  /** This person's graph thread in this conversation. */
  get threadId(): string {
    return `${conversationKey(this.request.place)}|${this.request.personId}`;
  }

  /** Tags for the jobs that this request starts, by which `cancel` and the API find them. */
  get tags(): string[] {
    return [`request:${this.request.id}`, this.askerTag];
  }

  get askerTag(): string {
    return `asker:${this.request.personId}@${channelKey(this.request.place)}`;
  }

  say(phrase: Phrase | string): string {
    return typeof phrase === "string" ? phrase : phrase[this.request.language];
  }

  /** How a command is typed where this request is answered. */
  commandLine(name: string): string {
    return this.services.outbox.adapter(this.request.place).commandLine(name, this.request.place);
  }

  envelope({ label = "reply", place = this.request.place, fileIds }: PostOptions = {}): Envelope {
    const { id, personId, replyHandle } = this.request;
    return { key: `${id}:${label}`, place, requestId: id, owner: ownerOf(personId, place), fileIds, replyHandle };
  }

  /** Posts once for each label, and returns the message's id. */
  reply(content: Card | Phrase, options: PostOptions = {}): Promise<string> {
    return this.services.outbox.post(this.envelope(options), this.#card(content));
  }

  /** Tells the asker alone. */
  async whisper(content: Card | Phrase): Promise<void> {
    const { place, origin, sender, replyHandle } = this.request;
    if (place.direct) await this.reply(content, { label: "whisper" });
    else await this.services.outbox.whisper(origin, sender, this.#card(content), replyHandle);
  }

  async button<Data>({ label, action, style, ...intent }: Offer<Data>): Promise<Button> {
    const id = fingerprint(this.request.id, action.name, intent.data);
    await storeIntent(this.services.db, id, this.request.place, { ...intent, action: action.name });
    return { id, label: this.say(label), style };
  }

  /** Hands this person's next message here to an action, as its `text`. */
  awaitReply<Data>(action: Action<Data>, data: Data): Promise<void> {
    return awaitReply(this.services.db, this.request.place, this.request.personId, { action: action.name, data });
  }

  /** Whether the asker may change the settings of this place. */
  async isAdmin(): Promise<boolean> {
    const { place, sender, personId } = this.request;
    if (place.direct || (await askerIsOperator(this.services, personId))) return true;
    return this.services.outbox.adapter(place).isAdmin(place, sender);
  }

  #card(content: Card | Phrase): Card {
    return "blocks" in content ? content : notice(this.say(content));
  }
}
