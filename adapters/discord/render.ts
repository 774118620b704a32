import { type APIActionRowComponent, type APIButtonComponent, ButtonStyle, ComponentType } from "discord.js";
import { type Block, type Button, type Card, paragraph, plainText } from "../../src/chat/cards.ts";
import { discordWords } from "../../src/wording/discord.ts";
import type { Language } from "../../src/wording/phrase.ts";
import { cleanBlock } from "../shared/clean-block.ts";
import { sendable, textOf } from "../shared/spans.ts";
import { pack, shorten, spansOf, splitBlock, splitSpans, type TextBlock } from "../shared/split.ts";
import { tableAsFile, tableAsText } from "../shared/table.ts";
import * as limits from "./limits.ts";
import { isUserId, LINE_COST, measureSpan, writeBlock, writeCodeBlock } from "./markdown.ts";

export interface Upload {
  name: string;
  data: Uint8Array;
  description?: string;
}

type ButtonRow = APIActionRowComponent<APIButtonComponent>;

export interface DiscordPart {
  content: string;
  /** The description of each embed. */
  embeds: string[];
  rows: ButtonRow[];
  uploads: Upload[];
  /** The only people whom this message may notify. */
  mentions: string[];
  silent: boolean;
  /** Names a thread that is opened for this part. */
  threadTitle?: string;
  /** This is the card that a paper's thread hangs from. */
  leadsThread: boolean;
}

interface Passage {
  markdown: string;
  mentions: string[];
  isHeading?: boolean;
}

type Piece = Passage | Upload;

const STYLES = { primary: ButtonStyle.Primary, danger: ButtonStyle.Danger } as const;
/** Two passages of this length, each in its own embed, fill a message. */
const EMBEDDED_PASSAGE_LENGTH = limits.ALL_EMBEDS_LENGTH / 2;

const isPassage = (piece: Piece): piece is Passage => "markdown" in piece;
const isUpload = (piece: Piece): piece is Upload => !isPassage(piece);
const isHeading = (piece: Piece): boolean => isPassage(piece) && piece.isHeading === true;

/** For names and labels, which are one line and take no markup. */
export function oneLine(text: string, limit: number): string {
  return shorten(sendable(text).replace(/\s+/g, " ").trim(), limit);
}

function mentionsIn(block: TextBlock): string[] {
  return spansOf(block).flatMap((span) =>
    typeof span !== "string" && span.kind === "mention" && isUserId(span.accountId) ? [span.accountId] : [],
  );
}

function codePassages(text: string, limit: number): Passage[] {
  return splitSpans([sendable(text)], limit, (span) => writeCodeBlock(textOf(span)).length)
    .map(plainText)
    .filter((plain) => plain.trim())
    .map((plain) => ({ markdown: writeCodeBlock(plain), mentions: [] }));
}

function piecesOf(block: Block, limit: number, language: Language): Piece[] {
  switch (block.kind) {
    case "formula":
      return codePassages(block.tex, limit);
    case "table": {
      const text = tableAsText(block);
      return text === undefined ? piecesOf(tableAsFile(block), limit, language) : codePassages(text, limit);
    }
    case "image":
    case "file": {
      const name = oneLine(block.name.replace(/[\\/]/g, "_"), limits.FILE_NAME_LENGTH) || "file";
      const data = block.kind === "image" ? block.png : block.data;
      if (data.length === 0) return piecesOf(paragraph(name), limit, language);
      if (data.length > limits.UPLOAD_BYTES) {
        const wording = discordWords.tooLargeToSend(name, limits.UPLOAD_BYTES / limits.MEGABYTE);
        return piecesOf(paragraph(wording[language]), limit, language);
      }
      const description = block.kind === "image" && oneLine(block.description, limits.ALT_TEXT_LENGTH);
      return [{ name, data, ...(description && { description }) }];
    }
    default:
      return cleanBlock(block)
        .flatMap((clean) => splitBlock(clean, limit - LINE_COST, measureSpan, LINE_COST))
        .map((short) => ({
          markdown: writeBlock(short),
          mentions: mentionsIn(short),
          isHeading: short.kind === "heading",
        }))
        .filter(({ markdown }) => markdown !== "");
  }
}

