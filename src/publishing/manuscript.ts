import { bibtexEntries } from "../citations/reference-bibtex.ts";
import type { Style } from "../citations/reference-styles.ts";
import type { Manuscript, PublishedFile } from "./draft.ts";
import { writeLatex } from "./latex.ts";
import { layOut } from "./layout.ts";
import { writeMarkdown } from "./markdown.ts";

export type { Style } from "../citations/reference-styles.ts";
export type { Manuscript, PublishedFile } from "./draft.ts";

export const FORMATS = ["markdown", "word", "latex"] as const;
export type Format = (typeof FORMATS)[number];

export interface PublishOptions {
  /** Check what a person typed with `styleCalled`, before the work starts. */
  style?: Style | undefined;
  formats?: readonly Format[] | undefined;
  /** The files' name without its ending. */
  name?: string;
  /** Whether an appendix lists each cited quote with its page. */
  quotes?: boolean;
}

const WORD_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.document";

/** The manuscript's files. LaTeX comes with a .bib file, under the keys that its \cite commands use. */
export async function publish(manuscript: Manuscript, options: PublishOptions = {}): Promise<PublishedFile[]> {
  const { style = manuscript.language === "zh" ? "gb-t-7714" : "apa", formats = FORMATS, quotes = true } = options;
  const name = options.name?.match(/[A-Za-z\d]+/g)?.join("-") ?? "survey";
  const layout = await layOut(manuscript, style, quotes);
  const text = (ending: string, mediaType: string, content: string): PublishedFile => {
    return { name: `${name}.${ending}`, mediaType, data: new TextEncoder().encode(content) };
  };
  const files: PublishedFile[] = [];
  if (formats.includes("markdown")) files.push(text("md", "text/markdown", writeMarkdown(layout)));
  if (formats.includes("word")) {
    const { writeWord } = await import("./word.ts");
    files.push({ name: `${name}.docx`, mediaType: WORD_TYPE, data: await writeWord(layout) });
  }
  if (formats.includes("latex")) {
    files.push(text("tex", "application/x-tex", writeLatex(layout, name)));
    files.push(text("bib", "application/x-bibtex", `${bibtexEntries(layout.papers).join("\n\n")}\n`));
  }
  return files;
}
