import { verbatimField } from "../../citations/reference-bibtex.ts";
import type { Name } from "../../citations/reference-items.ts";
import { escapeLatex } from "../../publishing/latex-text.ts";
import { type BibtexEntry, scanBibtex } from "./bibtex-syntax.ts";
import type { Draft } from "./entry.ts";
import { joinNotes, namesIn, oneLine, splitKeywords, splitNotes, type TextFormat, typeOf } from "./format.ts";
import { latexText } from "./latex.ts";
import { fullName } from "./names.ts";
import { packResidue, unpackResidue } from "./residue.ts";
import { nameOfType, typeCalled } from "./types.ts";

/** Splits at the separators that stand outside braces. */
function splitOutside(latex: string, separator: string): string[] {
  const parts: string[] = [];
  let [depth, from] = [0, 0];
  for (const { 0: mark, index } of latex.matchAll(new RegExp(String.raw`\\.|[{}]|(?:${separator})`, "gi"))) {
    if (mark === "{" || mark === "}") depth += mark === "{" ? 1 : -1;
    else if (depth === 0 && !mark.startsWith("\\")) {
      parts.push(latex.slice(from, index));
      from = index + mark.length;
    }
  }
  return [...parts, latex.slice(from)];
}

function readName(latex: string): string {
  const parts = splitOutside(latex, ",").map((part) => oneLine(latexText(part)));
  // biblatex also allows "family=Gogh, given=Vincent, prefix=van".
  const named = new Map(parts.map((part) => [part.split("=")[0]?.trim(), part.split("=")[1]?.trim()]));
  if (named.get("family"))
    return fullName(`${named.get("prefix") ?? ""} ${named.get("family")}`.trim(), named.get("given") ?? "");
  if (parts.length > 3) return parts.join(", ");
  return fullName(
    parts.slice(0, Math.max(1, parts.length - 1)).join(" "),
    parts.length > 1 ? (parts.at(-1) ?? "") : "",
  );
}

const readNames = (latex = ""): string[] =>
  splitOutside(latex, String.raw`\s+and\s+`)
    .map(readName)
    .filter((name) => name !== "others");

/** What a chapter takes from the book that its `crossref` names. */
const INHERITED = ["booktitle", "year", "date", "publisher", "editor", "volume"];

function draftOf({ kind, fields }: BibtexEntry, parent: BibtexEntry | undefined): Draft {
  const raw = (...names: string[]): string | undefined =>
    names.map((name) => fields.get(name) || (INHERITED.includes(name) && parent?.fields.get(name))).find(Boolean) ||
    undefined;
  const text = (...names: string[]): string => latexText(raw(...names) ?? "");
  const verbatim = (name: string): string | undefined => raw(name)?.replace(/\\url|\\(?=[_%&#~])|[{}]/g, "");
  const isArxiv = /^arxiv$/i.test(raw("archiveprefix", "eprinttype") ?? "arxiv");
  return {
    type: typeCalled("bibtex", kind),
    title: [text("title"), text("subtitle")].filter(Boolean).join(": "),
    authors: readNames(raw("author")),
    editors: readNames(raw("editor")),
    abstract: text("abstract"),
    year: raw("year", "date"),
    venue: text("journal", "journaltitle", "booktitle", "eventtitle") || latexText(parent?.fields.get("title") ?? ""),
    volume: text("volume"),
    issue: text("number", "issue"),
    pages: text("pages", "eid", "articleno"),
    publisher: text("publisher", "school", "institution", "organization"),
    doi: verbatim("doi"),
    arxivId: (isArxiv && verbatim("eprint")) || verbatim("arxivid"),
    url: verbatim("url") ?? verbatim("howpublished"),
    links: [verbatim("howpublished"), /^abs\//.test(raw("volume") ?? "") ? raw("volume") : undefined],
    tags: ["keywords", "keyword", "author_keywords", "mendeley-tags", "groups"].flatMap((name) =>
      splitKeywords(text(name)),
    ),
    notes: ["annote", "annotation", "comment", "note"].flatMap((name) => splitNotes(text(name))),
    residue: unpackResidue(raw("carrel")),
  };
}

const latex = (text: string | undefined): string => escapeLatex(oneLine(text));

function writeName(name: Name): string {
  const part = (text: string): string => (/,|\band\b|=/i.test(text) ? `{${latex(text)}}` : latex(text));
  return "literal" in name ? `{${latex(name.literal)}}` : `${part(name.family)}, ${part(name.given)}`;
}

/** Written in UTF-8, which reference managers and Biber read. `cite` writes for the older BibTeX. */
export const bibtex: TextFormat = {
  *read(text) {
    const found = [...scanBibtex(text)];
    const byKey = new Map(
      found.flatMap((one) => ("record" in one ? [[one.record.key.toLowerCase(), one.record]] : [])),
    );
    for (const one of found) {
      if ("fault" in one) yield one;
      else {
        const parentKey = one.record.fields.get("crossref")?.toLowerCase();
        yield { at: one.at, record: draftOf(one.record, parentKey ? byKey.get(parentKey) : undefined) };
      }
    }
  },

  write(entry, key, residue) {
    const type = typeOf(entry);
    const publisher = type === "thesis" ? "school" : type === "report" ? "institution" : "publisher";
    const fields = {
      author: namesIn(entry.authors).map(writeName).join(" and "),
      editor: namesIn(entry.editors).map(writeName).join(" and "),
      // The second braces keep its capitals.
      title: `{${latex(entry.title)}}`,
      [type === "paper-conference" || type === "chapter" ? "booktitle" : "journal"]: latex(entry.venue),
      year: entry.year,
      volume: latex(entry.volume),
      number: latex(entry.issue),
      pages: entry.pages?.split("-").map(latex).join("--"),
      [publisher]: latex(entry.publisher),
      doi: verbatimField(entry.doi),
      eprint: entry.arxivId,
      archiveprefix: entry.arxivId && "arXiv",
      url: verbatimField(entry.url),
      abstract: latex(entry.abstract),
      keywords: entry.tags.map(latex).join(", "),
      // BibTeX takes an @ at the start of a line for the next entry.
      annote: escapeLatex(
        joinNotes(entry)
          .toWellFormed()
          .replace(/[^\P{Cc}\n]/gu, " "),
      ).replaceAll("@", "{@}"),
      carrel: residue && packResidue(residue),
    };
    const lines = Object.entries(fields).flatMap(([name, value]) => (value ? `  ${name} = {${value}},` : []));
    return [`@${nameOfType("bibtex", type) ?? "misc"}{${key},`, ...lines, "}\n"].join("\n");
  },

  join: (records) => records.join("\n"),
};
