import { missingFigure } from "../../citations/check-figures.ts";
import { readFigures } from "../../citations/figures.ts";
import { judge, saysSomething, tidy } from "../grounding/claims.ts";
import type { ModelEnv } from "../grounding/env.ts";
import type { KeyedPassages } from "../grounding/keyed-passages.ts";
import { askTwice, type Prompt } from "../grounding/model-calls.ts";
import { temper } from "../grounding/overclaims.ts";
import { repairClaims } from "../grounding/repair.ts";
import type { Entry, NoteWork } from "./drafts.ts";
import type { Slot } from "./note.ts";
import type { NoteDraft, NoteReply } from "./prompts.ts";

/** Where the model may speak for itself. */
const OPINIONS = new Set<Slot>(["insight", "questions"]);
/** For servers that do not hold a model to the schema's limits. */
const MOST_CLAIMS_IN_PART = 8;

function bareTex(tex = ""): string {
  return tex
    .trim()
    .replace(/^(?:\$+|\\[[(])|(?:\$+|\\[\])])$/g, "")
    .trim();
}

/** An opinion may suppose "1,000 experts", but a decimal or a percentage reads as the paper's result. */
function quotesFalseFigure(text: string, passages: KeyedPassages): boolean {
  return readFigures(text)
    .amounts.filter(({ percent, values }) => percent || !values.every(Number.isInteger))
    .some(({ written }) => {
      const digits = /[\d.]*\d/.exec(written)?.[0] ?? "";
      return (
        missingFigure(
          written,
          passages.all.filter((passage) => passage.text.includes(digits)),
          [],
        ) !== undefined
      );
    });
}

function entryFor(slot: Slot, draft: NoteDraft, passages: KeyedPassages): Entry {
  const entry = { slot, tex: bareTex(draft.tex), claim: null, failure: null };
  if (OPINIONS.has(slot) && draft.evidence.length === 0) {
    const text = temper(tidy(draft.text));
    return quotesFalseFigure(text, passages)
      ? entry
      : { ...entry, claim: { text, standing: "opinion", citations: [] } };
  }
  const verdict = judge(draft, passages);
  return "claim" in verdict
    ? { ...entry, claim: verdict.claim }
    : { ...entry, failure: { draft, fault: verdict.fault } };
}

/** Has the model write, and checks every claim. */
export async function compose(
  env: ModelEnv,
  passages: KeyedPassages,
  slots: readonly Slot[],
  prompt: Prompt<NoteReply>,
): Promise<Pick<NoteWork, "entries" | "setback">> {
  const outcome = await askTwice(env, prompt);
  if ("setback" in outcome) return { entries: [], setback: outcome.setback };
  const entries = slots.flatMap((slot) =>
    (outcome.reply[slot] ?? [])
      .filter(saysSomething)
      .slice(0, MOST_CLAIMS_IN_PART)
      .map((draft) => entryFor(slot, draft, passages)),
  );
  return { entries, setback: null };
}

export async function repairEntries(env: ModelEnv, passages: KeyedPassages, entries: Entry[]): Promise<Entry[]> {
  const failures = entries.flatMap(({ failure }) => failure ?? []);
  const repaired = await repairClaims(env, passages, failures);
  return entries.map((entry) =>
    entry.failure ? { ...entry, claim: repaired[failures.indexOf(entry.failure)] ?? null, failure: null } : entry,
  );
}
