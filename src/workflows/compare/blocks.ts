import { type Block, bold, context, heading, italic, list, paragraph, type Span } from "../../chat/cards.ts";
import type { Claim } from "../../citations/citation.ts";
import { briefClaimSpans, citationsOf, claimSpans, placeSpans, readable } from "../../citations/render.ts";
import { gapWords, comparisonWords as words } from "../../wording/compare.ts";
import type { Language } from "../../wording/phrase.ts";
import { largestFirst, setTitle } from "./charts.ts";
import type { Cell, Comparison, Relation, Warning } from "./comparison.ts";
import type { Names } from "./names.ts";
import type { PaperMeasure } from "./numbers.ts";

export interface View {
  comparison: Comparison;
  names: Names;
  language: Language;
}

const MOST_NAMED = 6;
const MOST_WARNINGS = 8;

const joined = (pieces: Span[][], by: string): Span[] =>
  pieces.flatMap((spans, index) => (index > 0 ? [by, ...spans] : spans));

function someOf(pieces: Span[][], by: string, language: Language): Span[] {
  const rest = pieces.length - MOST_NAMED;
  return joined([...pieces.slice(0, MOST_NAMED), ...(rest > 0 ? [[words.more(rest)[language]]] : [])], by);
}

export function cellSpans(cell: Cell | undefined, language: Language, withQuotes = false): Span[] {
  if (!cell?.claims.length) return [italic(gapWords[cell?.gap ?? "not_reported"][language])];
  const spansOf = (claim: Claim): Span[] => (withQuotes ? claimSpans : briefClaimSpans)(claim, language);
  return joined(cell.claims.map(spansOf), " ");
}

function relationSpans({ text, claims }: Relation, { names, language }: View): Span[] {
  const places = new Map(citationsOf(claims).map((one) => [`${one.fileId} ${one.page}`, one]));
  const spans = [...places.values()].map((one) => placeSpans(one, language, { [one.paperId]: names(one.paperId) }));
  return [readable(text), " ", ...someOf(spans, " ", language)];
}

export function warningSpans({ differs, metric, dataSet, sides }: Warning, { names, language }: View): Span[] {
  const each = sides.map(({ value, paperIds }) => {
    const papers = paperIds.map((paperId) => [names(paperId)]);
    return [readable(value) || words.notStated[language], " (", ...someOf(papers, ", ", language), ")"];
  });
  return [words.differs[differs](readable(metric), readable(dataSet))[language], ...someOf(each, "; ", language)];
}

export function findingBlocks(view: View): Block[] {
  const { comparison, language } = view;
  const { findings } = comparison;
  const relations = (["agreements", "contradictions"] as const).flatMap((kind) => [
    heading(words[kind][language]),
    findings[kind].length > 0
      ? list(findings[kind].map((relation) => relationSpans(relation, view)))
      : paragraph(words.noneFound[language]),
  ]);
  const warnings = findings.warnings.slice(0, MOST_WARNINGS).map((warning) => warningSpans(warning, view));
  return [
    ...(findings.sought === "no" ? [] : relations),
    ...(warnings.length > 0 ? [heading(words.warnings[language]), list(warnings)] : []),
  ];
}

export function dimensionBlocks({ comparison, names, language }: View, mostPapers: number, withQuotes: boolean) {
  return comparison.dimensions.flatMap(({ label }, index) => [
    heading(label),
    list(
      comparison.papers
        .slice(0, mostPapers)
        .map(({ paperId, cells }) => [bold(names(paperId)), ": ", ...cellSpans(cells[index], language, withQuotes)]),
    ),
  ]);
}

export function numberBlocks(sets: PaperMeasure[][], { names, language }: View): Block[] {
  const blocks = sets.flatMap((set) => [
    paragraph(bold(setTitle(set, language)), " ", italic(words.chartNote(set[0]?.split ?? "")[language])),
    list(
      largestFirst(set).map(({ paperId, system, written, citation }) => {
        const text = system ? `${written} (${system})` : written;
        return [
          bold(names(paperId)),
          ": ",
          ...claimSpans({ text, standing: "cited", citations: [citation] }, language),
        ];
      }),
    ),
  ]);
  return blocks.length > 0 ? [heading(words.numbers[language]), ...blocks] : [];
}

export function smallPrint({ comparison: { papers, findings }, names, language }: View): Block[] {
  const failed = papers.filter(({ setback }) => setback).map(({ paperId }) => names(paperId));
  const lines = [
    papers.some(({ writtenBy }) => writtenBy === "model") && words.checked,
    papers.every(({ openToModel }) => !openToModel) && words.extracts,
    failed.length > 0 &&
      words.setback(failed.slice(0, MOST_NAMED).join(", ") + (failed.length > MOST_NAMED ? "…" : "")),
    findings.sought === "partly" && words.partly,
  ];
  return lines.flatMap((line) => (line ? context(line[language]) : []));
}
