import type { MessageEvent } from "../../src/chat/events.ts";
import type { User } from "./payloads.ts";

export const nameOf = (user: User): string | undefined => user.global_name ?? user.username;

/**
 * What a person typed, from the form in which Discord passes it on. `ownIds` are Carrel's user and the roles that
 * Discord made for it: both are offered under the same name, and people pick either.
 */
export function readTyped(
  source: string,
  mentioned: User[],
  ownIds: ReadonlySet<string>,
): Required<Pick<MessageEvent, "text" | "mentionsCarrel" | "mentionsOthers">> {
  let mentionsCarrel = false;
  let mentionsOthers = /(?<!\w)@(everyone|here)\b/.test(source);
  const text = source
    .replace(/<@[!&]?(\d+)>([:,，：]?[ \u00a0]*)/g, (_, id: string, after: string) => {
      if (ownIds.has(id)) {
        mentionsCarrel = true;
        return "";
      }
      mentionsOthers = true;
      const person = mentioned.find((user) => user.id === id);
      return `@${(person && nameOf(person)) ?? id}${after}`;
    })
    .replace(/<(https?:\/\/[^\s<>]+)>/g, "$1")
    .replace(/\[[^[\]\n]*\]\((https?:\/\/(?:[^\s()]|\([^\s()]*\))+)\)/g, "$1")
    .replace(/<a?(:\w+:)\d+>/g, "$1")
    .replace(/<(\/[\w-]+):\d+>/g, "$1")
    .trim();
  return { text, mentionsCarrel, mentionsOthers };
}
