import { expect, test } from "vitest";
import { formatReference } from "../../src/citations/reference.ts";

test("a title stays text in BibTeX, and a name keeps its particle", async () => {
  const entry = await formatReference({ title: "Cats & 50% of <b>dogs", authors: ["Second van Author"] }, "bibtex");
  expect(entry).toContain("title = {Cats \\& 50\\% of dogs},");
  expect(entry).toContain("author = {van Author, Second},");
});

test("Chinese text is kept, and GB/T 7714 shortens Western and Chinese author lists each in its own way", async () => {
  const chinese = { title: "示例研究", authors: ["甲某", "乙某", "丙某", "丁某"], year: 2020, venue: "示例学报" };
  const western = {
    ...chinese,
    title: "On α Decay",
    authors: ["A", "B", "C", "D"].map((one) => `${one} Author`),
    venue: "J",
  };
  expect(await formatReference(chinese, "bibtex")).toContain("title = {示例研究},\n  journal = {示例学报},");
  expect(await formatReference(chinese, "GB/T 7714")).toBe("甲某, 乙某, 丙某, 等. 示例研究[J]. 示例学报, 2020.");
  expect(await formatReference(western, "gb-t-7714")).toBe(
    "AUTHOR A, AUTHOR B, AUTHOR C, et al. On α Decay[J]. J, 2020.",
  );
  expect(await formatReference(western, "mla")).toContain("On α Decay");
});

test.each(["<html></html>", "<style><bibliography>", ""])("%j is refused as a style", async (xml) => {
  await expect(formatReference({ title: "T", authors: [] }, { name: "own.csl", xml })).rejects.toThrow(
    "own.csl is not",
  );
});

const PRINTED = { title: "On Cats", authors: ["A Author"], year: 2003, volume: "573", issue: "2", pages: "94-100" };

test.each([
  ["apa", "Letters, 573(2), 94–100."],
  ["ieee", "Letters, vol. 573, no. 2, pp. 94–100, 2003."],
  ["gb-t-7714", "Letters, 2003, 573(2): 94-100."],
  ["bibtex", "volume = {573},\n  number = {2},\n  pages = {94--100},"],
])("%s gives the volume, the issue and the pages", async (style, place) => {
  expect(await formatReference({ ...PRINTED, venue: "Letters" }, style)).toContain(place);
});

test("numbers that arXiv's free text has are not repeated, and a preprint has none", async () => {
  const freeText = { ...PRINTED, venue: "Phys.Lett.B573:94-100,2003", arxivId: "hep-th/0301001" };
  expect((await formatReference(freeText, "apa")).match(/573|94/g)).toEqual(["573", "94"]);
  expect(await formatReference({ ...freeText, venue: "CoRR" }, "bibtex")).not.toMatch(/volume|pages/);
});
