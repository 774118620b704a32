/** A note's formulas are written from the text layer, which scrambles them. Here they give way to better copies. */
import { decodeHTMLStrict } from "entities";
import { Turn } from "../../chat/turn.ts";
import type { Source } from "../../citations/citation.ts";
import type { Exhibit } from "../../documents/document.ts";
import { likeness, symbolsOf } from "../../documents/html/likeness.ts";
import type { HeldFile } from "../../library/holdings.ts";
import { openSources, type Shelved } from "../../library/shelf.ts";
import { deadlineIn } from "../../network/deadline.ts";
import type { Note, NoteClaim } from "../note/note.ts";
import { isHard, transcribe } from "./transcribe.ts";

/** Below this, a claim is about some other formula, such as one inside a line of text. */
const SAME_FORMULA = 0.75;
/** A scrambled text layer need only look promising, as the transcription is compared again. */
const WORTH_READING = 0.4;
const LONGEST_WAIT_MS = 20_000;
const FUNCTIONS = /^(?:log|ln|exp|sin|cos|tan|tanh|min|max|arg|lim|det|sup|inf|Pr)$/;

/** The letters and digits that TeX prints. Greek letters have the same names in HTML. */
function texSymbols(tex: string): string[] {
  const printed = tex
    .replace(/\\(?:begin|end)\{[^}]*\}(?:\[\w*\])?(?:\{[lcr|]+\})?/g, " ")
    .replace(/\\(?:var(?=[a-z]))?([a-zA-Z]+)/g, (_, name: string) =>
      FUNCTIONS.test(name) ? name : (/^\p{Script=Greek}$/u.exec(decodeHTMLStrict(`&${name};`))?.[0] ?? " "),
    );
  return symbolsOf(printed);
}

/** With neighbouring pairs, so that the same letters in another order count for less. */
function texLikeness(one: string, other: string): number {
  const withPairs = (symbols: string[]): string[] => [...symbols, ...symbols.slice(1).map((s, at) => symbols[at] + s)];
  return likeness(withPairs(texSymbols(one)), withPairs(texSymbols(other)));
}

const exactTex = ({ exact }: Exhibit): string | undefined => (exact && "tex" in exact ? exact.tex : undefined);

async function betterFormula(turn: Turn, claim: NoteClaim, file: HeldFile, source: Source): Promise<NoteClaim> {
  const { tex = "", citations } = claim;
  const [best] = (source.document.exhibits ?? [])
    .filter(({ kind, page }) => kind === "equation" && citations.some((cited) => Math.abs(cited.page - page) <= 1))
    .map((exhibit) => {
      const exact = exactTex(exhibit);
      const printed = symbolsOf(exhibit.text.replace(`(${exhibit.number})`, ""));
      return { exhibit, exact, score: likeness(texSymbols(tex), exact ? texSymbols(exact) : printed) };
    })
    .sort((a, b) => b.score - a.score);
  if (!best || best.score < WORTH_READING) return claim;
  const { exhibit, exact } = best;
  if (exact) {
    return texLikeness(tex, exact) >= SAME_FORMULA
      ? { ...claim, tex: exact, texFrom: { arxiv: exhibit.number } }
      : claim;
  }
  const read = isHard(exhibit) ? await transcribe(turn, file, source, exhibit) : undefined;
  if (!read || !("tex" in read.content)) return claim;
  const agrees = likeness(texSymbols(tex), texSymbols(read.content.tex)) >= SAME_FORMULA;
  return agrees ? { ...claim, tex: read.content.tex, texFrom: { model: read.model } } : claim;
}

/** The note as it is shown. It is already written and paid for, so whatever goes wrong here leaves it as it was. */
export async function withBetterFormulas(turn: Turn, note: Note, shelved: Shelved): Promise<Note> {
  const { services, request, signal } = turn;
  using deadline = deadlineIn(LONGEST_WAIT_MS, signal);
  const hurried = new Turn(services, request, deadline.signal);
  const formulas = [...note.parts.formulas];
  const opened = new Map<HeldFile, Source | undefined>();
  for (const [at, claim] of formulas.entries()) {
    const file = shelved.files.find(({ fileId }) => fileId === claim.citations[0]?.fileId);
    if (!claim.tex || !file) continue;
    try {
      const source = opened.get(file) ?? (await openSources(services, shelved, [file], signal))[0];
      opened.set(file, source);
      if (source) formulas[at] = await betterFormula(hurried, claim, file, source);
    } catch (error) {
      signal.throwIfAborted();
      turn.log.warn({ err: error, recovery: "keep the note's own formula" }, "a formula was not transcribed");
    }
  }
  return { ...note, parts: { ...note.parts, formulas } };
}
