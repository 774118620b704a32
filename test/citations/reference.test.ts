import { expect, test } from "vitest";
import { formatReference } from "../../src/citations/reference.ts";

test("a title stays text in BibTeX, and a name keeps its particle", async () => {
  const entry = await formatReference({ title: "Cats & 50% of <b>dogs", authors: ["Second van Author"] }, "bibtex");
  expect(entry).toContain("title = {Cats \\& 50\\% of dogs},");
  expect(entry).toContain("author = {van Author, Second},");
});
