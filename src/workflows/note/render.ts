import { type Block, heading, list, paragraph, type Span } from "../../chat/cards.ts";
import type { Citation } from "../../citations/citation.ts";
import { briefClaimSpans, citationsOf, claimSpans } from "../../citations/render.ts";
import { citationWords, coverageWords, noteWords, partNames } from "../../wording/notes.ts";
import type { Language, Phrase } from "../../wording/phrase.ts";
import { pictureWords } from "../../wording/pictures.ts";
import { smallPrint } from "../grounding/small-print.ts";
import { type Coverage, claimsOf, NOTE_PARTS, type Note, type NoteClaim } from "./note.ts";

/** "1–3, 7". */
function ranges(pages: number[]): string {
  const all = new Set(pages);
  const ends = pages.filter((page) => !all.has(page + 1));
  return pages
    .filter((page) => !all.has(page - 1))
    .map((start, index) => (start === ends[index] ? `${start}` : `${start}–${ends[index]}`))
    .join(", ");
}

function coveragePhrases({ role, pages, firstPage = 1, read, skipped, unreadable, ocr }: Coverage): Phrase[] {
  if (role === "abstract") return [];
  const listed = new Set([...read, ...skipped, ...unreadable]);
  const rest = Array.from({ length: pages }, (_, index) => index + firstPage).filter((page) => !listed.has(page));
  const say = (numbers: number[], words: (list: string, total: number) => Phrase): Phrase[] =>
    numbers.length > 0 ? [words(ranges(numbers), pages)] : [];
  return [
    ...(role === "supplement" ? [coverageWords.supplement] : []),
    ...say(read, firstPage > 1 ? coverageWords.readInVolume : coverageWords.read),
    ...say(skipped, coverageWords.skipped),
    ...say(unreadable, coverageWords.unreadable),
    ...say(ocr, coverageWords.ocr),
    ...say(rest, coverageWords.noBody),
  ];
}

function originOf({ texFrom }: NoteClaim): Phrase | null {
  if (!texFrom) return null;
  return "model" in texFrom
    ? pictureWords.formulaTranscribed(texFrom.model)
    : pictureWords.formulaFromArxiv(texFrom.arxiv);
}

function partBlocks(claims: NoteClaim[], language: Language): Block[] {
  if (!claims.some(({ tex }) => tex)) return [list(claims.map((claim) => claimSpans(claim, language)))];
  const unmarked = claims.filter(({ tex, texFrom }) => tex && !texFrom);
  return [
    ...claims.flatMap((claim): Block[] => [
      ...(claim.tex ? [{ kind: "formula" as const, tex: claim.tex }] : []),
      ...smallPrint(language, [originOf(claim)]),
      paragraph(...claimSpans(claim, language)),
    ]),
    ...smallPrint(language, [
      unmarked.length > 0 && (claims.some(originOf) ? pictureWords.otherFormulas : noteWords.transcription),
    ]),
  ];
}

/** The note for the thread. `language` is that of Carrel's own words around it. */
export function noteBlocks(note: Note, language: Language): Block[] {
  const { kind, model, parts, coverage, setback, dropped, untranslated } = note;
  const hasClaims = claimsOf(note).some(({ standing }) => standing === "cited");
  const onlyAbstract =
    coverage.some(({ role }) => role === "abstract") && !coverage.some(({ role }) => role === "paper");
  const filled = NOTE_PARTS.filter((part) => parts[part].length > 0);
  const missing = NOTE_PARTS.filter((part) => !filled.includes(part));
  return [
    ...smallPrint(language, [
      setback && noteWords.setback(setback),
      kind === "extract" && (hasClaims ? noteWords.translatedExtracts : noteWords.extracts),
      onlyAbstract && noteWords.abstractOnly,
    ]),
    ...filled.flatMap((part) => [heading(partNames[part][language]), ...partBlocks(parts[part], language)]),
    ...smallPrint(language, [
      ...coverage.flatMap(coveragePhrases),
      missing.length > 0 && noteWords.nothingOn(missing.map((part) => partNames[part])),
    ]),
    ...smallPrint(language, [
      kind === "model" && model !== null && noteWords.writtenBy(model),
      hasClaims && citationWords.checked,
      dropped > 0 && noteWords.dropped(dropped),
      !!untranslated && noteWords.untranslated(untranslated),
    ]),
  ];
}

/** The two sentences for the card, each with its page. */
export function summarySpans(note: Note, language: Language = note.language.startsWith("zh") ? "zh" : "en"): Span[] {
  return note.summary.flatMap((claim) => [" ", ...briefClaimSpans(claim, language)]).slice(1);
}

export function noteCitations(note: Note): Citation[] {
  return citationsOf(claimsOf(note));
}
