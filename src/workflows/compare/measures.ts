import { z } from "zod";
import { checkClaim } from "../../citations/check.ts";
import type { Citation, Passage } from "../../citations/citation.ts";
import { readFigures } from "../../citations/figures.ts";
import { keyIn } from "../grounding/claims.ts";
import type { KeyedPassages } from "../grounding/keyed-passages.ts";
import type { Measure } from "./comparison.ts";

export const measureSchema = z.object({
  key: z.string(),
  quote: z.string(),
  system: z.string(),
  metric: z.string(),
  dataSet: z.string(),
  split: z.string(),
  value: z.string(),
  unit: z.string(),
});

const NAME_CHARACTERS = 60;

const wordsOf = (text: string): string[] =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .match(/\p{sc=Han}|[^\P{L}\p{sc=Han}]+|\d+(?:\.\d+)*|[%×$]/gu) ?? [];

/** The words, if each of them stands in the text. */
function stated(words: string, text: string): string {
  const there = new Set(wordsOf(text));
  const isThere = (word: string): boolean => there.has(word) || there.has(`${word}s`);
  const own = words.replace(/\s+/g, " ").trim();
  return own.length <= NAME_CHARACTERS && wordsOf(own).length > 0 && wordsOf(own).every(isThere) ? own : "";
}

/** The passage in which the quote was found, which need not be the one that the model named. */
function passageOf({ fileId, quote, cell }: Citation, named: Passage, all: Passage[]): Passage | undefined {
  const holds = ({ source, text, kind }: Passage): boolean =>
    source.fileId === fileId && text.includes(quote) && (!cell || kind === "table");
  return [named, ...all].find(holds);
}

/**
 * A number counts only if it stands in its quote. What it was measured on must stand beside it, in its passage,
 * caption or heading; a data set may also be named elsewhere in its section, or in the abstract.
 */
export function checkMeasure(draft: z.infer<typeof measureSchema>, passages: KeyedPassages): Measure | undefined {
  const key = keyIn(draft.key);
  const named = passages.byKey.get(key);
  const checked = checkClaim({ text: draft.value, evidence: [{ key, quote: draft.quote }] }, passages.byKey);
  const citation = checked.ok ? checked.claim.citations[0] : undefined;
  const [claimed, ...others] = readFigures(draft.value).amounts;
  const passage = named && citation && passageOf(citation, named, passages.all);
  if (!citation || !passage || !claimed || others.length > 0) return undefined;
  const { amounts } = readFigures(citation.quote);
  const amount = amounts.find(({ values, inWords }) => !inWords && values[0] === claimed.values[0]);
  const value = amount?.values[0];
  if (!amount || value === undefined || !Number.isFinite(value)) return undefined;

  const textOf = (wanted: (other: Passage) => boolean): string =>
    passages.all.flatMap((other) => (other.source === passage.source && wanted(other) ? other.text : [])).join(" ");
  const caption = textOf(({ kind, label }) => kind === "caption" && label === passage.label);
  const beside = `${passage.section} ${caption} ${passage.text}`;
  const around = `${beside} ${textOf(({ section }) => section === passage.section)} ${passage.source.document.abstract}`;
  const metric = stated(draft.metric, around);
  if (!metric) return undefined;
  const unit = amount.percent ? "%" : stated(draft.unit, beside);
  return {
    system: stated(draft.system, `${around} ${passage.source.title}`),
    metric,
    dataSet: stated(draft.dataSet, around),
    split: stated(draft.split, beside),
    unit: wordsOf(unit).join() === wordsOf(metric).join() ? "" : unit,
    value,
    written: amount.written,
    citation,
  };
}
