import type { Claim } from "../citations/citation.ts";
import type { CitedPaper } from "../citations/reference.ts";
import type { Language } from "../wording/phrase.ts";

/** Checked claims, each followed by its citation; a string is plain text that cites nothing. */
export type Prose = (Claim | string)[];

export interface ManuscriptTable {
  caption: string;
  header: string[];
  rows: Prose[][];
}

export interface ManuscriptFigure {
  /** Markdown and LaTeX name this file, which the caller saves beside them. */
  name: string;
  caption: string;
  png: Uint8Array;
}

export interface ManuscriptSection {
  heading: string;
  paragraphs: Prose[];
  /** Shown after the paragraphs. */
  figures?: ManuscriptFigure[];
  tables?: ManuscriptTable[];
}

export interface Manuscript {
  title: string;
  /** Of the headings that code adds. */
  language: Language;
  sections: ManuscriptSection[];
  /** The records, under the ids that citations name. Only those that are cited are listed, unless `listAll` is set. */
  papers: (CitedPaper & { _id: string })[];
  listAll?: boolean;
}

export interface PublishedFile {
  name: string;
  mediaType: string;
  data: Uint8Array;
}
