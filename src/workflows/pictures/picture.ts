import type { Block, Span } from "../../chat/cards.ts";
import { bold, context, paragraph } from "../../chat/cards.ts";
import type { Turn } from "../../chat/turn.ts";
import type { Source } from "../../citations/citation.ts";
import { pageUrl } from "../../citations/page-url.ts";
import { placeSpans, readable } from "../../citations/render.ts";
import { type Box, type Exhibit, findPage } from "../../documents/document.ts";
import type { Highlight } from "../../documents/parser.ts";
import { CarrelError } from "../../errors.ts";
import { loadPdf } from "../../library/files.ts";
import { documentWords } from "../../wording/documents.ts";
import { pictureWords } from "../../wording/pictures.ts";

export type Picture = Extract<Block, { kind: "image" }>;

/** A PNG of part of a page. The source must have been opened from a holding in scope. */
export async function cropOf(
  { services, signal }: Turn,
  source: Source,
  box: Box,
  marked?: Omit<Highlight, "ocr">,
): Promise<Uint8Array> {
  if (source.role === "abstract") throw new CarrelError("no_pdf", pictureWords.noPdf);
  const page = findPage(source.document, box.page);
  // The bytes of an article are its whole volume's, and the other pages are not the asker's to see.
  if (!page) throw new CarrelError("no_such_region", documentWords.noSuchRegion(source.title, box.page));
  const bytes = await loadPdf(services.db, source.fileId);
  const ocr = services.settings.CARREL_OCR && page.source === "ocr";
  const highlight = marked && { ...marked, ocr };
  try {
    return await services.parser.crop(bytes, { box, highlight, name: source.title, signal });
  } catch (cause) {
    const isLocked = cause instanceof CarrelError && cause.code === "file_password";
    throw isLocked ? new CarrelError("file_locked", pictureWords.locked, { cause }) : cause;
  }
}

export async function pictureOf(turn: Turn, source: Source, { kind, number, page, box }: Exhibit): Promise<Picture> {
  return {
    kind: "image",
    name: `${kind}-${number?.replace(/[^\w.]/g, "-") ?? `page-${page}`}.png`,
    description: turn.say(pictureWords.label(kind, number)),
    png: await cropOf(turn, source, box),
  };
}

/** An exhibit's caption, and where it stands. */
export function captionBlocks(turn: Turn, source: Source, exhibit: Exhibit, lead: Span[] = []): Block[] {
  const { kind, number, page, text } = exhibit;
  const pageLabel = findPage(source.document, page)?.label ?? null;
  const place = { ...source, page, pageLabel, url: pageUrl(source, page), ocr: false };
  const caption = kind === "equation" ? bold(turn.say(pictureWords.label(kind, number))) : readable(text);
  return [paragraph(...lead, caption), context(`${source.title} `, ...placeSpans(place, turn.request.language))];
}
