import type { Claim, Source } from "../../citations/citation.ts";
import type { Setback } from "../grounding/model-calls.ts";

export const NOTE_PARTS = [
  "problem",
  "method",
  "formulas",
  "experiments",
  "results",
  "limitations",
  "insight",
  "questions",
] as const;

export type NotePart = (typeof NOTE_PARTS)[number];

/** A part, or the summary, which is written and checked like one. */
export type Slot = NotePart | "summary";

export interface NoteClaim extends Claim {
  /** The model's transcription of a formula. Only the quote beside it is checked. */
  tex?: string;
  /** Set only while a note is shown, where `tex` is an equation of arXiv's HTML or a vision model's reading. */
  texFrom?: { arxiv: string | undefined } | { model: string };
}

/** What became of each page of one file. A page in no list is blank, or holds only references or pictures. */
export interface Coverage {
  fileId: string;
  role: Source["role"];
  pages: number;
  /** Of an article that begins inside a volume. */
  firstPage?: number;
  read: number[];
  /** Pages with text that the model was not given, or was given only in part. */
  skipped: number[];
  unreadable: number[];
  ocr: number[];
}

/** Plain data, which is stored for good. */
export interface Note {
  kind: "model" | "extract";
  /** A language code, such as "en" or "fr". Quotes and extracts are in the paper's language whatever this says. */
  language: string;
  model: string | null;
  /** Two sentences, for the card. */
  summary: Claim[];
  parts: Record<NotePart, NoteClaim[]>;
  coverage: Coverage[];
  /** How many of the model's claims failed the check, and the repair too. */
  dropped: number;
  /** Why extracts stand where a model was meant to write. */
  setback: Setback | null;
  /** On a translation: how many claims stayed as they were. */
  untranslated?: number;
}

export function mapParts<Value>(valueFor: (part: NotePart) => Value): Record<NotePart, Value> {
  return Object.fromEntries(NOTE_PARTS.map((part) => [part, valueFor(part)])) as Record<NotePart, Value>;
}

export function claimsOf(note: Pick<Note, "summary" | "parts">): NoteClaim[] {
  return [...note.summary, ...NOTE_PARTS.flatMap((part) => note.parts[part])];
}
