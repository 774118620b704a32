/** A manuscript with its citations worked out: all that a writer of one format needs. */
import { plainText } from "../chat/cards.ts";
import type { Citation, Claim } from "../citations/citation.ts";
import type { CitedPaper } from "../citations/reference.ts";
import { type Cluster, type Entry, type Run, referenceList, textOf } from "../citations/reference-list.ts";
import type { Style } from "../citations/reference-styles.ts";
import { citationsOf, placeSpans, quoted, readable } from "../citations/render.ts";
import { publishWords } from "../wording/cite.ts";
import { citationWords } from "../wording/notes.ts";
import type { Language } from "../wording/phrase.ts";
import type { Manuscript, ManuscriptFigure, Prose } from "./draft.ts";

/** A place that cites: as the style prints it, and as keys for LaTeX. */
export interface Mark {
  runs: Run[];
  cites: { key: string; pages: string }[];
}

export type Inline = Run | Mark;

export type Part =
  | { kind: "heading"; text: string }
  | { kind: "paragraph"; inlines: Inline[] }
  | { kind: "list"; items: Inline[][] }
  | ({ kind: "figure" } & ManuscriptFigure)
  | { kind: "table"; caption: string; header: string[]; rows: Inline[][][] }
  | { kind: "references"; heading: string; entries: Entry[] };

export interface Layout {
  title: string;
  language: Language;
  parts: Part[];
  /** In the order that their keys were made in. */
  papers: CitedPaper[];
}

export const runsOf = (inlines: Inline[]): Run[] => inlines.flatMap((one) => ("runs" in one ? one.runs : one));

/** On one line, without the characters that XML and TeX refuse. */
export const printable = (text: string): string =>
  readable(text.toWellFormed())
    .replace(/[\p{Cc}\p{Noncharacter_Code_Point}]/gu, "")
    .replace(/ +/g, " ")
    .trim();

const ENDS_CHINESE = /[\p{sc=Han}。！？；：，）]$/u;

function claimsOf({ sections }: Manuscript): Claim[] {
  return sections
    .flatMap(({ paragraphs, tables = [] }) => [...paragraphs, ...tables.flatMap(({ rows }) => rows.flat())])
    .flatMap((prose) => prose.filter((piece) => typeof piece !== "string"));
}

/** Readers of a manuscript look for the printed number. */
function pagesOf(citations: Citation[]): string {
  const paged = citations.filter(({ role }) => role === "paper").sort((a, b) => a.page - b.page);
  return [...new Set(paged.map(({ page, pageLabel }) => printable(pageLabel ?? "") || String(page)))].join(", ");
}

function claimInlines({ text, standing }: Claim, mark: Mark | undefined, language: Language): Inline[] {
  if (standing === "opinion" || standing === "unverified" || !mark) {
    const label = citationWords[standing === "opinion" ? standing : "unverified"][language];
    return [{ text: `${printable(text)} ` }, { text: `(${label})`, italic: true }];
  }
  const [, body = "", stop = ""] = /^(.*?)([.。]?)$/su.exec(printable(text)) ?? [];
  const said = standing === "extract" ? `“${body}”` : body;
  const gap = mark.runs[0]?.raised || ENDS_CHINESE.test(said) ? "" : " ";
  return [{ text: said + gap }, mark, { text: stop }];
}

function quoteParts(claims: Claim[], paperIds: string[], titles: Inline[][], language: Language): Part[] {
  const byPaper = Map.groupBy(citationsOf(claims), ({ paperId }) => paperId);
  const parts = paperIds.flatMap((paperId, index): Part[] => {
    const items = (byPaper.get(paperId) ?? [])
      .sort((a, b) => a.page - b.page)
      .map((one) => {
        const quote = one.cell ? quoted(one, language) : `“${one.quote}”`;
        return [{ text: printable(`${quote} ${plainText(placeSpans(one, language))}`) }];
      });
    const title: Part = { kind: "paragraph", inlines: titles[index] ?? [] };
    return items.length > 0 ? [title, { kind: "list", items }] : [];
  });
  if (parts.length === 0) return [];
  return [
    { kind: "heading", text: publishWords.quotes[language] },
    { kind: "paragraph", inlines: [{ text: publishWords.aboutQuotes[language] }] },
    ...parts,
  ];
}

export async function layOut(manuscript: Manuscript, style: Style, withQuotes: boolean): Promise<Layout> {
  const { language, sections } = manuscript;
  const claims = claimsOf(manuscript).filter(({ citations }) => citations.length > 0);
  const records = new Map(manuscript.papers.map((paper) => [paper._id, paper]));
  const cited = claims.flatMap(({ citations }) => citations.map(({ paperId }) => paperId));
  const paperIds = [...new Set([...cited, ...(manuscript.listAll ? records.keys() : [])])];
  const papers = paperIds.map((paperId) => {
    const record = records.get(paperId);
    if (!record) throw new RangeError(`The manuscript cites ${paperId}, and has no record of it`);
    return record;
  });
  const clusters = claims.map(
    ({ citations }): Cluster =>
      [...Map.groupBy(citations, ({ paperId }) => paperIds.indexOf(paperId))].map(([paper, own]) => {
        return { paper, pages: pagesOf(own) };
      }),
  );
  const { keys, entries, marks } = await referenceList(papers, style, clusters);
  const markOf = new Map(
    claims.map((claim, index): [Claim, Mark] => {
      const cites = (clusters[index] ?? []).map(({ paper, pages }) => ({ key: keys[paper] ?? "", pages }));
      return [claim, { runs: marks[index] ?? [], cites }];
    }),
  );
  const inlinesOf = (prose: Prose): Inline[] => {
    const pieces = prose
      .map((one) =>
        typeof one === "string" ? [{ text: printable(one) }] : claimInlines(one, markOf.get(one), language),
      )
      .filter((piece) => textOf(runsOf(piece)));
    return pieces.flatMap((piece, index) => {
      const isLast = index === pieces.length - 1;
      return isLast || ENDS_CHINESE.test(textOf(runsOf(piece))) ? piece : [...piece, { text: " " }];
    });
  };
  const body = sections.flatMap(({ heading, paragraphs, figures = [], tables = [] }): Part[] => [
    ...(printable(heading) ? [{ kind: "heading" as const, text: printable(heading) }] : []),
    ...paragraphs
      .map((prose) => ({ kind: "paragraph" as const, inlines: inlinesOf(prose) }))
      .filter(({ inlines }) => inlines.length > 0),
    ...figures.map((figure) => ({ ...figure, kind: "figure" as const, caption: printable(figure.caption) })),
    ...tables
      .filter(({ header }) => header.length > 0)
      .map(({ caption, header, rows }) => ({
        kind: "table" as const,
        caption: printable(caption),
        header: header.map(printable),
        rows: rows.map((row) => header.map((_, column) => inlinesOf(row[column] ?? []))),
      })),
  ]);
  const titles = papers.map(({ title }, index): Inline[] => {
    const key = keys[index] ?? "";
    const runs = entries.find((entry) => entry.key === key)?.mark ?? [];
    return [{ text: printable(title), bold: true }, { text: " " }, { runs, cites: [{ key, pages: "" }] }];
  });
  const references: Part = { kind: "references", heading: publishWords.references[language], entries };
  const parts = [
    ...body,
    ...(entries.length > 0 ? [references] : []),
    ...(withQuotes ? quoteParts(claims, paperIds, titles, language) : []),
  ];
  return { title: printable(manuscript.title), language, parts, papers };
}
