/** Kinds of work by their CSL names, with each format's names for them. The first is the one that is written. */
const TYPES: Record<string, Record<"bibtex" | "ris" | "table", string[]>> = {
  "article-journal": { bibtex: ["article"], ris: ["JOUR", "EJOUR", "JFULL"], table: ["journalarticle", "article"] },
  "paper-conference": {
    bibtex: ["inproceedings", "conference"],
    ris: ["CONF", "CPAPER"],
    table: ["conferencepaper", "proceedingspaper"],
  },
  book: { bibtex: ["book", "collection", "mvbook", "proceedings"], ris: ["BOOK", "EBOOK", "EDBOOK"], table: ["book"] },
  chapter: { bibtex: ["incollection", "inbook"], ris: ["CHAP", "ECHAP"], table: ["booksection", "bookchapter"] },
  thesis: { bibtex: ["phdthesis", "mastersthesis", "thesis"], ris: ["THES"], table: ["thesis"] },
  report: { bibtex: ["techreport", "report"], ris: ["RPRT"], table: ["report"] },
  webpage: { bibtex: ["online", "electronic", "www", "web_page"], ris: ["ELEC", "WEB"], table: ["webpage"] },
};

type Format = "bibtex" | "ris" | "table";

export function typeCalled(format: Format, name = ""): string | undefined {
  return Object.keys(TYPES).find((type) => type === name || TYPES[type]?.[format].includes(name));
}

export function nameOfType(format: Format, type: string): string | undefined {
  return Object.hasOwn(TYPES, type) ? TYPES[type]?.[format][0] : undefined;
}
