import * as fc from "fast-check";
import { expect, test } from "vitest";
import { requestFor } from "../../../adapters/discord/message-body.ts";
import { renderCard } from "../../../adapters/discord/render.ts";
import { bold, code, context, heading, italic, link, list, paragraph } from "../../../src/chat/cards.ts";
import { markdownOf, pingsOf, readMarkup } from "../../support/discord/markup.ts";
import { messageFaults } from "../../support/discord/spec.ts";
import { hostileCard, hostileText, wordsOf } from "../hostile-cards.ts";

const bodiesOf = (card) => renderCard(card, "en").map((part) => requestFor(part).body);
const readAll = (card) => bodiesOf(card).flatMap(markdownOf).map(readMarkup);
/** The arrow carries a link whose label could not, and the dots stand in an empty message. */
const squeezed = (text) => text.replace(/[\s→…]/g, "");
const written = (...blocks) => bodiesOf({ blocks })[0].content;

test("any card keeps to the limits, pings no one, and reads as it was written", async () => {
  await fc.assert(
    fc.property(hostileCard, (card) => {
      const bodies = bodiesOf(card);
      expect(bodies.flatMap((body) => messageFaults(body))).toEqual([]);
      expect(bodies.flatMap(pingsOf)).toEqual([]);
      expect(bodies.flatMap((body) => body.components.flatMap((row) => row.components))).toHaveLength(
        card.buttons.length,
      );
      const shown = bodies.flatMap(markdownOf).map((markdown) => readMarkup(markdown).text);
      expect(squeezed(shown.join(""))).toBe(squeezed(wordsOf(card)));
    }),
    { seed: 3, numRuns: 30 },
  );
});

test("plain text makes no markup of any kind", async () => {
  const own = fc.constantFrom(
    "# a",
    "-# a",
    "- a",
    "1. a",
    "1",
    ". a",
    ">>> a",
    "https",
    "://a.org/_b_",
    "<t:1:R>",
    "\n",
  );
  const pieces = fc.array(fc.oneof(own, own, hostileText), { maxLength: 6 });
  await fc.assert(
    fc.property(pieces, (spans) => {
      const card = { blocks: [paragraph(...spans)] };
      for (const { kinds } of readAll(card))
        expect(["text", "br", "newline"]).toEqual(expect.arrayContaining([...kinds]));
      for (const markdown of bodiesOf(card).flatMap(markdownOf)) expect(markdown).not.toMatch(/^\s*([-*#>]|\d+\.\s)/m);
    }),
    { seed: 3, numRuns: 200 },
  );
});

test("blocks and spans take Discord's own forms", () => {
  const cited = link("[p. 2]", "https://example.org/a(1)#page=2");
  expect(
    written(heading("Method"), list([[bold("a "), italic("b"), bold("c")], [code("/read")]]), context(cited)),
  ).toBe("### Method\n- **a** *b*\u200b**c**\n- `/read`\n-# [[p. 2]](<https://example.org/a%281%29#page=2>)");
  expect(written(paragraph(link("A* search", "https://example.org/")))).toBe("A\\* search [→](<https://example.org/>)");
});

test("long text goes in embeds and parts between paragraphs, with the buttons last", () => {
  const paragraphs = Array.from({ length: 10 }, (_, index) => `${index} ${"word ".repeat(180)}end.`);
  const bodies = bodiesOf({ blocks: paragraphs.map((text) => paragraph(text)), buttons: [{ id: "a", label: "Save" }] });
  expect(bodies.map(({ content, components }) => [content, components.length])).toEqual([
    ["", 0],
    ["", 1],
  ]);
  expect(bodies.flatMap(markdownOf).flatMap((text) => text.split("\n\n"))).toEqual(paragraphs);
});

test("a wide table comes as a file, and a file past Discord's limit is explained", () => {
  const [table] = renderCard({ blocks: [{ kind: "table", header: ["a".repeat(50)], rows: [["b"]] }] }, "en");
  expect(table.uploads).toMatchObject([{ name: "table.csv" }]);
  const data = new Uint8Array(11 * 2 ** 20);
  expect(written({ kind: "file", name: "all.zip", mediaType: "application/zip", data })).toMatch(/all\.zip.*10 MB/);
});
