import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

/** One of Carrel's messages, as people see it now. */
export interface SeenMessage {
  id: string;
  channel: string;
  /** The id of the thread's first message; absent at the top level. */
  thread?: string;
  /** Without markup: a link shows its label. */
  text: string;
  /** Labels. */
  buttons: string[];
  files: { name: string; bytes: Uint8Array }[];
  /** The addresses behind links. */
  links: string[];
  edits: number;
  /** Set when only this user sees the message. */
  privateTo?: string;
}

export type Wanted = string | RegExp | ((message: SeenMessage) => unknown);
export type MessageRef = string | { id: string };

export interface Saying {
  user: string;
  channel: string;
  thread?: string;
  text?: string;
  /** Starts the message with a mention of Carrel. */
  mention?: boolean;
  files?: { name: string; bytes: Uint8Array }[];
}

/**
 * People on a chat platform. Behind it is a loopback stand-in that the platform's real SDK talks to.
 * An action resolves once Carrel has acknowledged it, or the platform has stopped waiting.
 */
export interface Driver {
  platform: string;
  /** The settings that point Carrel at the stand-in. */
  env: Record<string, string>;
  /** At least five. The first manages the channels. */
  users: string[];
  /** On platforms with an allow-list, a user who is on none. */
  stranger?: string;
  /** The platform can neither drop a repeated post nor be asked whether one arrived. */
  repeatsLostPosts?: boolean;
  /** Carrel and all the users are in both. */
  channel: string;
  otherChannel: string;
  /** The chat between Carrel and this user. */
  direct(user: string): string;

  /** Uses the platform's own slash command. */
  command(action: { user: string; channel: string; name: string; text?: string }): Promise<void>;
  /** Returns the message's id. */
  say(action: Saying): Promise<string>;
  press(action: { user: string; message: MessageRef; label: string }): Promise<void>;
  react(action: { user: string; message: MessageRef; emoji: string; added?: boolean }): Promise<void>;

  /** Delivers the last action again, as if its acknowledgement had been lost. */
  redeliverLast(): Promise<void>;
  /** Answers Carrel's next post with a 429. */
  throttleNext(): void;
  /** Cuts every open connection without a goodbye. */
  dropConnection(): void;
  /** Takes Carrel's next post, but cuts the connection before answering. */
  loseNextAnswer(): void;
  /** Takes away Carrel's right to post in a channel. */
  forbid(channel: string): void;

  /** Oldest first, without the deleted ones. */
  messages(): SeenMessage[];
  /** Carrel's own reactions. */
  reactions(): { message: string; emoji: string }[];
  /** Everyone whom Carrel has notified by mention: user ids, or words such as "channel". */
  pings(): string[];
  /** How many calls have been answered with a 429. */
  throttled(): number;
  waitFor(wanted: Wanted, timeoutMs?: number): Promise<SeenMessage>;
  /** Throws if Carrel broke one of the platform's rules. Inside a test, it runs by itself at the end. */
  close(): Promise<void>;
}

/** Carrel and the stand-ins both shrink the platforms' intervals by this much. */
export const PACE_FACTOR = 0.02;

export const idOf = (message: MessageRef) => (typeof message === "string" ? message : message.id);

export async function waitForMessage(messages: () => SeenMessage[], wanted: Wanted, timeoutMs = 20_000) {
  const matches = (message: SeenMessage) => {
    if (typeof wanted === "function") return wanted(message);
    return typeof wanted === "string" ? message.text.includes(wanted) : message.text.search(wanted) >= 0;
  };
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await sleep(10)) {
    const found = messages().find(matches);
    if (found) return found;
  }
  const shown = messages().map((message) => JSON.stringify({ ...message, files: message.files.map((f) => f.name) }));
  throw new Error(`No message matched ${wanted}. Carrel's messages:\n${shown.join("\n") || "(none)"}`);
}

/** Token buckets. The function returned takes a turn and gives 0, or gives the wait until there is one. */
export function rateLimiter(factor: number) {
  const fullAt = new Map<string, number>();
  return (key: string, intervalMs: number, burst: number) => {
    const now = performance.now();
    const booked = Math.max(fullAt.get(key) ?? 0, now);
    const waitMs = booked - now - (burst - 1) * intervalMs * factor;
    if (waitMs > 0) return waitMs;
    fullAt.set(key, booked + intervalMs * factor);
    return 0;
  };
}

export async function listenOnLoopback(listener?: RequestListener) {
  const server = createServer(listener);
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const { port } = server.address() as AddressInfo;
  const close = () =>
    new Promise((resolve) => {
      server.close(resolve);
      server.closeAllConnections();
    });
  return { server, port, url: `http://127.0.0.1:${port}`, close };
}

export async function freePort() {
  const { port, close } = await listenOnLoopback();
  await close();
  return port;
}

/** Benchmarks use the stand-ins too, and close them themselves. */
export async function closeAfterTest(close: () => Promise<void>) {
  if (!process.env.VITEST) return;
  const { onTestFinished, TestRunner } = await import("vitest");
  if (TestRunner.getCurrentTest()) onTestFinished(close);
}
