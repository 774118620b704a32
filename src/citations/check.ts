import { findCell } from "./cells.ts";
import { missingFigure } from "./check-figures.ts";
import type { Citation, Claim, Passage } from "./citation.ts";
import { citeSpan } from "./cite.ts";
import { findQuote, type Match } from "./find-quote.ts";
import { type Folded, fold } from "./fold.ts";
import { cellSpan } from "./locate.ts";
import { withoutMarks } from "./marks.ts";
import { paperPassages, tableText } from "./paper-passages.ts";

export { citeSpan } from "./cite.ts";
export { locateCitation } from "./locate.ts";
export { withoutMarks } from "./marks.ts";

const LEAST_WORDS = 5;
const LEAST_CHINESE_CHARACTERS = 10;

export interface DraftClaim {
  text: string;
  evidence: readonly { key: string; quote: string }[];
}

export type ClaimFault =
  | "empty_claim"
  | "no_evidence"
  | "unknown_key"
  | "quote_too_short"
  | "quote_not_found"
  | "quote_cut"
  | "negation_dropped"
  | "cell_not_found"
  | "figure_not_found";

/** `detail` is a sentence for the model that repairs the claim. */
type Failure = { ok: false; fault: ClaimFault; detail: string };
export type ClaimCheck = { ok: true; claim: Claim } | Failure;
type Found = { ok: true; citation: Citation; passage: Passage };

const fail = (fault: ClaimFault, detail: string): Failure => ({ ok: false, fault, detail });

/** Proves that a claim's quotes exist and that its figures stand beside them; not that they support it. */
export function checkClaim(
  draft: DraftClaim,
  passages: ReadonlyMap<string, Passage>,
  { computed = [] }: { computed?: readonly number[] } = {},
): ClaimCheck {
  const text = withoutMarks(draft.text, passages);
  if (!/[\p{L}\p{N}]/u.test(text)) return fail("empty_claim", "The claim has no text.");
  if (draft.evidence.length === 0) return fail("no_evidence", "The claim needs a passage key and a quote.");
  const found: Found[] = [];
  for (const { key, quote } of draft.evidence) {
    const passage = passages.get(key) ?? passages.get(key.replace(/^[\s[]+|[\s\]]+$/g, ""));
    if (!passage) return fail("unknown_key", `No passage has the key "${key}".`);
    const result = findEvidence(quote, passage);
    if (!result.ok) return result;
    found.push(result);
  }
  const cited = found.map(({ passage }) => passage);
  const figure = missingFigure(text, cited, computed);
  if (figure) {
    return fail(
      "figure_not_found",
      `"${figure}" is not in the quoted passage. Quote one that has it, or leave it out.`,
    );
  }
  const citations = new Map(found.map(({ citation }) => [JSON.stringify(citation), citation]));
  return { ok: true, claim: { text, standing: "cited", citations: [...citations.values()] } };
}

function findEvidence(quote: string, keyed: Passage): Found | Failure {
  const passages = [keyed, ...paperPassages(keyed.source)];
  const cellParts = quote.replace(/^\s*\||\|\s*$/g, "").split("|");
  const isCell = cellParts.length === 3;
  const cell = isCell ? citeCell(passages, cellParts) : undefined;
  if (cell) return cell;
  // Three cells side by side in a table would read as a cell with its headings.
  const result = citeWords(quote, isCell ? passages.filter(({ kind }) => kind !== "table") : passages);
  if (result.ok || !isCell) return result;
  return fail("cell_not_found", `No table has "${quote}". Give a cell as: row heading | column heading | cell.`);
}

function citeCell(passages: Passage[], parts: string[]): Found | undefined {
  const [row = "", column = "", text = ""] = parts.map((part) => part.trim());
  for (const passage of passages) {
    const cell = passage.cells && findCell(passage.cells, row, column, text);
    if (!cell || !passage.cells) continue;
    const { start, end } = cellSpan(passage.cells.rows, cell.rowIndex, cell.columnIndex);
    const citation = citeSpan({ ...passage, text: tableText(passage.cells) }, start, end);
    return { ok: true, passage, citation: { ...citation, cell: { row: cell.row, column: cell.column } } };
  }
  return undefined;
}

function citeWords(quote: string, passages: Passage[]): Found | Failure {
  const tooShort = fail(
    "quote_too_short",
    `"${quote}" is too short. Quote five words or ten Chinese characters at least.`,
  );
  let flaw: Match["flaw"];
  for (const form of new Set([quote.trim(), unwrapped(quote)])) {
    for (const passage of passages) {
      const matches = matchesIn(passage, form);
      const match = matches.find((it) => !it.flaw);
      flaw ??= matches[0]?.flaw;
      if (!match) continue;
      const citation = citeSpan(passage, match.start, match.end);
      // Counted in the paper's text, since spacing is forgiven.
      return isLongEnough(citation.quote) ? { ok: true, passage, citation } : tooShort;
    }
  }
  if (!isLongEnough(quote)) return tooShort;
  if (flaw) {
    const lost = flaw.fault === "quote_cut" ? "cuts a word or a number" : "leaves out a negation";
    return fail(flaw.fault, `The quote ${lost}. The paper says: "${flaw.context}".`);
  }
  return fail("quote_not_found", `"${quote}" is not in the paper. Copy one unbroken run of its words exactly.`);
}

/** Models put quotation marks round a quote, and end it with a full stop or an ellipsis of their own. */
function unwrapped(quote: string): string {
  return quote.replace(/^(?:[\s"'“‘「…]|\.{3})+|[\s"'”’」….。,，;；]+$/g, "");
}

function isLongEnough(quote: string): boolean {
  const unspaced = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;
  const characters = quote.match(unspaced)?.length ?? 0;
  const pieces = quote.replace(unspaced, " ").split(/\s+/);
  const words = pieces.filter((piece) => /[\p{L}\p{N}]/u.test(piece)).length;
  return words * LEAST_CHINESE_CHARACTERS + characters * LEAST_WORDS >= LEAST_WORDS * LEAST_CHINESE_CHARACTERS;
}

/** A passage may be cut from mid-sentence, so a quote's edges are judged in the whole paragraph. */
function matchesIn(passage: Passage, quote: string): Match[] {
  const matches = findQuote(quote, passage.text, foldedText(passage));
  if (matches.length === 0) return matches;
  const holders = paperPassages(passage.source).filter(({ text }) => text.includes(passage.text));
  const whole = holders.find(({ text }) => text === passage.text) ?? holders[0];
  if (!whole || whole.text === passage.text) return matches;
  const shift = whole.text.indexOf(passage.text);
  const inWhole = findQuote(quote, whole.text, foldedText(whole));
  return matches.map((match) => ({ ...match, flaw: inWhole.find(({ start }) => start === match.start + shift)?.flaw }));
}

const folds = new WeakMap<Passage, Folded>();

function foldedText(passage: Passage): Folded {
  const folded = folds.get(passage) ?? fold(passage.text);
  folds.set(passage, folded);
  return folded;
}
