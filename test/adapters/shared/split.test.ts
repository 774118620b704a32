import * as fc from "fast-check";
import { expect, test } from "vitest";
import { cleanSpans } from "../../../adapters/shared/spans.ts";
import { shorten, sizeOf, splitSpans } from "../../../adapters/shared/split.ts";
import { bold, link, plainText } from "../../../src/chat/cards.ts";
import { hostileSpans } from "../hostile-cards.ts";

const plain = (span) => (span.text ?? span).length;
/** As a platform would count that has escapes and tags. */
const marked = (span) => (span.text ?? span).replace(/[<>&]/g, "&...;").length + (span.kind ? 7 : 0);
const kinds = (spans) => spans.map((span) => (span.kind?.[0] ?? "-").repeat(plain(span))).join("");

test("pieces fit, and keep every character with its formatting", async () => {
  const holds = (given, limit) => {
    const spans = cleanSpans(given);
    const pieces = splitSpans(spans, limit, marked);
    expect(pieces.every((piece) => sizeOf(piece, marked) <= limit && plainText(piece).isWellFormed())).toBe(true);
    expect(plainText(pieces.flat())).toBe(plainText(spans));
    expect(kinds(pieces.flat())).toBe(kinds(spans));
  };
  await fc.assert(fc.property(hostileSpans, fc.integer({ min: 20, max: 2000 }), holds), { seed: 3, numRuns: 300 });
});

test.each([
  ["One two three.\n\nFour. Five six seven", ["One two three.\n\n", "Four. Five six seven"]],
  ["One two three. Four five six", ["One two three. ", "Four five six"]],
  [
    "一二三四五六七八九十一二三四。五六七八九十一二三四五",
    ["一二三四五六七八九十一二三四。", "五六七八九十一二三四五"],
  ],
  ["👩‍🔬".repeat(6), ["👩‍🔬".repeat(4), "👩‍🔬".repeat(2)]],
])("%j is cut at its best break", (text, pieces) => {
  expect(splitSpans([text], 24, plain).map(plainText)).toEqual(pieces);
});

test("a formatted span that can stay whole does", () => {
  expect(splitSpans(["It scores ", bold("28.4 BLEU in all")], 20, plain)).toEqual([
    ["It scores "],
    [bold("28.4 BLEU in all")],
  ]);
});

test("a link too long for a piece keeps its label", () => {
  const withAddress = (span) => plain(span) + (span.url?.length ?? 0);
  expect(splitSpans([link("p. 3", `https://example.org/${"a".repeat(50)}`)], 40, withAddress)).toEqual([["p. 3"]]);
});

test("a label is shortened between characters", () => {
  expect(shorten("𝛼𝛼𝛼", 4)).toBe("𝛼…");
  expect(shorten("Save", 4)).toBe("Save");
});
