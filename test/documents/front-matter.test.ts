import { afterAll, expect, test } from "vitest";
import { createParser } from "../../src/documents/parser.ts";
import { loadSettings } from "../../src/settings/settings.ts";
import { LEFT, RIGHT, SAMPLE, typesetter } from "../support/pdf-fixtures.ts";

const parser = createParser(loadSettings({}));
afterAll(() => parser.close());

async function parsePaper(authorLines) {
  const pen = await typesetter();
  pen.newPage(1);
  pen.centre(SAMPLE.title, 18, "bold");
  for (const [at, line] of authorLines.entries()) pen.put(line, LEFT, 110 + 14 * at, { size: 12 });
  pen.put("ARTICLE INFO", LEFT, 170);
  for (const [at, line] of ["Keywords:", "routing", "experts", "translation", "latency"].entries())
    pen.put(line, LEFT, 188 + 10 * at, { size: 8 });
  pen.put("ABSTRACT", 220, 170);
  pen.moveTo(220, 188);
  pen.paragraph([...SAMPLE.abstract, ...SAMPLE.conclusion].join(" "), { size: 8, width: 338 });
  pen.moveTo(LEFT, 260);
  pen.section("1 Introduction", SAMPLE.introduction);
  pen.moveTo(RIGHT, 260);
  pen.section("2 Method", SAMPLE.method);
  return parser.parse(await pen.save(), { name: "paper.pdf" });
}

test("an abstract beside a panel of keywords is read whole, and a name may break across lines", async () => {
  const { abstract, authors, sections } = await parsePaper([
    "First Author, Second Author, Third Author, Fourth Author, Fifth Author, Sixth Author, Seventh",
    "Author",
  ]);
  expect(abstract).toBe([...SAMPLE.abstract, ...SAMPLE.conclusion].join(" "));
  expect(sections.map((section) => section.heading)).toEqual(["ABSTRACT", "1 Introduction", "2 Method"]);
  expect(authors.slice(-2)).toEqual(["Sixth Author", "Seventh Author"]);
});

test("an address on an author's line is not read as more authors", async () => {
  const { authors } = await parsePaper([
    "First Author, Example University, Example Town, Example Land",
    "Second Author, Example Institute, Other Town, Other Land",
  ]);
  expect(authors).toEqual(SAMPLE.authors);
});
