import { countWords } from "../../retrieval/terms.ts";
import { languageAskedFor } from "../grounding/languages.ts";
import { mapParts, NOTE_PARTS, type Note, type NotePart } from "./note.ts";

/** What the reader's instruction asks for. */
export interface Wishes {
  instruction: string;
  language: string;
  /** The most words that the parts' claims may have together. */
  words: number | undefined;
  /** The instruction without its words about form: what is left names a subject. */
  focus: string;
}

const LENGTH = /(?<![\d,.])(\d[\d,]*)\s*(?:-?\s*words?\b|个?[字词])/i;
const ABOUT_FORM =
  /\b(?:focus\w*|please|notes?|paper|summar\w+|write|read|explain|brief\w*|short|long|max\w*|words?|emphasi\w+|in \p{Lu}\p{Ll}+)\b|重点|关注|侧重|用.文|以内|请/giu;

export function wishesOf(instruction: string, language: string): Wishes {
  const words = Number(LENGTH.exec(instruction)?.[1]?.replaceAll(",", ""));
  return {
    instruction: instruction.trim(),
    language: languageAskedFor(instruction) ?? language,
    words: words > 0 ? words : undefined,
    focus: instruction.replace(LENGTH, " ").replace(ABOUT_FORM, " "),
  };
}

/** What a short note keeps first. */
const BY_IMPORTANCE: NotePart[] = [
  "method",
  "results",
  "problem",
  "limitations",
  "experiments",
  "insight",
  "formulas",
  "questions",
];

/** Keeps whole claims, a round of the parts at a time, while they fit. One claim is kept however long it is. */
export function cutToLength(parts: Note["parts"], words: number | undefined): Note["parts"] {
  if (words === undefined) return parts;
  const rounds = Math.max(...NOTE_PARTS.map((part) => parts[part].length));
  const inTurn = Array.from({ length: rounds }, (_, round) =>
    BY_IMPORTANCE.flatMap((part) => parts[part][round] ?? []),
  ).flat();
  let left = words;
  const kept = inTurn.filter(({ text }) => {
    if (countWords(text) > left) return false;
    left -= countWords(text);
    return true;
  });
  const shown = kept.length > 0 ? kept : inTurn.slice(0, 1);
  return mapParts((part) => parts[part].filter((claim) => shown.includes(claim)));
}