/** Headings bring their own spacing, and small print belongs to what it follows. */
function joined(passages: Passage[]): string {
  return passages
    .map(({ markdown }, index) => {
      const isClose = passages[index - 1]?.isHeading || /^(###|-#) /.test(markdown);
      return index === 0 ? markdown : `${isClose ? "\n" : "\n\n"}${markdown}`;
    })
    .join("");
}

function embedsOf(passages: Passage[]): string[] {
  return pack(passages, (group) => joined(group).length <= limits.EMBED_LENGTH, isHeading).map(joined);
}

/** Discord shows content, then files, then embeds, so only those orders can share a message. */
function fitsOneMessage(group: Piece[], embedded: boolean): boolean {
  const passages = group.filter(isPassage);
  const uploads = group.filter(isUpload);
  const isInOrder = embedded ? passages.length === 0 : group.slice(0, passages.length).every(isPassage);
  return (
    (uploads.length === 0 || isInOrder) &&
    uploads.length <= limits.FILES_PER_MESSAGE &&
    uploads.reduce((sum, { data }) => sum + data.length, 0) <= limits.UPLOAD_BYTES &&
    joined(passages).length <= (embedded ? limits.ALL_EMBEDS_LENGTH : limits.CONTENT_LENGTH)
  );
}

/** The rows of each message. An id may appear only once in a message, so each ends with its position. */
function buttonRows(buttons: Button[]): ButtonRow[][] {
  const components = buttons.map(
    ({ id, label, style }, index): APIButtonComponent => ({
      type: ComponentType.Button,
      custom_id: `${id}/${index}`,
      label: oneLine(label, limits.BUTTON_LABEL_LENGTH) || "…",
      style: style ? STYLES[style] : ButtonStyle.Secondary,
    }),
  );
  const rows = pack(components, (row) => row.length <= limits.BUTTONS_PER_ROW).map(
    (row): ButtonRow => ({ type: ComponentType.ActionRow, components: row }),
  );
  return pack(rows, (group) => group.length <= limits.ROWS_PER_MESSAGE);
}

export const buttonIdOf = (customId: string): string => customId.replace(/\/\d+$/, "");

/** Papers and long answers go in embeds. A mention notifies only from a plain message. */
function suitsEmbeds(card: Card, passages: Passage[]): boolean {
  if (passages.some(({ mentions }) => mentions.length > 0)) return false;
  const isPaper = card.threadTitle !== undefined && !card.working;
  return isPaper || joined(passages).length > limits.CONTENT_LENGTH;
}

export function renderCard(card: Card, language: Language): DiscordPart[] {
  const piecesWithin = (limit: number): Piece[] => card.blocks.flatMap((block) => piecesOf(block, limit, language));
  const roomy = piecesWithin(EMBEDDED_PASSAGE_LENGTH);
  const embedded = suitsEmbeds(card, roomy.filter(isPassage));
  const pieces = embedded ? roomy : piecesWithin(limits.CONTENT_LENGTH);
  const groups = pack(pieces, (group) => fitsOneMessage(group, embedded), isHeading);
  const rows = buttonRows(card.buttons ?? []);
  const lastGroup = Math.max(groups.length - 1, 0);
  const threadTitle = oneLine(card.threadTitle ?? "", limits.THREAD_NAME_LENGTH) || undefined;

  return Array.from({ length: lastGroup + Math.max(rows.length, 1) }, (_, index) => {
    const group = groups[index] ?? [];
    const passages = group.filter(isPassage);
    const content = embedded ? "" : joined(passages);
    return {
      content: group.length === 0 ? "…" : content,
      embeds: embedded ? embedsOf(passages) : [],
      rows: rows[index - lastGroup] ?? [],
      uploads: group.filter(isUpload),
      mentions: [...new Set(passages.flatMap(({ mentions }) => mentions))].slice(0, limits.MENTIONS_PER_MESSAGE),
      silent: card.silent === true,
      threadTitle,
      leadsThread: index === 0 && threadTitle !== undefined,
    };
  });
}
