import { MessageFlags, type RawFile } from "discord.js";
import type { DiscordPart } from "./render.ts";

const EMBED_COLOUR = 0x3f6b5b;

interface MessageRequest {
  body: Record<string, unknown>;
  files: RawFile[];
}

/** Every field is given, so that an edit clears what the message had before. */
export function requestFor(part: DiscordPart, flags = 0, more: Record<string, unknown> = {}): MessageRequest {
  return {
    body: {
      content: part.content,
      embeds: part.embeds.map((description) => ({ description, color: EMBED_COLOUR })),
      components: part.rows,
      attachments: part.uploads.map(({ name, description }, id) => ({ id: String(id), filename: name, description })),
      allowed_mentions: { parse: [], users: part.mentions, replied_user: false },
      // The flag that stops link previews would hide Carrel's own embeds too. Links inside those get no preview.
      flags: flags | (part.embeds.length === 0 ? MessageFlags.SuppressEmbeds : 0),
      ...more,
    },
    files: part.uploads.map(({ name, data }) => ({ name, data: Buffer.from(data) })),
  };
}
