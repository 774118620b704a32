import * as fc from "fast-check";
import { expect, test } from "vitest";
import { drawTimeline, yearsPerCircle } from "../../../src/charts/timeline.ts";
import { takeOptions } from "../../../src/commands/screen-options.ts";
import { CarrelError } from "../../../src/errors.ts";
import { abstractDocument } from "../../../src/library/files.ts";
import { dateArticle } from "../../../src/workflows/screen/dating.ts";
import { readDirections } from "../../../src/workflows/screen/directions.ts";
import { verdictOf } from "../../../src/workflows/screen/verdicts.ts";

const read = (text) => takeOptions(text, "help");

test.each([
  ['vols --criteria "reading, since 1990" --auto', { criteria: "reading, since 1990", auto: true }, "vols"],
  ['--criteria "reading" "my vols"', { criteria: "reading" }, '"my vols"'],
  ['--criteria ""whole word" or "phonics"" vols', { criteria: '"whole word" or "phonics"' }, "vols"],
  ['--criteria "not --auto or --x" --once', { criteria: "not --auto or --x", once: true }, ""],
  [
    "—criteria trials –mostly large– of sleep —dry-run",
    { criteria: "trials –mostly large– of sleep", "dry-run": true },
    "",
  ],
  ["--criteria “关于“朗读”的研究” --model=big resume", { criteria: "关于“朗读”的研究", model: "big" }, "resume"],
  ['--criteria "5" disks', { criteria: "5" }, "disks"],
])("options in %s", (text, options, words) => {
  expect(read(text)).toEqual({ options, words });
});

test("a mistyped option or a missing value is named, and nothing else is ever thrown", () => {
  expect(() => read("--criteria x --atuo")).toThrow("no option --atuo");
  expect(() => read("--model --auto")).toThrow("--model needs a value");
  const piece = fc.constantFrom("--criteria", "--tag", "--auto", "—", "=", '"', "“", "”", " ", "\n", "a", "读");
  const property = fc.property(fc.array(piece, { maxLength: 14 }), (pieces) => {
    try {
      expect(Object.values(read(pieces.join("")).options)).not.toContain("");
    } catch (error) {
      expect(error).toBeInstanceOf(CarrelError);
    }
  });
  return fc.assert(property, { seed: 8, numRuns: 500 });
});

test("directions are read as people write them", () => {
  const names = (text) => readDirections(text).map(({ name }) => name);
  expect(names("Phonics, Fluency，词汇")).toEqual(["Phonics", "Fluency", "词汇"]);
  expect(names("1. Speed, accuracy\n2. 3D print; speed, accuracy; Other")).toEqual(["Speed, accuracy", "3D print"]);
  expect(readDirections("流利度：速度，准确性")).toEqual([{ name: "流利度", about: "速度，准确性" }]);
  expect(() => readDirections(" ; ")).toThrow("Give 1 to 20 directions");
});

test.each([
  [["Journal of Examples, Vol. 4, 1994"], "1999.pdf", { year: 1994, from: "page" }],
  [["Downloaded on 3 May 2021"], "vol_12_1997.pdf", { year: 1997, from: "file" }],
  [[], "2001.08361.pdf", { year: 1991, from: "references" }],
])("the year from %j and %s", (margins, name, dating) => {
  const document = {
    ...abstractDocument("Title", [], "Text"),
    furniture: margins.map((text) => ({ text, page: 1 })),
    references: [{ text: "A. Author. Words. 1991, pp. 2003–2010. doi:10.1/2015.1" }, { text: "B. Author (1985)." }],
  };
  expect(dateArticle(document, name, new Date("2026-01-01"))).toEqual(dating);
});

test("people override the model, and a tie among them is unsure", () => {
  const after = (...votes) =>
    verdictOf({ entry: { verdict: "include" }, votes: votes.map((verdict) => ({ verdict })) });
  expect([after(), after("exclude"), after("unsure")]).toEqual(["include", "exclude", "unsure"]);
  expect([after("include", "exclude"), after("unsure", "exclude")]).toEqual(["unsure", "exclude"]);
});

test("a timeline takes one year or two centuries", async () => {
  const lanes = (...years) => [
    { label: "方向", detail: "", years },
    { label: "Undated", detail: "", years: [] },
  ];
  expect([lanes(1990), lanes(1990, 2026), lanes(1820, 2026)].map(yearsPerCircle)).toEqual([1, 1, 10]);
  const png = await drawTimeline({ title: "Title", note: "", lanes: lanes(1990) });
  expect(Buffer.from(png).toString("latin1", 1, 4)).toBe("PNG");
});
