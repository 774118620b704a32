import * as fc from "fast-check";
import { expect, test } from "vitest";
import { renderCard } from "../../../adapters/telegram/render.ts";
import { code, link, list, paragraph } from "../../../src/chat/cards.ts";
import { parseHtml } from "../../support/telegram/html.ts";
import { hostileCard, wordsOf } from "../hostile-cards.ts";

const shown = async (card, mayBeRich = true) =>
  (await renderCard(card, mayBeRich)).map(({ kind, html }) => parseHtml(html, kind === "rich"));
const inked = (text) => text.replace(/[\s•…]/g, "");

test("any card parses, fits, keeps its words and pings no one", async () => {
  const check = async (hostile, collapsed, mayBeRich) => {
    const card = { ...hostile, collapsed, blocks: hostile.blocks.filter(({ kind }) => kind !== "formula") };
    const messages = await shown(card, mayBeRich);
    expect(inked(messages.map(({ text }) => text).join(""))).toBe(inked(wordsOf(card)));
    expect(messages.flatMap(({ mentioned, detected }) => [...mentioned, ...detected])).toEqual([]);
    for (const address of messages.flatMap(({ links }) => links)) expect(address).toMatch(/^https:\/\/example\.org\//);
  };
  await fc.assert(fc.asyncProperty(hostileCard, fc.boolean(), fc.boolean(), check), { seed: 3, numRuns: 60 });
});

test("no @name or /command comes alive, even across spans", async () => {
  const text = fc.string({
    unit: fc.constantFrom("@", "/", "start", "someone", " ", "_", "中", "(", "\n"),
    maxLength: 5,
  });
  const span = fc.oneof(text, fc.record({ kind: fc.constantFrom("bold", "italic", "code"), text }));
  const check = async (spans) => {
    expect((await shown({ blocks: [paragraph(...spans)] }))[0].detected).toEqual([]);
  };
  await fc.assert(fc.asyncProperty(fc.array(span, { maxLength: 5 }), check), { seed: 3, numRuns: 1000 });
  expect(parseHtml("<b>@</b>someone /start").detected).toEqual(["@someone", "/start"]);
});

test("addresses and commands to copy stay whole, and a mention notifies", async () => {
  const text = "https://doi.org/10.1000/xyz a@example.org ";
  const mention = { kind: "mention", text: "A", accountId: "101" };
  const [{ html }] = await renderCard({ blocks: [paragraph(text, code("/read"), mention)] }, true);
  expect(html).toBe(`${text}<code>/read</code><a href="tg://user?id=101">A</a>`);
});

test("a list of many citations keeps every link", async () => {
  const items = Array.from({ length: 250 }, (_, page) => [link("p", `https://example.org/#${page}`)]);
  expect((await shown({ blocks: [list(items)] })).flatMap(({ links }) => links)).toHaveLength(250);
});

test("a button shares its row only if every label there can be read", async () => {
  const labels = ["Ask", "Compare with the others", "Yes", "No", "Later", "保存到我的文库", "翻译", "重做"];
  const [{ keyboard }] = await renderCard({ blocks: [], buttons: labels.map((label) => ({ id: "a", label })) }, true);
  expect(keyboard.map((row) => row.length)).toEqual([1, 1, 3, 2, 1]);
});
