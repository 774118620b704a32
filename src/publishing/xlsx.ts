import { strToU8, zipSync } from "fflate";

export const XLSX_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";
/** Excel calls a workbook with a longer cell damaged. */
export const LONGEST_CELL = 32_767;

const SCHEMAS = "http://schemas.openxmlformats.org";
const MAIN = `${SCHEMAS}/spreadsheetml/2006/main`;
const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;
const PART_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml";
const [NARROWEST, WIDEST] = [8, 60];
const STYLE = { text: 1, header: 2 };

const xml = (body: string): Uint8Array => strToU8(`<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n${body}`);

const relations = (targets: Record<string, string>): Uint8Array =>
  xml(
    `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${Object.entries(targets)
      .map(([type, target]) => `<Relationship Id="${type}" Type="${RELATIONS}/${type}" Target="${target}"/>`)
      .join("")}</Relationships>`,
  );

const CONTENT_TYPES = `<Types xmlns="${SCHEMAS}/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="xml" ContentType="application/xml"/>
<Override PartName="/xl/workbook.xml" ContentType="${PART_TYPE}.sheet.main+xml"/>
<Override PartName="/xl/worksheets/sheet1.xml" ContentType="${PART_TYPE}.worksheet+xml"/>
<Override PartName="/xl/styles.xml" ContentType="${PART_TYPE}.styles+xml"/></Types>`;

const WORKBOOK = `<workbook xmlns="${MAIN}" xmlns:r="${RELATIONS}">
<sheets><sheet name="Papers" sheetId="1" r:id="worksheet"/></sheets></workbook>`;

/** `quotePrefix` keeps a cell text even after someone has edited it. */
const STYLES = `<styleSheet xmlns="${MAIN}">
<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="3"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>
<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0" quotePrefix="1"/>
<xf numFmtId="0" fontId="1" fillId="0" borderId="0" xfId="0" quotePrefix="1" applyFont="1"/></cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`;

const columnName = (index: number): string =>
  (index >= 26 ? columnName(Math.floor(index / 26) - 1) : "") + String.fromCharCode(65 + (index % 26));

/** What XML cannot hold is written as _xHHHH_, and so is the underscore of text that has that shape already. */
function escaped(text: string): string {
  return (text.length > LONGEST_CELL ? `${text.slice(0, LONGEST_CELL - 1)}…` : text)
    .toWellFormed()
    .replace(/_(?=x[\da-f]{4})|[^\P{Cc}\t\n]|[\ufffe\uffff]/giu, (one) => {
      return `_x${one.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}_`;
    })
    .replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

function cellXml(cell: string | number, column: number, row: number): string {
  const place = `${columnName(column)}${row + 1}`;
  if (cell === "") return "";
  if (Number.isFinite(cell)) return `<c r="${place}"><v>${cell}</v></c>`;
  const style = row === 0 ? STYLE.header : STYLE.text;
  return `<c r="${place}" s="${style}" t="inlineStr"><is><t xml:space="preserve">${escaped(String(cell))}</t></is></c>`;
}

/** One sheet, whose first row is its header. Text stays text, whatever it starts with, and only a number is a number. */
export function writeXlsx(rows: (string | number)[][]): Uint8Array {
  const [header = []] = rows;
  const widths = header.map((_, column) => {
    const longest = Math.max(...rows.slice(0, 200).map((row) => String(row[column] ?? "").length));
    const width = Math.min(WIDEST, Math.max(NARROWEST, longest + 3));
    return `<col min="${column + 1}" max="${column + 1}" width="${width}" customWidth="1"/>`;
  });
  const lines = rows.map(
    (row, at) => `<row r="${at + 1}">${row.map((cell, n) => cellXml(cell, n, at)).join("")}</row>`,
  );
  const sheet = [
    `<worksheet xmlns="${MAIN}"><sheetViews><sheetView workbookViewId="0">`,
    `<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>`,
    header.length > 0 ? `<cols>${widths.join("")}</cols>` : "",
    `<sheetData>${lines.join("")}</sheetData>`,
    header.length > 0 ? `<autoFilter ref="A1:${columnName(header.length - 1)}${rows.length}"/>` : "",
    "</worksheet>",
  ];
  const parts = {
    "[Content_Types].xml": xml(CONTENT_TYPES),
    "_rels/.rels": relations({ officeDocument: "xl/workbook.xml" }),
    "xl/workbook.xml": xml(WORKBOOK),
    "xl/_rels/workbook.xml.rels": relations({ worksheet: "worksheets/sheet1.xml", styles: "styles.xml" }),
    "xl/styles.xml": xml(STYLES),
    "xl/worksheets/sheet1.xml": xml(sheet.join("")),
  };
  // A fixed date makes the same rows give the same bytes.
  return zipSync(parts, { level: 3, mtime: new Date(2000, 0, 1) });
}
