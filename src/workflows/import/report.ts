import { type Block, bold, type Card, context, list, paragraph, prose } from "../../chat/cards.ts";
import type { Turn } from "../../chat/turn.ts";
import { CarrelError } from "../../errors.ts";
import { writeCsv } from "../../publishing/csv.ts";
import { importWords, likenessWords } from "../../wording/import.ts";
import type { Phrase } from "../../wording/phrase.ts";
import { importOutcomes, type Outcome } from "./outcome.ts";
import type { ImportPreview } from "./preview.ts";
import { imports, type Skipped } from "./store.ts";

/** A post is erased with any file that it names. Storing more names than this is slow, so PDFs come before abstracts. */
export const MOST_FILES_TOLD = 5000;
/** The API keeps a result in one row of the database. */
const MOST_IN_RESULT = 5000;
const MOST_LISTED = 5;
const LONGEST_TITLE = 70;

const sourceOf = (turn: Turn, { file, at }: Outcome): string => [file, at && turn.say(at)].filter(Boolean).join(", ");

function reasonOf(turn: Turn, { fault, by, warning }: Outcome): string {
  return [fault?.wording, by && likenessWords[by], warning]
    .flatMap((phrase) => (phrase ? turn.say(phrase) : []))
    .join(" · ");
}

/** A parser's or a service's message names its file or paper already. */
function lineOf(turn: Turn, outcome: Outcome): string {
  const { title = "" } = outcome;
  const reason = reasonOf(turn, outcome);
  const short = title.length > LONGEST_TITLE ? `${title.slice(0, LONGEST_TITLE).toWellFormed()}…` : title;
  const labels = [sourceOf(turn, outcome), short].filter((label) => label && !reason.includes(label));
  return labels.length > 0 ? `${labels.join(" · ")}: ${reason}` : reason;
}

function section(turn: Turn, name: Phrase, outcomes: Outcome[]): Block[] {
  if (outcomes.length === 0) return [];
  const more = outcomes.length > MOST_LISTED ? [[turn.say(importWords.more(outcomes.length - MOST_LISTED))]] : [];
  return [
    paragraph(bold(turn.say(name))),
    list([...outcomes.slice(0, MOST_LISTED).map((one) => prose(lineOf(turn, one))), ...more]),
  ];
}

const smallPrint = (turn: Turn, phrases: (Phrase | false | 0 | undefined)[]): Block[] =>
  phrases.flatMap((phrase) => (phrase ? context(...prose(turn.say(phrase))) : []));

const skippedWords = ({ count, names }: Skipped) => count > 0 && importWords.skipped(count, names);

function resultOf(turn: Turn, outcome: Outcome) {
  const { kind, title, paperId, fault } = outcome;
  return {
    outcome: kind,
    source: sourceOf(turn, outcome),
    title,
    paperId,
    code: fault?.code,
    reason: reasonOf(turn, outcome) || undefined,
  };
}

function fullReport(turn: Turn, outcomes: Outcome[]): Block {
  const rows = outcomes.map((one) => [
    turn.say(importWords.outcomes[one.kind]),
    sourceOf(turn, one),
    one.title ?? "",
    one.paperId ?? "",
    reasonOf(turn, one),
  ]);
  const data = writeCsv([turn.say(importWords.reportHeader).split(","), ...rows]);
  return { kind: "file", name: "import-report.csv", mediaType: "text/csv", data };
}

/** What a finished import added, merged and failed, and the uploads that it tells of. Throws if all of it failed. */
export async function importReport(turn: Turn, importId: string): Promise<{ card: Card; fileIds: string[] }> {
  const { db } = turn.services;
  const scope = await turn.scope();
  const outcomes = await importOutcomes(db, scope, importId);
  const { skipped = { count: 0, names: [] }, unfetched = 0 } = (await imports(db).findOne({ _id: importId })) ?? {};
  const { added = [], merged = [], failed = [] } = Object.groupBy(outcomes, ({ kind }) => kind);
  if (failed[0]?.fault && failed.length === outcomes.length) {
    const more = failed.length > MOST_LISTED ? [turn.say(importWords.more(failed.length - MOST_LISTED))] : [];
    const reasons = [...failed.slice(0, MOST_LISTED).map((one) => lineOf(turn, one)), ...more];
    throw new CarrelError(failed[0].fault.code, importWords.nothingImported(reasons));
  }
  const noted = outcomes.filter(({ warning }) => warning);
  const withText = (text: Outcome["text"]): number => added.filter((one) => one.text === text).length;
  const texts = { fullText: withText("paper"), abstractOnly: withText("abstract"), referenceOnly: withText(undefined) };
  const guarded = added.filter(({ isGuarded }) => isGuarded).length;
  const blocks = [
    paragraph(turn.say(importWords.done(added.length, merged.length, failed.length, scope.home === scope.library))),
    ...smallPrint(turn, [added.length && importWords.texts(texts.fullText, texts.abstractOnly, texts.referenceOnly)]),
    ...section(turn, importWords.outcomes.failed, failed),
    ...section(turn, importWords.outcomes.merged, merged),
    ...section(turn, importWords.outcomes.noted, noted),
    ...smallPrint(turn, [
      guarded && importWords.guarded(guarded),
      unfetched && importWords.unfetched(unfetched, turn.commandLine("import")),
      skippedWords(skipped),
    ]),
    ...(outcomes.length > 1 ? [fullReport(turn, outcomes)] : []),
  ];
  const counts = { added: added.length, merged: merged.length, failed: failed.length, skipped: skipped.count };
  const listed = outcomes.length > MOST_IN_RESULT ? [...failed, ...merged].slice(0, MOST_IN_RESULT) : outcomes;
  const result = { ...counts, ...texts, items: listed.map((one) => resultOf(turn, one)) };
  const told = outcomes.toSorted((a, b) => Number(b.text === "paper") - Number(a.text === "paper"));
  return {
    card: { blocks, result },
    fileIds: [...new Set(told.flatMap(({ fileIds = [] }) => fileIds))].slice(0, MOST_FILES_TOLD),
  };
}

export function previewCard(turn: Turn, preview: ImportPreview): Card {
  const { failures, skipped, characters: _, ...counts } = preview;
  const { pdfs, pages, records, named, ocrPages, ocrSeconds, seconds } = counts;
  const times = ocrSeconds > 0 ? importWords.ocrAhead(ocrPages, ocrSeconds) : pdfs && importWords.readingTime(seconds);
  return {
    blocks: [
      paragraph(turn.say(importWords.preview(pdfs, pages, records, named))),
      ...section(turn, importWords.outcomes.failed, failures),
      ...smallPrint(turn, [times, skippedWords(skipped)]),
    ],
    result: {
      ...counts,
      failed: failures.length,
      skipped: skipped.count,
      items: failures.map((one) => resultOf(turn, one)),
    },
  };
}
