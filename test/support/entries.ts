import * as fc from "fast-check";
import { foldTag } from "../../src/library/marks.ts";

const AWKWARD = [
  ...["{", "}", "\\", "$x^2$", "%", "&amp;", "<i>", "</p>", '"', "'", "=1+1", "-", "--", "~", ",", ";", " and ", "@"],
  ...[
    "\n",
    "\r\n",
    "\t",
    "\nER  - \n",
    "\n@article{x,",
    "\n\n* * *\n\n",
    "_x0041_",
    "```",
    "\u0000",
    "\ufeff",
    "\u2028",
  ],
  ...["Müller", "深度学习", "α", "ﬁ", "😀", "e\u0301", "arXiv: 1706.03762", "n/a", "Total", "Title", " "],
];
const piece = fc.oneof(fc.constantFrom(...AWKWARD), fc.lorem({ maxCount: 3 }), fc.string({ unit: "grapheme" }));

export const awkwardText = fc
  .array(piece, { minLength: 1, maxLength: 5 })
  .map((pieces) => pieces.join(""))
  .filter((text) => text.trim() !== "");

const tag = awkwardText.map(foldTag).filter((one) => one !== "" && one.length <= 50 && foldTag(one) === one);
const note = fc.record(
  {
    text: awkwardText.map((text) => text.trim()),
    writtenAt: fc.integer({ min: 0, max: 2e9 }).map((seconds) => new Date(seconds * 1000).toISOString()),
    model: fc.constant("a-model"),
  },
  { requiredKeys: ["text", "writtenAt"], noNullPrototype: true },
);

/** Any record that a library can hold, with text that each format finds hard. */
export const anyEntry = fc.record(
  {
    type: fc.constantFrom("article-journal", "paper-conference", "book", "thesis", "dataset"),
    title: awkwardText,
    authors: fc.array(awkwardText, { maxLength: 3 }),
    editors: fc.array(awkwardText, { minLength: 1, maxLength: 2 }),
    abstract: awkwardText,
    year: fc.integer({ min: 800, max: 2100 }),
    venue: awkwardText,
    volume: awkwardText,
    issue: awkwardText,
    pages: fc.oneof(awkwardText, fc.constant("12-34")),
    publisher: awkwardText,
    doi: fc.constantFrom("10.1234/a_b", "10.1002/(sici)1097(199601)1:1<1::aid-x>3.0.co;2-#"),
    arxivId: fc.constantFrom("2401.00010", "hep-th/9901001"),
    url: fc.constantFrom("https://example.org/a_b?c=%20&d={e}", "https://doi.org/10.1234/other"),
    tags: fc.uniqueArray(tag, { maxLength: 3 }).map((tags) => tags.sort()),
    starred: fc.constant(true),
    status: fc.constantFrom("to-read", "reading", "done"),
    notes: fc.uniqueArray(note, { maxLength: 2, selector: ({ writtenAt }) => writtenAt }),
  },
  { requiredKeys: ["title", "authors", "tags", "notes"], noNullPrototype: true },
);
