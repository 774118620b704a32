import type { Document, Page } from "../document.ts";
import { PARSER_VERSION } from "../version.ts";
import { type Block, findBlocks, type Role } from "./blocks.ts";
import { type FoundCaption, markCaptions } from "./captions.ts";
import { withoutScripts, wordCount } from "./characters.ts";
import { findColumns, findGutters, guttersFor } from "./columns.ts";
import { createComposer } from "./compose.ts";
import { findExhibits } from "./exhibits.ts";
import { markFloatContent, markSmallPrint } from "./floats.ts";
import { markAbstract, markTitleBlock, type TitleBlock } from "./front-matter.ts";
import { findFrontColumns } from "./front-panel.ts";
import { type Furniture, findFurniture } from "./furniture.ts";
import { type Heading, markHeadings } from "./headings.ts";
import type { Line } from "./lines.ts";
import { type BodyStyle, measureBody } from "./measure.ts";
import { sourceOf } from "./readability.ts";
import { markReferences } from "./references.ts";
import type { RawPage } from "./runs.ts";
import { buildSections } from "./sections.ts";
import { findSheets, type Sheet } from "./sheets.ts";
import { type FoundTable, markTables } from "./table-areas.ts";
import { commonest } from "./tally.ts";
import { ABSTRACT_LABEL } from "./vocabulary.ts";

/** What the stages found. The text inside figures and tables is in the blocks whose role is "float". */
export interface Layout {
  pages: Page[];
  sheets: Sheet[];
  body: BodyStyle;
  furniture: Furniture;
  /** In reading order. */
  blocks: Block[];
  titleBlock: TitleBlock;
  abstract: Set<Block>;
  headings: Map<Block, Heading>;
  captions: FoundCaption[];
  tables: FoundTable[];
  references: Line[][];
}

/** The pipeline, from runs of text to blocks that know their role. */
export function findLayout(rawPages: RawPage[]): Layout {
  const sources = rawPages.map(sourceOf);
  const sheets = findSheets(rawPages.map((page, index) => (sources[index] === "text" ? page : { ...page, runs: [] })));
  const body = measureBody(
    sheets,
    rawPages.slice(0, 2).every((page) => page.art === "full-page picture"),
  );
  const furniture = findFurniture(sheets, rawPages, body);
  const blocks = readBlocks(sheets, furniture, body);
  const captions = markCaptions(blocks, body);
  const tables = markTables(blocks, captions, sheets, body);
  const titleBlock = markTitleBlock(blocks, sheets, body);
  const headings = markHeadings(blocks, body);
  const abstract = markAbstract(blocks, titleBlock, headings, body);
  markFloatContent(blocks, captions, body, abstract);
  const references = markReferences(blocks, body);
  markSmallPrint(blocks, body, abstract);

  const pages = rawPages.map(({ number, width, height, recognised }, index): Page => {
    const label = furniture.labels.get(number);
    const source = sources[index] ?? "text";
    return { number, ...(label && { label }), source: recognised && source === "text" ? "ocr" : source, width, height };
  });
  return { pages, sheets, body, furniture, blocks, titleBlock, abstract, headings, captions, tables, references };
}

function readBlocks(sheets: Sheet[], furniture: Furniture, body: BodyStyle): Block[] {
  const pages = sheets.map((sheet) => sheet.pieces.filter((piece) => !furniture.lines.has(piece)));
  const gutters = pages.map(findGutters);
  const key = (found: number[]): string => found.map((x) => Math.round(x / 8)).join();
  const usualKey = commonest(gutters, key, (found) => (found.length > 0 ? 3 : 1));
  const usual = gutters.find((found) => key(found) === usualKey) ?? [];
  return pages
    .flatMap((pieces, index) =>
      (index === 0 ? findFrontColumns : findColumns)(pieces, guttersFor(pieces, gutters[index] ?? [], usual, body)),
    )
    .flatMap((column) => findBlocks(column, body));
}

export function layOut(rawPages: RawPage[]): Document {
  const layout = findLayout(rawPages);
  const { blocks, titleBlock, abstract } = layout;
  const compose = createComposer(layout.sheets);
  const linesOf = (some: Block[]): Line[] => some.flatMap((block) => block.lines);
  const withRole = (role: Role): Block[] => blocks.filter((block) => block.role === role);
  const furniture = [
    ...[...layout.furniture.lines].filter((line) => wordCount(line.text) > 0),
    ...layout.sheets.flatMap((sheet) => sheet.turned.map((text) => ({ text, page: sheet.number }))),
    ...withRole("furniture").map((block) => compose(block.lines)),
  ].sort((a, b) => a.page - b.page);
  const sections = buildSections(blocks, layout.headings, abstract, layout.body, compose);
  return {
    parserVersion: PARSER_VERSION,
    title: withoutScripts(
      compose(titleBlock.title).text.replace(/ ?(\^\{[^}]*\}|[*∗†‡⋆])+$| \[v[^\]]*\d[^\]]*\]$/, ""),
    ),
    authors: titleBlock.authors,
    abstract: compose(linesOf([...abstract])).text.replace(ABSTRACT_LABEL, ""),
    pages: layout.pages,
    sections,
    captions: layout.captions.map(({ kind, number, blocks }) => ({ kind, number, ...compose(linesOf(blocks)) })),
    ...findExhibits(layout, sections, compose),
    footnotes: withRole("footnote").map((block) => compose(block.lines)),
    references: layout.references.map(compose),
    furniture: [...Map.groupBy(furniture, ({ text }) => text)].map(([text, [first]]) => ({
      text,
      page: first?.page ?? 1,
    })),
  };
}
