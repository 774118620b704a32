import * as fc from "fast-check";
import { expect, test } from "vitest";
import { renderCard } from "../../../adapters/slack/render.ts";
import { bold, context, heading, link, list, paragraph } from "../../../src/chat/cards.ts";
import { readMessage } from "../../support/slack/blocks.ts";
import { hostileCard, wordsOf } from "../hostile-cards.ts";

const shown = (card) => renderCard(card).map(readMessage);
const squeezed = (text) => text.replace(/[\s•]/g, "");

test("no card pings anyone, breaks a limit, loses text or loses a button", async () => {
  const holds = (card) => {
    const parts = renderCard(card);
    const messages = parts.map(readMessage);
    expect(messages.flatMap((message) => [...message.pings, ...message.faults])).toEqual([]);
    expect(parts.every((part) => part.text.length > 0 && part.text.length <= 4000)).toBe(true);
    expect(messages.flatMap((message) => message.links).every((url) => url.startsWith("https://"))).toBe(true);
    const placeholder = card.buttons.length > 0 ? "" : "…";
    expect(squeezed(messages.map((message) => message.text).join(""))).toBe(squeezed(wordsOf(card)) || placeholder);
    const values = messages.flatMap((message) => message.buttons.map((button) => button.element.value));
    expect(values).toEqual(card.buttons.map((button) => button.id));
  };
  await fc.assert(fc.property(hostileCard, holds), { seed: 2, numRuns: 200 });
});

test("the checker does see pings and markup in careless output", () => {
  const careless = { type: "section", text: { type: "mrkdwn", text: "<!channel> @here a *b* c" } };
  expect(readMessage({ blocks: [careless] })).toMatchObject({
    pings: ["here", "channel"],
    text: "@channel @here a b c",
  });
});

test("only a mention span notifies, and only a person", () => {
  const mention = (accountId) => ({ kind: "mention", text: "someone", accountId });
  const [message] = shown({ blocks: [context(mention("U0002"), " ", mention("!channel"))] });
  expect(message).toMatchObject({ pings: ["U0002"], text: "@U0002 someone" });
});

test("small print is small unless mrkdwn would change it", () => {
  const kindOf = (...spans) => renderCard({ blocks: [context(...spans)] })[0].blocks[0].type;
  expect(kindOf("Pages 1–9 & ", link("p. 3", "https://example.org/a#page=3"))).toBe("context");
  expect(kindOf("d_k * d_v")).toBe("rich_text");
});

test("a note of eight sections and 24 cited claims is one message", () => {
  const item = ["A claim. ".repeat(28), link("p. 3", "https://arxiv.org/pdf/1706.03762v7#page=3")];
  const blocks = Array.from({ length: 8 }, () => [heading("Method"), list([item, item, item])]).flat();
  expect(shown({ blocks, buttons: [{ id: "a", label: "Ask" }] })).toHaveLength(1);
});

test("a longer one parts before a heading, with the buttons last", () => {
  const blocks = Array.from({ length: 6 }, (_, index) => [
    heading(`Part ${index}`),
    paragraph("x".repeat(2500)),
  ]).flat();
  const messages = shown({ blocks, buttons: [{ id: "a", label: "Ask" }] });
  expect(messages.map(({ text, buttons }) => [text.slice(0, 6), buttons.length])).toEqual([
    ["Part 0", 0],
    ["Part 4", 1],
  ]);
});

test("broken characters are mended", () => {
  expect(shown({ blocks: [paragraph(bold("a\ud835"), "\u0000b\r\nc")] })).toMatchObject([
    { text: "a\ufffdb\nc", faults: [] },
  ]);
});

test("a narrow table is text and a wide one a file, in the card's order", () => {
  const table = (cell) => ({ kind: "table", header: ["Model", "BLEU"], rows: [[cell, "28.4"]] });
  const parts = renderCard({ blocks: [table("big"), table("x".repeat(60))], buttons: [{ id: "a", label: "Ask" }] });
  expect(parts.map((part) => part.name ?? part.kind)).toEqual(["message", "table.csv", "message"]);
  expect(readMessage(parts[0]).text).toBe("Model  BLEU\n-----  ----\nbig    28.4");
});
