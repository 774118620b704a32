/** A parsed paper as Markdown, with the regions to crop for its pictures. */
import { documentWords } from "../wording/documents.ts";
import type { Language } from "../wording/phrase.ts";
import type { Box, Document, Exhibit, Paragraph } from "./document.ts";
import { asParagraph, escaped, formulaOf, tableOf } from "./markdown-text.ts";
import { overlap } from "./pictures/rectangles.ts";

export interface MarkdownPaper {
  text: string;
  /** Each path is relative to the text's file, with forward slashes. */
  images: { path: string; box: Box }[];
}

/** Below this confidence a table's cells may be misplaced, so its picture stands in for them. */
const TRUSTED = 0.7;

const marker = (page: number): string => `<!-- page ${page} -->`;

/** `name` is that of the text's file, without its ending; the pictures go in images/NAME. */
export function toMarkdown(document: Document, name: string, language: Language): MarkdownPaper {
  const parts = [`# ${escaped(document.title || name)}`, asParagraph(escaped(document.authors.join(", ")))];
  const images: MarkdownPaper["images"] = [];
  const waiting = new Set(document.exhibits);
  const captions = new Set(
    document.captions.filter((caption) => !document.exhibits?.some((exhibit) => isSame(exhibit, caption))),
  );
  let currentPage = 0;

  function add(page: number, ...markdown: string[]): void {
    if (page !== currentPage) parts.push(marker(page));
    currentPage = page;
    parts.push(...markdown);
  }

  function addParagraph({ text, page, breaks }: Paragraph): void {
    const inside = breaks.filter(({ offset }) => offset > 0);
    const pieces = [{ offset: 0, page }, ...inside].map(
      (start, at) => (at > 0 ? marker(start.page) : "") + escaped(text.slice(start.offset, inside[at]?.offset)),
    );
    add(page, asParagraph(pieces.join("")));
    currentPage = inside.at(-1)?.page ?? page;
  }

  function picture({ kind, number, box }: Exhibit): string {
    const stem = `images/${name}/${kind}-${number?.replace(/[^\w.-]/g, "").slice(0, 20) || `p${box.page}`}`;
    let path = `${stem}.png`;
    const isTaken = (): boolean => images.some((image) => image.path.toLowerCase() === path.toLowerCase());
    for (let copy = 2; isTaken(); copy++) path = `${stem}-${copy}.png`;
    images.push({ path, box });
    const address = path.toWellFormed().split("/").map(encodeURIComponent).join("/");
    const label = `${documentWords.exhibits[kind][language]} ${number ?? ""}`.trim();
    return `![${escaped(label)}](${address.replaceAll("(", "%28").replaceAll(")", "%29")})`;
  }

  function addExhibit(exhibit: Exhibit): void {
    waiting.delete(exhibit);
    const { exact, page } = exhibit;
    const text = asParagraph(escaped(exhibit.text));
    const isTrusted = exhibit.kind === "table" && exhibit.confidence >= TRUSTED;
    const read = isTrusted ? document.tables.find((table) => isSame(exhibit, { kind: "table", ...table })) : undefined;
    const cells = exact && "rows" in exact ? exact : read;
    if (exact && "tex" in exact) add(page, formulaOf(exact.tex, exhibit.number));
    else if (cells?.rows.length) add(page, text, tableOf(cells));
    else add(page, picture(exhibit), text);
  }

  /** Whatever found no place beside a paragraph goes at the end of its page. */
  function finishPagesBefore(page: number): void {
    for (const exhibit of waiting) if (exhibit.page < page) addExhibit(exhibit);
    for (const caption of captions) if (caption.page < page && captions.delete(caption)) addParagraph(caption);
  }

  for (const [sectionAt, { heading, level, page, paragraphs }] of document.sections.entries()) {
    finishPagesBefore(page);
    if (heading) add(page, `${"#".repeat(Math.min(6, Math.max(1, level) + 1))} ${escaped(heading)}`);
    for (const [paragraphAt, paragraph] of paragraphs.entries()) {
      finishPagesBefore(paragraph.page);
      const equations = [...waiting].filter((exhibit) => exhibit.kind === "equation" && standsIn(exhibit, paragraph));
      if (!equations.some((equation) => equation.text === paragraph.text)) addParagraph(paragraph);
      const mentioned = [...waiting].filter(
        ({ kind, page, mentions }) =>
          kind !== "equation" &&
          page === currentPage &&
          mentions.some((mention) => mention.section === sectionAt && mention.paragraph === paragraphAt),
      );
      for (const exhibit of [...equations, ...mentioned]) addExhibit(exhibit);
    }
  }
  finishPagesBefore(Infinity);

  for (const list of ["footnotes", "references"] as const) {
    if (document[list].length > 0) parts.push(`## ${documentWords[list][language]}`);
    for (const entry of document[list]) addParagraph(entry);
  }
  parts.splice(2, 0, ...pageNotices(document, language).map((notice) => `> ${notice}`));
  return { text: `${parts.filter(Boolean).join("\n\n")}\n`, images };
}

/** Says which pages were read by OCR, and which not at all. */
export function pageNotices({ pages }: Document, language: Language): string[] {
  return (["ocr", "unreadable"] as const).flatMap((source) => {
    const numbers = pages.filter((page) => page.source === source).map((page) => page.number);
    return numbers.length > 0 ? documentWords[`${source}Pages`](numbers)[language] : [];
  });
}

function isSame(exhibit: Exhibit, other: { kind: string; number?: string; page: number; box?: Box }): boolean {
  if (exhibit.kind !== other.kind || exhibit.page !== other.page || exhibit.number !== other.number) return false;
  return other.box === undefined || overlap(exhibit.box, other.box) !== undefined;
}

function standsIn({ box }: Exhibit, { boxes }: Paragraph): boolean {
  return boxes.some((part) => {
    const shared = part.page === box.page ? overlap(part, box) : undefined;
    return shared !== undefined && shared.height > Math.min(part.height, box.height) / 2;
  });
}
