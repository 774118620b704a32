import type { Claim, Passage } from "../../citations/citation.ts";
import { cellSpan } from "../../citations/locate.ts";
import { sentencesOf } from "../../retrieval/sentences.ts";
import { termsOf } from "../../retrieval/terms.ts";
import { extractOf, sentencesIn } from "../grounding/extracts.ts";
import { type Part, speaksOf } from "./parts.ts";

const LONGEST_EXTRACT = 500;
const MOST_EXTRACTS = 3;

interface Stretch {
  passage: Passage;
  start: number;
  end: number;
}

const textOf = ({ passage, start, end }: Stretch): string => passage.text.slice(start, end);

/** As many of its first sentences as make a readable extract. */
function opening(passage: Passage): Stretch {
  const ends = sentencesOf(passage.text).map(({ end }) => end);
  const end = ends.findLast((at) => at <= LONGEST_EXTRACT) ?? ends[0] ?? passage.text.length;
  return { passage, start: 0, end };
}

function lines(passage: Passage): Stretch[] {
  return [...passage.text.matchAll(/.+/g)].map(({ index, 0: line }) => ({
    passage,
    start: index,
    end: index + line.length,
  }));
}

/** The equation's line, and the sentence that leads to it. */
function equationIn(passage: Passage, number: string): Stretch {
  const all = lines(passage);
  const at = all.findIndex((line) => textOf(line).replace(/\s/g, "").includes(`(${number})`));
  const [before, line] = [all[at - 1], all[at]];
  if (!line) return opening(passage);
  const lead = before && sentencesOf(textOf(before)).at(-1);
  return { ...line, start: before && lead ? before.start + lead.start : line.start };
}

function stretchesOf({ name, own, mentions }: Part, keyTerms: string[]): Stretch[] {
  const matched = (stretch: Stretch): number => new Set(termsOf(textOf(stretch))).intersection(new Set(keyTerms)).size;
  const bestFirst = (stretches: Stretch[]): Stretch[] => stretches.toSorted((a, b) => matched(b) - matched(a));
  if (name.kind === "section") return bestFirst(own.filter(({ kind }) => kind === "text").flatMap(sentencesIn));
  const spoken = mentions
    .flatMap((passage) => sentencesOf(passage.text).map((span) => ({ passage, ...span })))
    .filter((sentence) => speaksOf(textOf(sentence), name));
  const [first] = own.filter(({ kind }) => kind !== "table");
  const itself = first && (name.kind === "equation" ? equationIn(first, name.number) : opening(first));
  return [...(itself ? [itself] : []), ...bestFirst(spoken)];
}

/** The cells where a row and a column that the question names meet; a named row alone gives its first cells. */
function cellsAsked({ own }: Part, keyTerms: string[]): Claim[] {
  const matched = (text = ""): number => new Set(termsOf(text)).intersection(new Set(keyTerms)).size;
  const cells = own.flatMap((passage) => {
    const { headerRows = 0, rows = [] } = passage.cells ?? {};
    const headings = rows[Math.max(0, headerRows - 1)] ?? [];
    return rows.flatMap((row, rowIndex) =>
      row.flatMap((text, columnIndex) => {
        const cell = { row: row[0] ?? "", column: headings[columnIndex] ?? "" };
        if (rowIndex < Math.max(1, headerRows) || columnIndex === 0 || !text.trim() || matched(cell.row) === 0)
          return [];
        const span = cellSpan(rows, rowIndex, columnIndex);
        return [{ passage, span, cell, fit: matched(cell.row) + matched(cell.column) }];
      }),
    );
  });
  const best = Math.max(...cells.map(({ fit }) => fit));
  return cells
    .filter(({ fit }) => fit === best)
    .map(({ passage, span, cell }) => {
      const claim = extractOf({ passage, ...span });
      return { ...claim, citations: claim.citations.map((citation) => ({ ...citation, cell })) };
    });
}

/** Without a model: each part's caption, entry or best sentences, and what the text says of it. */
export function partExtracts(parts: Part[], keyTerms: string[]): Claim[] {
  const most = Math.max(1, Math.ceil(MOST_EXTRACTS / parts.length));
  const claims = parts.flatMap((part) =>
    [...cellsAsked(part, keyTerms), ...stretchesOf(part, keyTerms).map(extractOf)].slice(0, most),
  );
  return [...new Map(claims.map((claim) => [JSON.stringify(claim), claim])).values()];
}
