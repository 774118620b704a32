/** Zotero keeps its notes as HTML, and exports them so. */
import { decodeHTML, escapeText } from "entities";

export function textOfNote(note: string): string {
  if (!/^\s*<(?:p|div|h\d)\b/i.test(note)) return note;
  const text = note
    .replace(/\s+/g, " ")
    .replace(/<\/(?:p|div|h\d|blockquote)> ?/gi, "\n\n")
    .replace(/(?:<br\s*\/?>|<\/li>) ?/gi, "\n")
    .replace(/<[^<>]*>/g, "");
  return decodeHTML(text).replace(/\n{3,}/g, "\n\n");
}

/** On one line, so that no line of a note is taken for a field. */
export function htmlOfNote(text: string): string {
  if (!/[\n<&]/.test(text)) return text;
  return `<p>${escapeText(text).replaceAll("\n\n", "</p><p>").replaceAll("\n", "<br/>")}</p>`;
}
