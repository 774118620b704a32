import { CarrelError } from "../../errors.ts";
import { LONGEST_CELL } from "../../publishing/xlsx.ts";
import { bibliographyWords } from "../../wording/bibliography.ts";
import type { Draft, Entry, Found } from "./entry.ts";
import { joinNotes, oneLine, splitKeywords, splitNotes } from "./format.ts";
import { textOfNote } from "./html-notes.ts";
import { readNames } from "./names.ts";
import { packResidue, type Residue, unpackResidue } from "./residue.ts";
import { typeCalled } from "./types.ts";

/** How Zotero, Scopus, Web of Science, PubMed, IEEE Xplore, CNKI and people head each column, the best first. */
const HEADINGS = {
  title:
    "title articletitle documenttitle papertitle itemtitle primarytitle ti 标题 题名 篇名 题目 论文标题 论文题目 文献标题 title题名",
  authors: "authorfullnames af authors author authornames creators au 作者 author作者",
  editors: "editors editor",
  abstract: "abstract abstractnote abstracts ab summary 摘要 summary摘要",
  year: "year publicationyear pubyear yearpublished py date publicationdate published 年 年份 发表年份 出版年 year年 发表时间 pubtime发表时间",
  venue:
    "venue journal publicationtitle sourcetitle journalbook journaltitle journalname containertitle booktitle publication so 期刊 刊名 出处 文献来源 来源 source文献来源",
  volume: "volume vol vl 卷 volume卷",
  issue: "issue is 期 period期",
  pages: "pages page pagerange 页码 pagecount页码",
  firstPage: "pagestart startpage firstpage bp",
  lastPage: "pageend endpage lastpage ep",
  articleNumber: "artno articlenumber ar",
  publisher: "publisher pu 出版社",
  doi: "doi di itemdoi doilink doiurl",
  arxivId: "arxiv arxivid eprint",
  url: "url link 链接 网址 url网址",
  type: "itemtype documenttype type",
  tags: "tags manualtags automatictags keywords keyword authorkeywords de 标签 关键词 keyword关键词",
  notes: "notes note 笔记 备注",
  starred: "starred 星标",
  status: "status 状态",
  residue: "carrel",
};

type Column = keyof typeof HEADINGS;
const COLUMNS = new Map(
  Object.entries(HEADINGS).flatMap(([column, spellings]) =>
    spellings.split(" ").map((spelling, rank) => [spelling, { column: column as Column, rank }] as const),
  ),
);
/** A title and a few lines about the search may stand above the header. */
export const MOST_ROWS_ABOVE = 30;

const SUM = /^(?:(?:grand )?total|sum|合计|总计):?$/i;

const headingOf = (cell: string) =>
  COLUMNS.get(
    cell
      .slice(0, 60)
      .normalize("NFKC")
      .toLowerCase()
      .replace(/[^\p{L}]/gu, ""),
  );

/** The row with the most known headings, one of which can name a paper. */
export function findHeader(rows: string[][]): { row: number; known: number } | undefined {
  const candidates = rows.slice(0, MOST_ROWS_ABOVE).flatMap((cells, row) => {
    const columns = cells.flatMap((cell) => headingOf(cell)?.column ?? []);
    return columns.some((column) => ["title", "doi", "arxivId"].includes(column)) ? { row, known: columns.length } : [];
  });
  return candidates.toSorted((a, b) => b.known - a.known)[0];
}

function draftOf(cellsOf: (column: Column) => string[]): Draft {
  const first = (column: Column): string | undefined => cellsOf(column)[0];
  const range = [first("firstPage"), first("lastPage")].filter(Boolean).join("-");
  // A spreadsheet that took the column for numbers writes 12 as 12.0.
  const whole = (column: Column): string | undefined => first(column)?.replace(/^(\d+)[.,]0+$/, "$1");
  return {
    type: typeCalled("table", first("type")?.toLowerCase().replace(/\s/g, "")),
    title: first("title"),
    authors: readNames(first("authors") ?? ""),
    editors: readNames(first("editors") ?? ""),
    abstract: first("abstract"),
    year: first("year"),
    venue: first("venue"),
    volume: whole("volume"),
    issue: whole("issue"),
    pages: whole("pages") ?? (range || whole("articleNumber")),
    publisher: first("publisher"),
    doi: first("doi"),
    arxivId: first("arxivId"),
    url: first("url"),
    tags: cellsOf("tags").flatMap((cell) => splitKeywords(cell)),
    notes: cellsOf("notes").flatMap((cell) => splitNotes(textOfNote(cell.replace(/>; </g, "><")))),
    starred: /^(?:yes|y|true|1|x|★|是)$/i.test(first("starred") ?? ""),
    status: first("status"),
    residue: unpackResidue(cellsOf("residue").join("")),
  };
}

