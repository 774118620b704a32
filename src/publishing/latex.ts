import { type Entry, type Run, textOf } from "../citations/reference-list.ts";
import { columnShares } from "./columns.ts";
import { CHINESE, escapeLatex, substitutions } from "./latex-text.ts";
import type { Inline, Layout, Mark, Part } from "./layout.ts";

/** Only such an address is safe inside \url, which takes its characters as they are. */
const ADDRESS = /(https?:\/\/[\w./:?=+-]*[\w/])/;
/** TeX reads a line into a buffer of fixed size, and editors show short ones better. */
const LINE = /(.{100,}?) (?=\S)/g;

function face({ text, italic, bold, raised }: Run): string {
  let tex = text
    .split(ADDRESS)
    .map((piece, index) => (index % 2 === 1 ? `\\url{${piece}}` : escapeLatex(piece)))
    .join("");
  if (italic) tex = `\\emph{${tex}}`;
  if (bold) tex = `\\textbf{${tex}}`;
  return raised ? `\\textsuperscript{${tex}}` : tex;
}

/** Styles put brackets round a citation, and \cite adds them itself. */
function bracketsOf(mark: Run[]): { open: string; label: string; close: string } {
  const [, open = "", label = "", close = ""] = /^([[(（]?)(.*?)((?<=^[[(（].*)[\])）]|)$/su.exec(textOf(mark)) ?? [];
  return { open, label, close };
}

/** Some styles give no pages, and some give them without "p.". */
function cite({ runs, cites }: Mark): string {
  const printed = textOf(runs);
  const commands = cites.map(({ key, pages }) => {
    const [note] =
      new RegExp(String.raw`(?:\bpp?\.\s*|(?<=[\p{L}\d],? ))${RegExp.escape(pages)}(?=[\])）;]|$)`, "u").exec(
        printed,
      ) ?? [];
    const isPage = pages && note && (cites.length === 1 || note !== pages);
    return isPage ? `\\cite[${escapeLatex(note)}]{${key}}` : undefined;
  });
  const plain = (keys: string[]): string => `\\cite{${keys.join(",")}}`;
  if (!commands.some(Boolean)) return plain(cites.map(({ key }) => key));
  return cites.map(({ key }, index) => commands[index] ?? plain([key])).join(" ");
}

const line = (inlines: Inline[]): string => inlines.map((one) => ("cites" in one ? cite(one) : face(one))).join("");

function table(part: Extract<Part, { kind: "table" }>): string {
  const columns = columnShares(part).map(
    (share) => `>{\\raggedright\\arraybackslash\\hspace{0pt}}p{\\dimexpr ${share.toFixed(3)}\\linewidth-2\\tabcolsep}`,
  );
  const row = (cells: string[]): string => `${cells.join(" & ")} \\\\ \\hline`;
  const header = `\\hline ${row(part.header.map((text) => face({ text, bold: true })))}`;
  return [
    `{${part.header.length > 4 ? "\\footnotesize" : "\\small"}`,
    `\\begin{longtable}{${columns.join("\n")}}`,
    ...(part.caption ? [`\\caption{${escapeLatex(part.caption)}} \\\\`] : []),
    `${header} \\endfirsthead`,
    `${header} \\endhead`,
    ...part.rows.map((cells) => row(cells.map(line))),
    "\\end{longtable}}",
  ].join("\n");
}

function references(heading: string, entries: Entry[], name: string): string {
  const isNumbered = entries.some(({ label }) => label);
  const items = entries.map(({ key, runs, mark }) => {
    return `\\bibitem${isNumbered ? "" : `[{${escapeLatex(bracketsOf(mark).label)}}]`}{${key}} ${line(runs)}`;
  });
  return [
    "% To let BibTeX make this list, replace it with:",
    `% \\bibliographystyle{${isNumbered ? "ieeetr" : "apalike"}}\\bibliography{${name}}`,
    `\\renewcommand{\\refname}{${heading}}`,
    `\\begin{thebibliography}{${isNumbered ? entries.length : ""}}`,
    ...(isNumbered ? [] : ["\\setlength{\\itemindent}{-1.5em}\\setlength{\\leftskip}{1.5em}"]),
    ...items,
    "\\end{thebibliography}",
  ].join("\n");
}

/** Gives \cite and the list's labels the form that the CSL style has. */
function citationForm([first]: Entry[]): string[] {
  if (!first) return [];
  const { open, close } = bracketsOf(first.mark);
  const mark = `${escapeLatex(open)}#1\\if@tempswa, #2\\fi${escapeLatex(close)}`;
  return [
    "\\makeatletter",
    `\\renewcommand{\\@cite}[2]{${first.mark[0]?.raised ? `\\textsuperscript{${mark}}` : mark}}`,
    `\\renewcommand{\\@biblabel}[1]{${escapeLatex(first.label).replace(/\d+/, "#1")}}`,
    ...(first.label ? [] : ["\\def\\@cite@ofmt{}"]),
    "\\makeatother",
  ];
}

function partText(part: Part, name: string, isBackMatter: boolean): string {
  switch (part.kind) {
    case "heading":
      return `\\section${isBackMatter ? "*" : ""}{${escapeLatex(part.text)}}`;
    case "paragraph":
      return line(part.inlines).replace(LINE, "$1\n");
    case "list":
      return ["\\begin{itemize}", ...part.items.map((item) => `\\item ${line(item)}`), "\\end{itemize}"].join("\n");
    case "figure":
      return `\\noindent\\includegraphics[width=\\linewidth]{${part.name}}`;
    case "table":
      return table(part);
    case "references":
      return references(part.heading, part.entries, name);
  }
}

/** It needs only LaTeX's own packages, and ctex when it has Chinese. `name` is that of the .bib file. */
export function writeLatex({ title, language, parts }: Layout, name: string): string {
  const listAt = parts.findIndex(({ kind }) => kind === "references");
  const body = [
    ...citationForm(parts.flatMap((part) => (part.kind === "references" ? part.entries : []))),
    `\\title{${escapeLatex(title)}}`,
    "\\author{}",
    "\\date{}",
    "\n\\begin{document}",
    "\\maketitle\n",
    parts.map((part, index) => partText(part, name, listAt >= 0 && index > listAt)).join("\n\n"),
    "\n\\end{document}\n",
  ].join("\n");
  const hasChinese = CHINESE.test(body);
  return [
    `% !TEX program = ${hasChinese ? "xelatex" : "pdflatex"}`,
    "\\documentclass[11pt,a4paper]{article}",
    "\\usepackage{iftex,amssymb,array,longtable,url}",
    ...(parts.some(({ kind }) => kind === "figure") ? ["\\usepackage{graphicx}"] : []),
    "\\usepackage[margin=25mm]{geometry}",
    "\\ifPDFTeX\\usepackage[T1]{fontenc}\\IfFileExists{lmodern.sty}{\\usepackage{lmodern}}{}\\fi",
    ...(hasChinese ? [`\\usepackage[UTF8${language === "zh" ? "" : ",scheme=plain"}]{ctex}`] : []),
    "\\urlstyle{same}\\setlength{\\emergencystretch}{3em}\\renewcommand{\\arraystretch}{1.25}",
    ...substitutions(body),
    body,
  ].join("\n");
}
