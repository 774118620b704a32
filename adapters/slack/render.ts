import type { types } from "@slack/bolt";
import { type Block, type Button, type Card, paragraph, plainText } from "../../src/chat/cards.ts";
import { cleanBlock } from "../shared/clean-block.ts";
import { withFormulaSheet } from "../shared/formula.ts";
import { sendable } from "../shared/spans.ts";
import { pack, shorten, spansOf, splitBlock, splitSpans } from "../shared/split.ts";
import { tableAsFile, tableAsText } from "../shared/table.ts";
import { buttonBlock, codeBlock, escapedLabel, jsonBytes, LIST_ITEM_BYTES, measureSpan, textBlock } from "./blocks.ts";
import * as limits from "./limits.ts";

export interface MessagePart {
  kind: "message";
  text: string;
  blocks: types.KnownBlock[];
}

export interface UploadPart {
  kind: "upload";
  name: string;
  data: Uint8Array;
  description?: string;
}

export type SlackPart = MessagePart | UploadPart;

/** One of Slack's blocks, with what it takes to pack it into a message. */
interface Piece {
  kind: "piece";
  block: types.KnownBlock;
  plain: string;
  isHeading?: boolean;
}

function codePieces(text: string): Piece[] {
  return splitSpans([sendable(text)], limits.CHARACTERS_PER_BLOCK, measureSpan)
    .map(plainText)
    .filter((plain) => plain.trim())
    .map((plain) => ({ kind: "piece", block: codeBlock(plain), plain }));
}

function upload(name: string, data: Uint8Array, description?: string): (Piece | UploadPart)[] {
  // Slack takes no empty file.
  if (data.length === 0) return piecesOf(paragraph(name));
  const fileName = shorten(sendable(name).replace(/[\\/\n\t]/g, "_"), limits.FILE_NAME_LENGTH).trim() || "file";
  const altText = description && shorten(sendable(description), limits.ALT_TEXT_LENGTH);
  return [{ kind: "upload", name: fileName, data, ...(altText && { description: altText }) }];
}

function piecesOf(block: Block): (Piece | UploadPart)[] {
  switch (block.kind) {
    case "formula":
      return codePieces(block.tex);
    case "table": {
      const text = tableAsText(block);
      return text === undefined ? piecesOf(tableAsFile(block)) : codePieces(text);
    }
    case "image":
      return upload(block.name, block.png, block.description);
    case "file":
      return upload(block.name, block.data);
    default:
      return cleanBlock(block)
        .flatMap((clean) => splitBlock(clean, limits.CHARACTERS_PER_BLOCK, measureSpan, LIST_ITEM_BYTES))
        .map((short) => ({
          kind: "piece",
          block: textBlock(short),
          plain: short.kind === "list" ? short.items.map(plainText).join(" ") : plainText(spansOf(short)),
          isHeading: short.kind === "heading",
        }));
  }
}

function buttonPieces(buttons: Button[]): Piece[] {
  return pack(buttons, (row) => row.length <= limits.BUTTONS_PER_BLOCK).map((row) => ({
    kind: "piece",
    block: buttonBlock(row),
    plain: "",
  }));
}

function fitsOneMessage(group: (Piece | UploadPart)[]): boolean {
  const size = group.reduce((sum, item) => sum + (item.kind === "piece" ? jsonBytes(item.block) : Infinity), 0);
  return group.length <= limits.BLOCKS_PER_MESSAGE && size <= limits.BYTES_PER_MESSAGE;
}

function message(pieces: Piece[]): MessagePart {
  const text = escapedLabel(pieces.map((piece) => piece.plain).join(" "), limits.NOTIFICATION_LENGTH);
  return { kind: "message", text, blocks: pieces.map((piece) => piece.block) };
}

/** The first part is always a message, since an upload can neither be edited nor start a thread. */
export function renderCard(card: Card): SlackPart[] {
  const items = [...card.blocks.flatMap(piecesOf), ...buttonPieces(card.buttons ?? [])];
  const [first] = items;
  if (first?.kind !== "piece") items.unshift(...piecesOf(paragraph(first?.name ?? "…")));
  return pack(items, fitsOneMessage, (item) => item.kind === "piece" && item.isHeading === true).map(
    (group) => group.find((item) => item.kind === "upload") ?? message(group.filter((item) => item.kind === "piece")),
  );
}

/** A picture is a message of its own in Slack, so the formulas follow the text together, rather than cutting it up. */
export async function renderWithFormulas(given: Card): Promise<SlackPart[]> {
  const { card, sheet } = await withFormulaSheet(given);
  return [...renderCard(card), ...(sheet ? piecesOf(sheet).filter((item) => item.kind === "upload") : [])];
}
