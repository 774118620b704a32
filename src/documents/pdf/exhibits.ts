/** Gathers the figures, tables and displayed equations, each with its region, its section and its mentions. */
import type { Exhibit, Section, Table } from "../document.ts";
import { type Area, areaOf, holds, overlap, union } from "./areas.ts";
import { type Block, isProse } from "./blocks.ts";
import type { FoundCaption } from "./captions.ts";
import type { Compose } from "./compose.ts";
import { findEquations } from "./equations.ts";
import { findFigureArea, type Obstacle, type Surroundings, sideOfFigure } from "./figure-areas.ts";
import { addMentions } from "./mentions.ts";
import type { Layout } from "./pipeline.ts";
import { headingText } from "./sections.ts";
import { type Sheet, shownBox } from "./sheets.ts";
import { readGrid } from "./table-grid.ts";
import { commonest, greatest, least, quantile } from "./tally.ts";

interface Found extends Pick<Exhibit, "kind" | "text" | "confidence"> {
  number: string | undefined;
  block: Block;
  area: Area;
}

/** In points. */
const MARGIN = 3;
/** What is read from a picture of a page can be wrong in any digit. */
const SCANNED_CONFIDENCE = 0.45;

export function findExhibits(
  layout: Layout,
  sections: Section[],
  compose: Compose,
): { exhibits: Exhibit[]; tables: Table[] } {
  const { blocks, sheets, body } = layout;
  const pages = Map.groupBy(blocks, (block) => block.page);
  const frames = findFrames(layout, pages);
  const tableOf = new Map(layout.tables.map((table) => [table.caption, table]));
  const tablesOn = Map.groupBy(layout.tables, (table) => table.caption.blocks[0]?.page);
  const furnitureOn = Map.groupBy(layout.furniture.lines, (line) => line.page);

  function surroundings(caption: FoundCaption, sheet: Sheet): Surroundings {
    const page = (pages.get(sheet.number) ?? []).filter((block) => !caption.blocks.includes(block));
    const tables = tablesOn.get(sheet.number) ?? [];
    const frame = frames(sheet);
    const labelled = (area: Area, isCaption = false): Obstacle => ({ ...area, isCaption });
    const isFigureCaption = (block: Block): boolean =>
      block.role === "caption" && !tables.some((table) => table.caption.blocks.includes(block));
    const heads = (furnitureOn.get(sheet.number) ?? []).filter((line) => line.y < frame.top + body.size);
    return {
      obstacles: [
        ...page
          .filter((block) => block.role !== "float")
          .flatMap((block) => block.lines.map((line) => labelled(areaOf([line]), isFigureCaption(block)))),
        ...tables.map((table) => labelled(table.area)),
        ...heads.map((line) => labelled(areaOf([line]))),
      ],
      labels: page.filter((block) => block.role === "float").flatMap(({ lines }) => lines.map((one) => areaOf([one]))),
      frame,
      em: body.size,
    };
  }

  // A caption between two clear spaces belongs to the one on the side that the paper's other captions show.
  const figures = layout.captions.flatMap((caption) => {
    const sheet = sheets[(caption.blocks[0]?.page ?? 0) - 1];
    return caption.kind === "figure" && sheet ? [sideOfFigure(caption, surroundings(caption, sheet))] : [];
  });
  const usualSide = commonest(figures.filter(Boolean), (side) => side) ?? "above";

  const tables: Table[] = [];
  const floats = layout.captions.flatMap((caption): Found[] => {
    const [block] = caption.blocks;
    const sheet = sheets[(block?.page ?? 0) - 1];
    if (!block || !sheet) return [];
    const { kind, number } = caption;
    const lines = caption.blocks.flatMap((part) => part.lines);
    const common = { kind, number, block, text: compose(lines).text };
    const table = tableOf.get(caption);
    if (!table) {
      const area = findFigureArea(caption, surroundings(caption, sheet), kind === "table" ? "below" : usualSide);
      const confidence = kind === "figure" && area ? 0.9 : 0.1;
      return [{ ...common, area: area ?? areaOf(lines), confidence }];
    }
    const { confidence, ...grid } = readGrid(table, sheet.uprights, compose);
    tables.push({ number, page: block.page, ...grid, box: shownBox(padded(table.area), sheet) });
    const area = withNotes(union([table.area, areaOf(lines)]), pages.get(block.page) ?? [], layout);
    return [{ ...common, area, confidence }];
  });

  const floatsOn = Map.groupBy(floats, (float) => float.block.page);
  const inText = blocks.filter(
    (block) =>
      (block.role === "body" || block.role === "float") &&
      !floatsOn.get(block.page)?.some(({ area }) => holds(area, block.first)),
  );
  const equations = findEquations(inText).map(
    ({ lines, ...equation }): Found => ({ kind: "equation", ...equation, text: compose(lines).text }),
  );

  const foundAt = Map.groupBy([...floats, ...equations], (found) => found.block);
  const exhibits: Exhibit[] = [];
  let section = "";
  for (const block of blocks) {
    if (block.role === "heading") section = headingText(block, compose);
    const sheet = sheets[block.page - 1];
    for (const { kind, number, area, text, confidence } of foundAt.get(block) ?? []) {
      if (!sheet) continue;
      exhibits.push({
        kind,
        ...(number && { number }),
        page: block.page,
        box: shownBox(kind === "equation" ? area : padded(area), sheet),
        section,
        text,
        mentions: [],
        confidence: sheet.scanned && kind !== "figure" ? Math.min(confidence, SCANNED_CONFIDENCE) : confidence,
      });
    }
  }
  addMentions(exhibits, sections);
  return { exhibits, tables };
}