export function* readTable(rows: string[][]): Generator<Found> {
  const found = findHeader(rows);
  if (!found) {
    const seen = rows.find((cells) => cells.filter((cell) => cell.trim()).length > 1) ?? rows[0] ?? [];
    throw new CarrelError("no_header", bibliographyWords.noHeader(oneLine(seen.join(", ")).slice(0, 80)));
  }
  const header = rows[found.row] ?? [];
  const headed = header.flatMap((cell, at) =>
    [headingOf(cell)].flatMap((heading) => (heading ? { ...heading, at } : [])),
  );
  const places = Map.groupBy(
    headed.sort((a, b) => a.rank - b.rank),
    ({ column }) => column,
  );
  for (const [index, given] of rows.entries()) {
    const cells = given.map((cell) => cell.trim());
    // Joined exports repeat their header.
    if (index <= found.row || cells.every((cell, at) => cell === "" || cell === header[at]?.trim())) continue;
    const at = bibliographyWords.row(index + 1);
    const cellsOf = (column: Column): string[] => places.get(column)?.flatMap(({ at }) => cells[at] || []) ?? [];
    if (SUM.test(cells.find(Boolean) ?? "") && cellsOf("authors").length === 0) continue;
    if (cells.slice(header.length).some(Boolean))
      yield { at, fault: bibliographyWords.tooManyCells(cells.length, header.length) };
    else yield { at, record: draftOf(cellsOf) };
  }
}

export type Row = (string | number)[];

const WRITTEN: Record<string, (entry: Entry) => string | number | undefined> = {
  Title: ({ title }) => title,
  Authors: ({ authors }) => authors.join("; "),
  Year: ({ year }) => year,
  Venue: ({ venue }) => venue,
  Volume: ({ volume }) => volume,
  Issue: ({ issue }) => issue,
  Pages: ({ pages }) => pages,
  DOI: ({ doi }) => doi,
  arXiv: ({ arxivId }) => arxivId,
  URL: ({ url }) => url,
  Tags: ({ tags }) => tags.join("; "),
  Starred: ({ starred }) => starred && "yes",
  Status: ({ status }) => status,
  Notes: joinNotes,
  Abstract: ({ abstract }) => abstract,
  Type: ({ type }) => type,
  Publisher: ({ publisher }) => publisher,
  Editors: ({ editors }) => editors?.join("; "),
};

export const HEADER = Object.keys(WRITTEN);

/** Line ends are made alike and cells cut here, so that a row reads back from any file as it stands. */
export const rowOf = (entry: Entry): Row =>
  Object.values(WRITTEN).map((cellOf) => {
    const value = cellOf(entry) ?? "";
    if (typeof value === "number") return value;
    return value
      .replace(/[^\P{Cc}\n]|\ufeff/gu, " ")
      .replace(/^['\s]+(?=[=+\-@＝＋－＠])|^\s+/, "")
      .slice(0, LONGEST_CELL)
      .toWellFormed();
  });

/** A residue that is too long for one cell goes on in the next. */
export function withResidueColumns(rows: Row[], residues: (Residue | undefined)[]): Row[] {
  const parts = new RegExp(`.{1,${LONGEST_CELL}}`, "g");
  const cells = residues.map((residue) => (residue && packResidue(residue).match(parts)) ?? []);
  const width = cells.reduce((most, { length }) => Math.max(most, length), 0);
  const columns = Array.from({ length: width }, (_, at) => at);
  return [
    [...HEADER, ...columns.map((at) => (at === 0 ? "Carrel" : `Carrel ${at + 1}`))],
    ...rows.map((row, index) => [...row, ...columns.map((at) => cells[index]?.[at] ?? "")]),
  ];
}
