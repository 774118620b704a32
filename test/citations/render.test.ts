import * as fc from "fast-check";
import { expect, test } from "vitest";
import { plainText } from "../../src/chat/cards.ts";
import { claimSpans } from "../../src/citations/render.ts";

const PLACE = { paperId: "p", fileId: "f", page: 3, pageLabel: "3", role: "paper", ocr: false };
const cited = (text, fields) => ({ text, standing: "cited", citations: [{ ...PLACE, ...fields }] });

test.each([
  [cited("It is small.", { quote: "a rate of 10^{-4} for x_{i}" }), "It is small. “a rate of 10⁻⁴ for x_{i}” (p. 3)"],
  [
    cited("It wins.", { quote: "31.4", cell: { row: "Sparse", column: "BLEU" }, pageLabel: "127" }),
    "It wins. table: Sparse, BLEU: “31.4” (p. 3, printed 127)",
  ],
  [cited("Long.", { quote: `${"word ".repeat(51)}1234567890 more` }), `Long. “${"word ".repeat(51).trim()}…” (p. 3)`],
  [{ text: "It may scale.", standing: "unverified", citations: [] }, "It may scale. (unverified)"],
])("claim %# is shown with its evidence or its label", (claim, shown) => {
  expect(plainText(claimSpans(claim, "en"))).toBe(shown);
});

test("no text makes a line break or a link: the only link is the page's", async () => {
  const text = fc
    .array(fc.constantFrom("\n", "<https://a.example|b>", "@here", " ", "_{", "}", "中"))
    .map((parts) => parts.join(""));
  const url = "https://example.org/paper.pdf#page=3";
  await fc.assert(
    fc.property(text, text, text, (claim, quote, title) => {
      const spans = claimSpans(cited(claim, { quote, url }), "en", { p: title });
      expect(plainText(spans)).not.toContain("\n");
      expect(spans.filter(({ kind }) => kind && kind !== "italic")).toEqual([{ kind: "link", text: "p. 3", url }]);
    }),
    { seed: 2 },
  );
});
