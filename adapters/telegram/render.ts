import type { InlineKeyboardButton } from "grammy/types";
import { type Block, type Button, type Card, paragraph } from "../../src/chat/cards.ts";
import { toMarkdown } from "../../src/chat/markdown.ts";
import { telegramWords } from "../../src/wording/telegram.ts";
import { withFormulaImages } from "../shared/formula.ts";
import { sendable } from "../shared/spans.ts";
import { pack, shorten } from "../shared/split.ts";
import { tableAsFile, tableAsText, widthOf } from "../shared/table.ts";
import * as limits from "./limits.ts";
import { fitted, ordinaryMessages, richMessage, type Written } from "./text-messages.ts";

export interface Upload {
  kind: "photo" | "document";
  name: string;
  data: Uint8Array;
  caption?: string;
}

type Content =
  | { kind: "text"; html: string }
  /** `asFile` is sent instead if Telegram refuses the rich message. */
  | { kind: "rich"; html: string; asFile: Upload }
  | Upload;

export type TelegramPart = Content & { keyboard?: InlineKeyboardButton[][]; silent?: boolean };

/** What `callback_data` starts with: a card's button, or the one that stands in for the reaction. */
export const CARD_BUTTON = "b:";
export const READ_BUTTON = "r:";

export const isUpload = (item: Written | Content): item is Upload => item.kind === "photo" || item.kind === "document";

/** Telegram refuses a photo that is very large or thin, as a long formula is. */
function suitsPhoto(png: Uint8Array): boolean {
  if (png.length < 24 || png.length > limits.PHOTO_BYTES) return false;
  const header = new DataView(png.buffer, png.byteOffset);
  const [width, height] = [header.getUint32(16), header.getUint32(20)];
  const ratio = Math.max(width / height, height / width);
  return width + height <= limits.PHOTO_WIDTH_PLUS_HEIGHT && ratio <= limits.PHOTO_ASPECT_RATIO;
}

/** grammY writes the name into a header unquoted. A long name keeps its ending, by which phones open the file. */
function fileName(given: string): string {
  const [, stem = "", ending = ""] = /^(.*?)(\.\w{1,8})?$/.exec(sendable(given).replace(/[\\/;"\s]/g, "_")) ?? [];
  return (shorten(stem, limits.FILE_NAME_LENGTH - ending.length) || "file") + ending;
}

function upload(kind: Upload["kind"], name: string, data: Uint8Array): (Written | Upload)[] {
  // Telegram takes no empty file.
  if (data.length === 0) return itemsOf(paragraph(name));
  if (data.length <= limits.UPLOAD_MB * limits.MEGABYTE) return [{ kind, name: fileName(name), data }];
  return Object.values(telegramWords.uploadTooLarge(name, limits.UPLOAD_MB)).flatMap((text) =>
    fitted({ kind: "paragraph", spans: [text] }),
  );
}

function itemsOf(block: Block): (Written | Upload)[] {
  switch (block.kind) {
    case "formula":
      return fitted({ kind: "fixed", text: block.tex });
    case "table": {
      const text = tableAsText(block);
      return text === undefined ? itemsOf(tableAsFile(block)) : fitted({ kind: "fixed", text });
    }
    case "image":
      return upload(suitsPhoto(block.png) ? "photo" : "document", block.name, block.png);
    case "file":
      return upload("document", block.name, block.data);
    default:
      return fitted(block);
  }
}

function keyboardOf(buttons: Button[]): InlineKeyboardButton[][] {
  const keys = buttons.map(({ id, label, style }) => ({
    text: shorten(sendable(label).replace(/\s+/g, " ").trim(), limits.BUTTON_LABEL_LENGTH) || "…",
    callback_data: CARD_BUTTON + id,
    ...(style && { style }),
  }));
  // The buttons of a row are equally wide, so each label has only its share.
  const isReadable = (row: typeof keys): boolean =>
    row.every(({ text }) => widthOf(text) * row.length <= limits.BUTTON_ROW_LENGTH);
  return pack(keys, (row) => row.length <= limits.BUTTONS_PER_ROW && isReadable(row));
}

const asText = (html: string): Content => ({ kind: "text", html });

function inOrder(items: (Written | Upload)[]): Content[] {
  return pack(items, (run) => !run.some(isUpload)).flatMap(
    (run): Content | Content[] =>
      run.find(isUpload) ?? ordinaryMessages(run.filter((item): item is Written => !isUpload(item))).map(asText),
  );
}

/** The text stays together. Uploads follow it, each captioned with the mark that holds its place. */
function collapsed(card: Card, items: (Written | Upload)[], mayBeRich: boolean): Content[] {
  const uploads: Upload[] = [];
  const blocks = items.flatMap((item): Written[] => {
    if (!isUpload(item)) return [item];
    const caption = `📎 ${uploads.length + 1}`;
    uploads.push({ ...item, caption });
    return fitted({ kind: "context", spans: [caption] });
  });
  const messages = ordinaryMessages(blocks, true);
  const html = mayBeRich && messages.length > 1 ? richMessage(blocks) : undefined;
  if (html === undefined) return [...messages.map(asText), ...uploads];
  const data = new TextEncoder().encode(toMarkdown(card.blocks));
  return [{ kind: "rich", html, asFile: { kind: "document", name: "note.md", data } }, ...uploads];
}

/** The first part is always text, so that progress can be edited into it. Only that part makes a sound. */
export async function renderCard(card: Card, mayBeRich: boolean): Promise<TelegramPart[]> {
  const items = (await withFormulaImages(card)).blocks.flatMap(itemsOf);
  const [first] = items;
  if (!first || isUpload(first)) items.unshift(...itemsOf(paragraph(first?.name ?? "…")));
  const contents = card.collapsed ? collapsed(card, items, mayBeRich) : inOrder(items);
  const withButtons = contents.findLastIndex((content) => !card.collapsed || !isUpload(content));
  return contents.map((content, index) => ({
    ...content,
    silent: card.silent === true || index > 0,
    ...(index === withButtons && card.buttons?.length ? { keyboard: keyboardOf(card.buttons) } : {}),
  }));
}
