import { checkClaim } from "../../src/citations/check.ts";
import { paperPassages } from "../../src/citations/paper-passages.ts";

/** A source with these paragraphs, a page each unless one says otherwise. */
export function paper(texts, { document = {}, ...source } = {}) {
  const paragraphs = texts.map((text, at) => ({
    page: at + 1,
    breaks: [],
    boxes: [],
    ...(text.text ? text : { text }),
  }));
  return {
    paperId: "paper",
    fileId: "file",
    title: "A paper",
    role: "paper",
    ...source,
    document: {
      pages: [1, 2, 3].map((number) => ({
        number,
        label: String(number + 100),
        source: number === 3 ? "ocr" : "text",
      })),
      sections: [{ heading: "4.1 Results", level: 1, page: 1, paragraphs }],
      captions: [],
      tables: [],
      footnotes: [],
      references: [],
      ...document,
    },
  };
}

export const keyed = (...sources) =>
  new Map(sources.flatMap(paperPassages).map((passage, at) => [`P${at + 1}`, passage]));

export const check = (source, quote, text = "A claim.", options = {}) =>
  checkClaim({ text, evidence: [{ key: "P1", quote }] }, keyed(source.document ? source : paper([source])), options);
