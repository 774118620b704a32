import {
  Document,
  HeadingLevel,
  ImageRun,
  Packer,
  Paragraph,
  Table,
  TableCell,
  TableRow,
  TextRun,
  WidthType,
} from "docx";
import { columnShares } from "./columns.ts";
import { type Inline, type Layout, type Part, runsOf } from "./layout.ts";

/** In twentieths of a point: A4 between margins of an inch. */
const TEXT_WIDTH = 9026;
const TWIPS_PER_PIXEL = 15;
const PNG_SIZE_AT = 16;
const HANGING = 560;
const CELL_MARGINS = { top: 50, bottom: 50, left: 90, right: 90 };

function children(inlines: Inline[]): TextRun[] {
  return runsOf(inlines)
    .filter(({ text }) => text)
    .map(({ text, italic, bold, raised }) => {
      return new TextRun({
        text,
        ...(italic && { italics: true }),
        ...(bold && { bold }),
        ...(raised && { superScript: true }),
      });
    });
}

function table(part: Extract<Part, { kind: "table" }>): Table {
  const columnWidths = columnShares(part).map((share) => Math.floor(share * TEXT_WIDTH));
  const row = (cells: Inline[][], tableHeader: boolean): TableRow =>
    new TableRow({
      ...(tableHeader && { tableHeader }),
      children: cells.map((inlines, column) => {
        return new TableCell({
          width: { size: columnWidths[column] ?? 0, type: WidthType.DXA },
          children: [new Paragraph({ style: "TableText", children: children(inlines) })],
        });
      }),
    });
  const header = part.header.map((text) => [{ text, bold: true }]);
  return new Table({
    columnWidths,
    width: { size: TEXT_WIDTH, type: WidthType.DXA },
    margins: CELL_MARGINS,
    rows: [row(header, true), ...part.rows.map((cells) => row(cells, false))],
  });
}

function figure({ name, caption, png }: Extract<Part, { kind: "figure" }>): Paragraph {
  const header = new DataView(png.buffer, png.byteOffset);
  const width = TEXT_WIDTH / TWIPS_PER_PIXEL;
  const height = (width * header.getUint32(PNG_SIZE_AT + 4)) / header.getUint32(PNG_SIZE_AT);
  const altText = { name, description: caption };
  return new Paragraph({
    children: [new ImageRun({ type: "png", data: png, transformation: { width, height }, altText })],
  });
}

const heading = (text: string): Paragraph => new Paragraph({ text, heading: HeadingLevel.HEADING_1 });

function blocks(part: Part): (Paragraph | Table)[] {
  switch (part.kind) {
    case "heading":
      return [heading(part.text)];
    case "paragraph":
      return [new Paragraph({ style: "BodyText", children: children(part.inlines) })];
    case "list":
      return part.items.map((item) => new Paragraph({ bullet: { level: 0 }, children: children(item) }));
    case "figure":
      return [figure(part)];
    case "table":
      return [new Paragraph({ text: part.caption, style: "Caption" }), table(part), new Paragraph({})];
    case "references":
      return [
        heading(part.heading),
        ...part.entries.map(({ label, runs }) => {
          return new Paragraph({
            style: "Bibliography",
            children: children([{ text: label && `${label} ` }, ...runs]),
          });
        }),
      ];
  }
}

export function writeWord({ title, language, parts }: Layout): Promise<Uint8Array> {
  const font = { ascii: "Times New Roman", hAnsi: "Times New Roman", eastAsia: "SimSun" };
  const run = { font, size: 22, language: { value: language === "zh" ? "zh-CN" : "en-US", eastAsia: "zh-CN" } };
  const document = new Document({
    title,
    creator: "Carrel",
    styles: {
      default: {
        document: { run },
        title: { run: { size: 40, bold: true }, paragraph: { spacing: { after: 240 } } },
        heading1: {
          run: { size: 28, bold: true },
          paragraph: { keepNext: true, spacing: { before: 300, after: 120 } },
        },
      },
      paragraphStyles: [
        { id: "BodyText", name: "Body Text", paragraph: { spacing: { after: 140, line: 276 } } },
        { id: "TableText", name: "Table Text", run: { size: 18 } },
        { id: "Caption", name: "caption", run: { bold: true }, paragraph: { keepNext: true, spacing: { after: 80 } } },
        {
          id: "Bibliography",
          name: "Bibliography",
          paragraph: { indent: { left: HANGING, hanging: HANGING }, spacing: { after: 100 } },
        },
      ],
    },
    sections: [{ children: [new Paragraph({ text: title, heading: HeadingLevel.TITLE }), ...parts.flatMap(blocks)] }],
  });
  return Packer.toBuffer(document);
}
