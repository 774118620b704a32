import { type Block, type Button, context, notice, paragraph } from "../../chat/cards.ts";
import type { Turn } from "../../chat/turn.ts";
import type { Citation, Source } from "../../citations/citation.ts";
import { pageUrl } from "../../citations/page-url.ts";
import { placeSpans, quoted, shortened } from "../../citations/render.ts";
import type { Action } from "../../commands/command.ts";
import { findPage } from "../../documents/document.ts";
import { CarrelError } from "../../errors.ts";
import { papersByKey } from "../../library/shelf.ts";
import { defineCollection } from "../../storage/collections.ts";
import { fingerprint } from "../../storage/keys.ts";
import { libraryWords } from "../../wording/library.ts";
import { citationWords } from "../../wording/notes.ts";
import { pictureWords } from "../../wording/pictures.ts";
import { openFile } from "./open-file.ts";
import { cropOf } from "./picture.ts";
import { regionsOf, wholePage } from "./regions.ts";

/** The citations of a note or an answer, which its buttons point to. They are erased with any of their files. */
export const citationLists = defineCollection<{ _id: string; fileIds: string[]; citations: Citation[] }>(
  "citationLists",
  [{ key: { fileIds: 1 } }],
);

/** `only` narrows a list to these positions in it. */
interface Choice {
  listId: string;
  only?: number[];
}

interface Entry {
  at: number;
  citation: Citation;
  title: string;
}

/** More quotes than this on one page are offered one by one. */
const MOST_SHOWN = 2;
const LABEL_CHARACTERS = 28;
const TITLE_CHARACTERS = 20;

const filesOf = (citations: Citation[]): string[] => [...new Set(citations.map(({ fileId }) => fileId))];

/** The button for these citations, or none if no page stands behind them. */
export async function sourceButtons(turn: Turn, all: Citation[]): Promise<Button[]> {
  const citations = all.filter(({ role }) => role !== "abstract");
  if (citations.length === 0) return [];
  const [listId, fileIds] = [fingerprint(citations), filesOf(citations)];
  await citationLists(turn.services.db).replaceOne({ _id: listId }, { fileIds, citations }, { upsert: true });
  return [await turn.button({ label: pictureWords.source, action: sourceAction, data: { listId }, fileIds })];
}

async function entriesInScope(turn: Turn, { listId, only }: Choice): Promise<Entry[]> {
  const { db } = turn.services;
  const citations = (await citationLists(db).findOne({ _id: listId }))?.citations ?? [];
  const papers = await papersByKey(db, await turn.scope(), [...new Set(citations.map(({ paperId }) => paperId))]);
  return citations.flatMap((citation, at) => {
    const shelved = papers.find(({ files }) => files.some(({ fileId }) => fileId === citation.fileId));
    return shelved && (only?.includes(at) ?? true) ? [{ at, citation, title: shelved.title }] : [];
  });
}

async function quoteBlocks(turn: Turn, source: Source, citation: Citation): Promise<Block[]> {
  const { language } = turn.request;
  const regions = regionsOf(citation, source.document);
  const page = regions?.[0]?.box.page ?? citation.page;
  const pageLabel = findPage(source.document, page)?.label ?? null;
  const place = placeSpans({ ...citation, page, pageLabel, url: pageUrl(source, page) }, language);
  const blocks = [paragraph(quoted(citation, language), " ", ...place)];
  if (!regions) blocks.push(context(turn.say(pictureWords.notPlaced)));
  // A cell's value alone could be marked in the wrong row.
  const lost = { box: wholePage(source.document, page), quote: citation.cell ? undefined : citation.quote };
  for (const { box, quote } of regions ?? [lost]) {
    const description = turn.say(citationWords.page(box.page));
    const png = await cropOf(turn, source, box, quote ? { quote, isRow: citation.cell !== undefined } : undefined);
    blocks.push({ kind: "image", name: `page-${box.page}.png`, description, png });
  }
  return blocks;
}

function pageName(turn: Turn, { citation, title }: Entry, withTitle: boolean): string {
  return [
    ...(withTitle ? [shortened(title, TITLE_CHARACTERS)] : []),
    ...(citation.role === "supplement" ? [turn.say(citationWords.supplement)] : []),
    turn.say(citationWords.page(citation.page)),
  ].join(", ");
}

async function offerChoice(turn: Turn, listId: string, entries: Entry[], pages: Entry[][]): Promise<void> {
  const fileIds = filesOf(entries.map(({ citation }) => citation));
  const byPage = pages.length > 1;
  const severalPapers = new Set(entries.map(({ citation }) => citation.paperId)).size > 1;
  const buttons = (byPage ? pages : entries.map((entry) => [entry])).flatMap((group) => {
    const [first] = group;
    if (!first) return [];
    const { cell, quote } = first.citation;
    const words = shortened(cell ? `${quote}: ${cell.row}, ${cell.column}` : quote, LABEL_CHARACTERS);
    const label = byPage ? pageName(turn, first, severalPapers) : words;
    return turn.button({ label, action: sourceAction, data: { listId, only: group.map(({ at }) => at) }, fileIds });
  });
  const question = notice(turn.say(byPage ? pictureWords.whichPage : pictureWords.whichQuote));
  await turn.reply({ ...question, buttons: await Promise.all(buttons), silent: true }, { fileIds });
}

export const sourceAction: Action<Choice> = {
  name: "source",
  async run(turn, choice) {
    const entries = await entriesInScope(turn, choice);
    const [first] = entries;
    if (!first) throw new CarrelError("file_removed", libraryWords.fileRemoved);
    const pages = [...Map.groupBy(entries, ({ citation }) => citation.fileId).values()].flatMap((own) => {
      const inOrder = own.toSorted((a, b) => a.citation.page - b.citation.page);
      return [...Map.groupBy(inOrder, ({ citation }) => citation.page).values()];
    });
    if (pages.length > 1 || entries.length > MOST_SHOWN) return offerChoice(turn, choice.listId, entries, pages);
    const source = await openFile(turn, first.citation);
    for (const { at, citation } of entries) {
      const blocks = await quoteBlocks(turn, source, citation);
      await turn.reply({ blocks, silent: true }, { label: `source ${at}`, fileIds: [source.fileId] });
    }
  },
};
