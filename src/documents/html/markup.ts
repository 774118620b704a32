import { type AnyNode, type Element, isTag, isText } from "domhandler";

const UNPRINTED = new Set(["annotation", "annotation-xml", "mphantom", "script", "style"]);
const BREAKS = new Set(["br", "p", "div", "td", "th", "li", "mtd", "mspace"]);
/** How each child of a MathML script is written, after its base. */
const SCRIPT_MARKS = new Map([
  ["msub", ["_"]],
  ["msup", ["^"]],
  ["msubsup", ["_", "^"]],
  ["munderover", ["_", "^"]],
]);

export const hasClass = (element: Element, name: string): boolean =>
  element.attribs.class?.split(/\s+/).includes(name) ?? false;

/** The elements under `root` that pass the test, without those inside one another. */
export function outermost(root: { children: AnyNode[] }, test: (element: Element) => boolean): Element[] {
  return root.children.filter(isTag).flatMap((child) => (test(child) ? [child] : outermost(child, test)));
}

function mathText(element: Element): string {
  if (UNPRINTED.has(element.name)) return "";
  if (element.name === "mtext") return element.children.map(written).join("");
  const parts = element.children.flatMap((child) => (isTag(child) ? [mathText(child)] : written(child).trim() || []));
  const [base = "", ...rest] = parts;
  const marks = SCRIPT_MARKS.get(element.name);
  if (marks) return base + rest.map((script, at) => `${marks[at] ?? ""}{${script}}`).join("");
  if (element.name === "mfrac") return parts.map(grouped).join("/");
  if (element.name === "msqrt") return `√${grouped(parts.join(""))}`;
  return parts.join("") + (BREAKS.has(element.name) ? " " : "");
}

const grouped = (text: string): string => (/^[\p{L}\p{N}.]*$/u.test(text) ? text : `(${text})`);

function written(node: AnyNode): string {
  if (isText(node)) return node.data;
  if (!isTag(node) || UNPRINTED.has(node.name) || hasClass(node, "ltx_note") || hasClass(node, "ltx_ERROR")) return "";
  if (node.name === "math") return mathText(node);
  const inner = node.children.map(written).join("");
  if (node.name === "sup" || node.name === "sub") return `${node.name === "sup" ? "^" : "_"}{${inner.trim()}}`;
  return BREAKS.has(node.name) || hasClass(node, "ltx_td") ? ` ${inner} ` : inner;
}

/** An element's text as a parse of the PDF would have it: one line, with 10^{-4} and x_{i}. */
export function textOf(element: Element): string {
  return written(element)
    .replace(/[\u200b\u2061-\u2064]/g, "")
    .replace(/\s+/g, " ")
    .trim();
}
