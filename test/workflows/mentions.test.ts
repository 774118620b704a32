import * as fc from "fast-check";
import { expect, test } from "vitest";
import { cacheKeyOf } from "../../src/workflows/ask/cache.ts";
import { partsNamed } from "../../src/workflows/ask/parts.ts";
import { readQuestion } from "../../src/workflows/ask/question.ts";
import { papersFitting, papersNamedIn } from "../../src/workflows/converse/match-papers.ts";
import { mentionsIn } from "../../src/workflows/converse/mentions.ts";

const NOW = new Date(2026, 5, 17, 12);
const held = (title, author, daysAgo, abstract = "") => ({
  title,
  paper: { _id: title.split(/[: ]/)[0], authors: [`First ${author}`], year: 2020, abstract },
  files: [],
  holdings: [{ readAt: new Date(NOW.getTime() - daysAgo * 86_400_000) }],
});
const LIBRARY = [
  held("Graph Networks for Soil Maps", "Gamma", 1),
  held("PocketBERT: a distilled version of BERT", "Alpha", 7),
  held("BERT: Reading Both Ways", "Beta", 90),
  held("Pruning Encoders", "Delta", 95, "We prune BERT without distillation."),
];
const idsOf = (papers) => papers.map(({ paper }) => paper._id);

test.each([
  ["what temperature did that BERT distillation paper train with?", ["PocketBERT"]],
  ["What data does the original BERT paper use?", ["BERT"]],
  ["what did the one from last week find?", ["PocketBERT"]],
  ["which optimizer did the paper I read yesterday use?", ["Graph"]],
  ["summarise last week's paper", ["PocketBERT"]],
  ["how big was the corpus in the last paper I read?", ["Graph"]],
  ["what loss does the paper on graph networks use?", ["Graph"]],
  ["what did the paper by Delta conclude?", ["Pruning"]],
  ["what is new in Gamma's paper?", ["Graph"]],
  ["what did Alpha et al. (2020) find?", ["PocketBERT"]],
  ["compare the PocketBERT and pruning papers", ["PocketBERT", "Pruning"]],
  ["上周读的那篇论文用了什么温度？", ["PocketBERT"]],
  ["那篇关于 PocketBERT 的论文用了什么温度？", ["PocketBERT"]],
  ["what is the paper about?", []],
  ["what's one limitation, and does that work on images?", []],
  ["how well does the method work, and what is the best one on ImageNet?", []],
  ["BLEU分数在论文中是多少", []],
  ["what batch size does this paper use?", []],
  ["这篇论文的学习率是多少？", []],
  ["what data was collected last week?", []],
])("%s", (question, meant) => {
  const found = mentionsIn(question, NOW).map((mention) => idsOf(papersFitting(LIBRARY, mention)));
  expect(found).toEqual(meant.map((id) => [id]));
});

test("nicknames and first authors", () => {
  const named = (question) => papersNamedIn(LIBRARY, question).flatMap(({ papers }) => idsOf(papers));
  expect(named("what batch size does pocketbert use?")).toEqual(["PocketBERT"]);
  expect(named("what did Delta find?")).toEqual(["Pruning"]);
  expect(named("is the Gamma function used by bert?")).toEqual([]);
});

test.each([
  ["Table 2, Eq. 5 and 图3", "table 2, equation 5, figure 3"],
  ["what do sections 4.1 and 4.2 say of Appendix B?", "section 4.1, section 4.2, section B"],
  ["第4.1节和参考文献12", "section 4.1, reference 12"],
  ["is reference 12 the same as [7]?", "reference 12, reference 7"],
  ["which section is a summary, and is x[3] a reference?", ""],
])("%s", (text, parts) => {
  expect(
    partsNamed(text)
      .map(({ kind, number }) => `${kind} ${number}`)
      .join(", "),
  ).toBe(parts);
});

test("questions on different figures never share a cache key, and any text can be read", async () => {
  const keyOf = (text) => cacheKeyOf(readQuestion(text, { own: [], colleagues: [] }), "here");
  expect(keyOf("What does Figure 3 show?")).toBe(keyOf("what does  figure 3 show"));
  expect(keyOf("Is it 10⁶?")).not.toBe(keyOf("Is it 106?"));
  const words = fc.constantFrom("the ", "paper ", "that ", "on ", "那篇", "Li et al. ", "(", "from ", "figure 3 ");
  const text = fc.array(fc.oneof(words, fc.string())).map((pieces) => pieces.join(""));
  const property = fc.property(text, fc.integer({ min: 1, max: 98 }), (lead, number) => {
    for (const { span } of mentionsIn(lead, NOW)) expect(lead).toContain(span);
    expect(keyOf(`${lead} figure ${number}`)).not.toBe(keyOf(`${lead} figure ${number + 1}`));
  });
  await fc.assert(property, { seed: 5 });
});

test("what a paper may say of itself does not take a conversation away from it", () => {
  for (const question of ["How were the biology papers sampled?", "what did the ablation study find?"])
    expect(mentionsIn(question, NOW).map(({ firm }) => firm)).toEqual([false]);
});
