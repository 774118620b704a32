import type { Content } from "./updates.ts";

export interface TypedText {
  text: string;
  mentionsCarrel: boolean;
  mentionsOthers: boolean;
}

/** A message's text or caption, with Carrel's own mention removed and the addresses behind links written out. */
export function typedText(message: Content, username: string): TypedText {
  const typed = message.text ?? message.caption ?? "";
  const found = { text: "", mentionsCarrel: false, mentionsOthers: false };
  let done = 0;
  for (const { type, offset, length, url } of message.entities ?? message.caption_entities ?? []) {
    const end = offset + length;
    const isCarrel = type === "mention" && typed.slice(offset + 1, end).toLowerCase() === username.toLowerCase();
    found.mentionsCarrel ||= isCarrel;
    found.mentionsOthers ||= !isCarrel && (type === "mention" || type === "text_mention");
    if (offset < done || !(isCarrel || url)) continue;
    const label = typed.slice(offset, end);
    const written = url?.includes(label) ? url : `${label} ${url} `;
    found.text += typed.slice(done, offset) + (isCarrel ? "" : written);
    done = end;
  }
  return { ...found, text: (found.text + typed.slice(done)).trim() };
}

export interface TypedCommand {
  name: string;
  /** The bot named after the @, if any. */
  bot?: string;
  text: string;
}

/** Read from the text rather than its entities: Telegram marks no command that Chinese follows without a space. */
export function typedCommand(text: string): TypedCommand | undefined {
  const [, name, bot, rest = ""] = /^\/(\w+)(?:@(\w+))?(?![\w/@])(.*)$/s.exec(text) ?? [];
  return name ? { name: name.toLowerCase(), bot: bot?.toLowerCase(), text: rest.trim() } : undefined;
}
