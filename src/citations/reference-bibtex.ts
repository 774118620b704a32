/** Citation.js's own BibTeX writer either drops Chinese text or escapes nothing, so entries are written here. */
import { portableLatex } from "../publishing/latex-text.ts";
import { type CitedPaper, citationKeys, describe, type Name } from "./reference-items.ts";

const TYPES = { "paper-conference": "inproceedings", "article-journal": "article", article: "misc", document: "misc" };

/** BibTeX's styles lower the case of whatever is not in braces. */
function protect(title: string): string {
  const words = title.split(" ").map((word, index) => {
    const hasCapital = /\p{Lu}/u.test(index === 0 ? word.slice(1) : word);
    return hasCapital ? `{${portableLatex(word)}}` : portableLatex(word);
  });
  return words.join(" ");
}

function nameText(name: Name): string {
  if ("literal" in name) return `{${portableLatex(name.literal)}}`;
  const part = (text: string): string => (text.includes(",") ? `{${portableLatex(text)}}` : portableLatex(text));
  return `${part(name.family)}, ${part(name.given)}`;
}

/** These fields are read as they stand, so only what would end them is changed. */
export const verbatimField = (text = ""): string => text.toWellFormed().replace(/[{}\\\s]/g, encodeURIComponent);

function entry(paper: CitedPaper, key: string): string {
  const { type, title, names, venue = "", url, volume = "", issue = "", pages = "" } = describe(paper);
  const fields = {
    author: names.map(nameText).join(" and "),
    title: protect(title),
    [type === "paper-conference" ? "booktitle" : "journal"]: portableLatex(venue),
    volume: portableLatex(volume),
    number: portableLatex(issue),
    pages: pages.split(/[-–]+/).map(portableLatex).join("--"),
    howpublished: type === "article" && portableLatex(`arXiv:${paper.arxivId}`),
    year: paper.year,
    eprint: verbatimField(paper.arxivId),
    archiveprefix: paper.arxivId && "arXiv",
    doi: verbatimField(paper.doi),
    url: verbatimField(url),
  };
  const lines = Object.entries(fields).flatMap(([name, value]) => (value ? `  ${name} = {${value}},` : []));
  return [`@${TYPES[type]}{${key},`, ...lines, "}"].join("\n");
}

/** The papers' entries, under the keys that `referenceList` gives them. */
export function bibtexEntries(papers: CitedPaper[]): string[] {
  const keys = citationKeys(papers);
  return papers.map((paper, index) => entry(paper, keys[index] ?? ""));
}
