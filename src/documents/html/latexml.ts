import type { Element } from "domhandler";
import { parseDocument } from "htmlparser2";
import { readCells } from "./cells.ts";
import type { ExactExhibit } from "./exact.ts";
import { hasClass, outermost, textOf } from "./markup.ts";

const isMath = (element: Element): boolean => element.name === "math";

/** LaTeXML wraps long TeX with a comment sign at each line's end, even inside a command. */
function texOf(math: Element): string {
  return (math.attribs.alttext ?? "")
    .replace(/\\[\s\S]|%\r?\n/g, (token) => (token.startsWith("%") ? "" : token))
    .replace(/\\displaystyle(?![a-zA-Z])/g, "")
    .replace(/\s+/g, " ")
    .trim();
}

function rowTex(row: Element): string[] {
  return outermost(row, (cell) => cell.name === "td" && !hasClass(cell, "ltx_eqn_eqno"))
    .filter((cell) => !/_pad(left|right)\b/.test(cell.attribs.class ?? ""))
    .map((cell) => outermost(cell, isMath).map(texOf).join(" "));
}

function equation(number: string, rows: Element[]): ExactExhibit[] {
  const lines = rows.map(rowTex).filter((cells) => cells.some(Boolean));
  const [only] = lines;
  if (!only) return [];
  const aligned = `\\begin{aligned}${lines.map((cells) => cells.join(" & ")).join(" \\\\ ")}\\end{aligned}`;
  const text = rows.flatMap((row) => outermost(row, isMath).map(textOf)).join(" ");
  return [{ kind: "equation", number, text, exact: { tex: lines.length > 1 ? aligned : only.join(" ").trim() } }];
}

/** Each number in a group takes the rows that its cell spans, and the unnumbered rows that lead up to it. */
function equations(group: Element): ExactExhibit[] {
  const rows = outermost(group, (row) => row.name === "tr");
  let from = 0;
  return rows.flatMap((row, at) => {
    const [tag] = outermost(row, (cell) => hasClass(cell, "ltx_eqn_eqno"));
    const number = tag && textOf(tag).replace(/^\(|\)$/g, "");
    if (!tag || !number) return [];
    const end = at + Math.max(1, Number(tag.attribs.rowspan) || 1);
    const own = rows.slice(from, end);
    from = end;
    return equation(number, own);
  });
}

/** The tables in a float. One of several parts is left to the PDF, as no one grid stands for it. */
function tables(float: Element): ExactExhibit[] {
  const isFloat = (element: Element): boolean => element.name === "figure";
  const inside = outermost(float, (part) => isFloat(part) || part.name === "figcaption");
  const captions = inside.filter((part) => !isFloat(part));
  const [caption] = captions;
  const [tag] = caption ? outermost(caption, (part) => hasClass(part, "ltx_tag_table")) : [];
  const number = tag && /([A-Z]?\.?\d+(?:\.\d+)*|\b[IVXL]+)\W*$/.exec(textOf(tag))?.[1];
  if (!caption || !number) return inside.filter(isFloat).flatMap(tables);
  const [tabular, another] = outermost(float, (part) => hasClass(part, "ltx_tabular"));
  const exact = tabular && !another && captions.length === 1 ? readCells(tabular) : undefined;
  return exact ? [{ kind: "table", number, text: textOf(caption), exact }] : [];
}

/** The numbered equations and tables of a page that LaTeXML made, as arXiv's are. */
export function readLatexml(html: string): ExactExhibit[] {
  const isGroup = (element: Element): boolean => hasClass(element, "ltx_eqn_table");
  return outermost(parseDocument(html), (element) => isGroup(element) || element.name === "figure").flatMap(
    (element) => (isGroup(element) ? equations(element) : tables(element)),
  );
}
