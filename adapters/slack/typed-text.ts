import { nameToEmoji } from "gemoji";

const ENTITIES: Record<string, string> = { "&lt;": "<", "&gt;": ">", "&amp;": "&" };

export interface TypedText {
  text: string;
  mentionsCarrel: boolean;
  mentionsOthers: boolean;
}

function unwrapLink(target: string, label: string | undefined): string {
  // Slack makes links of what merely looks like one: an arXiv id as a phone number, a product's name as a site.
  const isGuess = !/^https?:/i.test(target) || (target === `http://${label}` && !label?.includes("/"));
  return isGuess ? (label ?? target) : target;
}

/** What a person typed, from the form in which Slack passes it on. */
export function readTyped(source: string, botUser: string): TypedText {
  let mentionsCarrel = false;
  let mentionsOthers = false;
  const unwrapped = source.replace(/<([^<>|]+)(?:\|([^<>]*))?>([:,，：]?[ \u00a0]*)/g, (...match: string[]) => {
    const [, target = "", label, after] = match;
    if (target === `@${botUser}`) {
      mentionsCarrel = true;
      return "";
    }
    if (/^(@|!(here|channel|everyone|subteam))/.test(target)) {
      mentionsOthers = true;
      return `@${label?.replace(/^@/, "") || target.slice(1)}${after}`;
    }
    return `${target.startsWith("#") ? `#${label || target.slice(1)}` : unwrapLink(target, label)}${after}`;
  });
  const text = unwrapped.replace(/&(lt|gt|amp);/g, (entity) => ENTITIES[entity] ?? entity).trim();
  return { text, mentionsCarrel, mentionsOthers };
}

/** Slack's names are mostly GitHub's, apart from hyphens and a final "_face". */
export function emojiOf(reaction: string): string {
  const [name = reaction] = reaction.split("::");
  const underscored = name.replace(/(?<=\w)-(?=\w)/g, "_");
  const known = [name, underscored, underscored.replace(/_face$/, "")].find((key) => Object.hasOwn(nameToEmoji, key));
  return (known && nameToEmoji[known]?.replaceAll("\ufe0f", "")) ?? name;
}
