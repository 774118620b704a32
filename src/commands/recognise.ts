import type { Arrival } from "../chat/received.ts";
import type { Command, Registry } from "./command.ts";

export interface Recognised {
  name: string;
  /** Missing when no command has that name. */
  command?: Command;
  text: string;
}

export function isAddressed({ event, origin, repliesToCarrel }: Arrival): boolean {
  return origin.direct || repliesToCarrel || (event.kind === "message" && event.mentionsCarrel);
}

/** The command in an event: a platform's slash command, or a message to Carrel that starts with a command's name. */
export function commandIn({ commands }: Registry, arrival: Arrival): Recognised | undefined {
  const { event } = arrival;
  const named = (name: string): Command | undefined => commands.find((known) => known.name === name.toLowerCase());
  if (event.kind === "command") return { name: event.name, command: named(event.name), text: event.text.trim() };
  if (event.kind !== "message" || !isAddressed(arrival)) return undefined;

  const [, slash, name, rest] = /^[\s:,]*(\/(?:carrel\s+)?)?([a-z]+)(?:[\s:：]+(.*))?$/is.exec(event.text) ?? [];
  if (!name) return undefined;
  const text = rest?.trim() ?? "";
  const command = named(slash && name === "carrel" ? "help" : name);
  if (slash) return { name, command, text };
  const isMeant = command && (text === "" || (command.meantBy?.(text) ?? command.usage !== undefined));
  return isMeant ? { name, command, text } : undefined;
}