function padded({ left, right, top, bottom }: Area): Area {
  return { left: left - MARGIN, right: right + MARGIN, top: top - MARGIN / 2, bottom: bottom + MARGIN / 2 };
}

/** The small print hard under a table explains its marks. */
function withNotes(table: Area, page: Block[], { body }: Layout): Area {
  let area = table;
  for (const block of page.toSorted((a, b) => a.first.y - b.first.y)) {
    const note = areaOf(block.lines);
    const isNote = (block.role === "float" || block.role === "footnote") && block.size < 0.96 * body.size;
    const isUnder = note.bottom > area.bottom && note.top - area.bottom < block.size && overlap(note, area) > 0;
    if (isNote && isUnder) area = union([area, note]);
  }
  return area;
}

/** The type area of each page, as the pages of its size and side show it. */
function findFrames({ sheets, body }: Layout, pages: Map<number, Block[]>): (sheet: Sheet) => Area {
  const shape = (sheet: Sheet): string => `${Math.round(sheet.width / 20)} ${Math.round(sheet.height / 20)}`;
  const filled = sheets.flatMap((sheet) => {
    const text = (pages.get(sheet.number) ?? []).filter((block) => block.role === "caption" || isProse(block, body));
    return text.length > 0 ? [{ sheet, ...areaOf(text.flatMap((block) => block.lines)) }] : [];
  });
  const shapes = Map.groupBy(filled, ({ sheet }) => shape(sheet));
  const known = new Map<string, Area>();
  return (sheet) => {
    const key = `${shape(sheet)} ${sheet.number % 2}`;
    const alike = shapes.get(shape(sheet)) ?? [];
    const sameSide = alike.filter((other) => other.sheet.number % 2 === sheet.number % 2);
    const edge = (side: keyof Area, some: Area[], share: number): number =>
      quantile(
        some.map((area) => area[side]),
        share,
      ) ?? 0;
    const frame = known.get(key) ?? {
      left: edge("left", sameSide, 0.2),
      right: edge("right", sameSide, 0.8),
      top: alike.length > 2 ? edge("top", alike, 0.1) - 0.6 * body.size : 0.05 * sheet.height,
      bottom: alike.length > 2 ? edge("bottom", alike, 0.9) : 0.95 * sheet.height,
    };
    known.set(key, frame);
    const own = (pages.get(sheet.number) ?? []).filter((block) => block.role !== "furniture");
    return {
      ...frame,
      top: Math.min(
        frame.top,
        least(own, (block) => block.first.y - block.size),
      ),
      bottom: Math.max(
        frame.bottom,
        greatest(own, (block) => block.last.y),
      ),
    };
  };
}
