import { type Block, context, plainText } from "../../chat/cards.ts";
import type { Claim } from "../../citations/citation.ts";
import { citationsOf, placeSpans, quoted, readable } from "../../citations/render.ts";
import { writeCsv } from "../../publishing/csv.ts";
import type { ManuscriptTable, PublishedFile } from "../../publishing/draft.ts";
import { markdownBlocks, markdownSpans, markdownTable } from "../../publishing/markdown.ts";
import { gapWords, comparisonWords as words } from "../../wording/compare.ts";
import type { Language } from "../../wording/phrase.ts";
import { citationJson } from "../review/post-note.ts";
import {
  cellSpans,
  dimensionBlocks,
  findingBlocks,
  numberBlocks,
  smallPrint,
  type View,
  warningSpans,
} from "./blocks.ts";
import { chartsOf } from "./charts.ts";
import type { Comparison } from "./comparison.ts";
import { shortNames } from "./names.ts";
import { comparableSets, type PaperMeasure } from "./numbers.ts";

export interface RenderedComparison {
  /** Findings, charts, then the cells by dimension. They have no title, and leave out the files. */
  blocks: Block[];
  /** The table as CSV and as Markdown. */
  files: PublishedFile[];
  /** The same for `--json`. */
  result: object;
}

/** The files have them all. */
const MOST_PAPERS_SHOWN = 20;

function csvOf({ comparison: { dimensions, papers }, language }: View): Uint8Array {
  const labels = dimensions.map(({ label }) => label);
  const rows = papers.map(({ title, cells }) => [
    title,
    ...cells.map((cell) => plainText(cellSpans(cell, language))),
    ...cells.map(({ claims }) =>
      citationsOf(claims)
        .map(
          (one) =>
            `${one.cell ? quoted(one, language) : `“${readable(one.quote)}”`} ${plainText(placeSpans(one, language))}`,
        )
        .join("\n"),
    ),
  ]);
  return writeCsv([
    [words.paper[language], ...labels, ...labels.map((label) => words.quotes(label)[language])],
    ...rows,
  ]);
}

function markdownOf(view: View, sets: PaperMeasure[][]): Uint8Array {
  const { comparison, language } = view;
  const { dimensions, papers } = comparison;
  const table = markdownTable(
    [words.paper[language], ...dimensions.map(({ label }) => label)],
    papers.map(({ title, cells }) => [[title], ...cells.map((cell) => cellSpans(cell, language))].map(markdownSpans)),
  );
  // Extracts are their own quotes, so the table has said it all.
  const hasQuotes = papers.some(({ writtenBy }) => writtenBy === "model");
  const rest = markdownBlocks([
    ...findingBlocks(view),
    ...numberBlocks(sets, view),
    ...(hasQuotes ? dimensionBlocks(view, papers.length, true) : []),
    ...smallPrint(view),
  ]);
  return new TextEncoder().encode(`# ${words.title(papers.length)[language]}\n\n${table}\n\n${rest}\n`);
}

function resultOf(view: View, sets: PaperMeasure[][]): object {
  const { dimensions, papers, findings } = view.comparison;
  const said = (text: string, claims: Claim[]) => ({ text, citations: citationsOf(claims).map(citationJson) });
  return {
    papers: papers.map(({ paperId, title, writtenBy }) => ({ id: paperId, title, writtenBy })),
    dimensions: dimensions.map(({ label }, index) => ({
      name: label,
      cells: papers.map(({ paperId, cells }) => {
        const { claims = [], gap } = cells[index] ?? {};
        const text = gap ? gapWords[gap][view.language] : claims.map((claim) => claim.text).join(" ");
        return { paperId, status: gap ?? claims[0]?.standing, ...said(text, claims) };
      }),
    })),
    agreements: findings.agreements.map(({ text, claims }) => said(text, claims)),
    contradictions: findings.contradictions.map(({ text, claims }) => said(text, claims)),
    warnings: findings.warnings.map((one) => ({ ...one, text: plainText(warningSpans(one, view)) })),
    comparable: sets.map((set) => set.map((one) => ({ ...one, citation: citationJson(one.citation) }))),
  };
}

export async function renderComparison(comparison: Comparison, language: Language): Promise<RenderedComparison> {
  const { papers } = comparison;
  const view = { comparison, language, names: shortNames(papers) };
  const sets = comparableSets(papers);
  const hidden = papers.length - MOST_PAPERS_SHOWN;
  return {
    blocks: [
      ...findingBlocks(view),
      ...(await chartsOf(sets, view.names, language)),
      ...dimensionBlocks(view, MOST_PAPERS_SHOWN, false),
      ...(hidden > 0 ? [context(words.inFiles(hidden)[language])] : []),
      ...smallPrint(view),
    ],
    files: [
      { name: "comparison.csv", mediaType: "text/csv", data: csvOf(view) },
      { name: "comparison.md", mediaType: "text/markdown", data: markdownOf(view, sets) },
    ],
    result: resultOf(view, sets),
  };
}

/** For a manuscript: a table for each dimension on which a paper says something. Two columns fit a page. */
export function comparisonTables({ dimensions, papers }: Comparison, language: Language): ManuscriptTable[] {
  const names = shortNames(papers);
  return dimensions.flatMap(({ label }, index) => {
    const rows = papers.map(({ paperId, cells }) => {
      const { claims = [], gap = "not_reported" } = cells[index] ?? {};
      return [[names(paperId)], claims.length > 0 ? claims : [gapWords[gap][language]]];
    });
    const isEmpty = papers.every(({ cells }) => !cells[index]?.claims.length);
    return isEmpty ? [] : [{ caption: label, header: [words.paper[language], label], rows }];
  });
}
