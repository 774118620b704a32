import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { checkClaim, citeSpan, locateCitation, withoutMarks } from "../../src/citations/check.ts";
import { check, keyed, paper } from "./paper.ts";

test.each([
  ["The ﬁrst trans- former is efﬁcient here", "the first transformer is  EFFICIENT here"],
  ["a state-of-the-art encoder–decoder with 8-layer stacks", "a state of the art encoder-decoder with 8 layer stacks"],
  ["we call it “attention”—a model’s focus", 'we call it "attention" - a model\'s focus'],
  ["a learning rate of 10^{-4}", "a learning rate of 10⁻⁴"],
  ["a rate of 10^{−4} was used", "a rate of 10^-4 was used"],
  ["a rate of 10^{-4} was used", "a rate of 10^(-4) was used"],
  ["each x_{i} has d_{model} entries here", "each x_i has dmodel entries here"],
  ["as Schro\u0308dinger wrote in [1, 2]", "as Schrödinger wrote in [1,2]"],
  ["the model is trained on text", '"The model is trained on text."'],
  ["该模型在测试集上，准确率为 ９５％", "该模型在测试集上,准确率为95%"],
])("finds %s, and cites the paper's characters", (text, quote) => {
  expect(check(text, quote).claim?.citations[0].quote).toBe(text);
});

test.each([
  ["we use 10^{6} samples in all", "we use 106 samples in all"],
  ["we use 106 samples in all", "we use 10⁶ samples in all"],
  ["we use 10^{-6} as the rate", "we use 10^6 as the rate"],
  ["we use 1e-4 as the rate", "we use 1e4 as the rate"],
  ["the score was 28.4 on this set", "the score was 284 on this set"],
  ["the scores were 2 8 on this set", "the scores were 28 on this set"],
  ["it ended in 2019. 5 models were left", "it ended in 2019.5 models were left"],
  ["the change was −0.5 on this set", "the change was 0.5 on this set"],
  ["we define it as loss − reward here", "we define it as loss reward here"],
  ["we define it as x-y in here", "we define it as xy in here"],
  ["the gap had p < 0.05 in all", "the gap had p > 0.05 in all"],
  ["we require a ≠ b in all", "we require a = b in all"],
  ["the model is not able to count", "the model is notable to count"],
  ["the model does not improve the accuracy", "the model does improve the accuracy"],
  ["the model, unlike the others, is fast and small", "the model ... is fast and small"],
  ["该方法不能提高模型的准确率", "该方法能提高模型的准确率"],
])("does not find %s in the form %s", (text, quote) => {
  expect(check(text, quote).fault).toBe("quote_not_found");
});

test.each([
  ...["15%", "0.5%", "-5%", "− 5%", "3–5%", "<5%", ".5%", "2,5%"].map((it) => [
    `${it} of the runs diverged`,
    "5% of the runs diverged",
  ]),
  ["it is unable to solve these tasks", "able to solve these tasks"],
  ["a non-significant effect on the score", "significant effect on the score"],
  ["an in- significant effect on the score", "significant effect on the score"],
  ...["100", "10.5", "10,000", "10^{6}", "10%", "10 billion", "10-20"].map((it) => [
    `the size we used is ${it}`,
    "the size we used is 10",
  ]),
  ["in this case the model can't count", "in this case the model can"],
  ["our method is entirely data-free", "our method is entirely data"],
  ["十五名受试者完成了全部实验任务", "五名受试者完成了全部实验任务"],
])("refuses to cut %s", (text, quote) => {
  expect(["quote_cut", "negation_dropped"]).toContain(check(text, quote).fault);
});

describe("a negation before the quote", () => {
  const quote = "improve the accuracy of the model";
  test.each([
    "It does not",
    "It doesn’t really",
    "It fails to",
    "We find no evidence that layers",
    "It did not, however,",
  ])("%s governs it", (lead) =>
    expect(check(`${lead} ${quote}.`, quote)).toMatchObject({
      fault: "negation_dropped",
      detail: expect.stringContaining(lead),
    }),
  );
  test.each([
    "It is not slow. Layers",
    "They not only",
    "They are not slow but",
    "With no cost, we",
    "Non-linear layers",
  ])("%s does not", (lead) => expect(check(`${lead} ${quote}.`, quote).ok).toBe(true));
  test.each([
    ["并不", false],
    ["未能", false],
    ["没有显著", false],
    ["不仅", true],
    ["不 仅 ", true],
    ["不好 ． ", true],
    ["没 有 显 著 地 ", false],
    ["没有成本，", true],
  ])("%s: %s", (lead, ok) => {
    expect(check(`该方法${lead}提高模型在测试集上的准确率`, "提高模型在测试集上的准确率").ok).toBe(ok);
  });
});

test("a quote needs five words or ten Chinese characters, however it is spaced", () => {
  expect(check("the model is fast", "the model is fast").fault).toBe("quote_too_short");
  expect(check("the model is fast", "the mo del is fast").fault).toBe("quote_too_short");
  expect(check("模型在测试集上很快", "模型在测试集上很快").fault).toBe("quote_too_short");
  expect(check("该模型在测试集上很快", "该模型在测试集上很快").ok).toBe(true);
  expect(check("the model is fast", "").ok).toBe(false);
});

describe("with two papers", () => {
  const [first, third] = ["the first page has these words", "the third page has other words"];
  const passages = keyed(
    paper([first, "x", third], { url: "https://example.org/a.pdf" }),
    paper(["a different paper says this instead"]),
  );
  const cite = (...evidence) =>
    checkClaim({ text: "A claim.", evidence: evidence.map(([key, quote]) => ({ key, quote })) }, passages);
  test("the page is where the quote is found", () => {
    const citation = { page: 3, pageLabel: "103", ocr: true, url: "https://example.org/a.pdf#page=3" };
    expect(cite(["P1", third]).claim.citations).toMatchObject([citation]);
  });
  test("another paper's key, an unknown key, no quote or one bad quote fails", () => {
    expect(cite(["P4", first]).fault).toBe("quote_not_found");
    expect(cite(["P9", first]).fault).toBe("unknown_key");
    expect(cite().fault).toBe("no_evidence");
    expect(cite(["P1", first], ["P1", "these words were simply made up"]).fault).toBe("quote_not_found");
  });
});

describe("a table", () => {
  const rows = [
    ["Model", "BLEU", "", "Size (M)"],
    ["", "EN-DE", "EN-FR", ""],
    ["Base", "27.3", "38.1", "65"],
    ["Big", "28.4", "−41.8", "213"],
  ];
  const source = paper(["Some text."], { document: { tables: [{ number: "2", page: 2, headerRows: 2, rows }] } });
  test("gives a cell with its headings, which can be found again", () => {
    const [citation] = check(source, "big | EN-DE | 28.4", "In Table 2, Big has 213M weights and scores 28.4.").claim
      .citations;
    expect(citation).toMatchObject({ quote: "28.4", page: 2, cell: { row: "Big", column: "BLEU EN-DE" } });
    const { paragraph, start, end } = locateCitation(citation, source.document);
    expect(paragraph.text.slice(start, end)).toBe("28.4");
  });
  test.each([
    "Base | EN-DE | 28.4",
    "Big | EN-FR | 28.4",
    "Big | EN-FR | 41.8",
    "Big | EN-DE | 28",
    "Base | 27.3 | 38.1",
    " | | 28.4",
  ])("has no %s", (quote) => expect(check(source, quote).ok).toBe(false));
});

test.each([
  ["It is fast [1].", "It is fast."],
  ["It is fast (p. 7) [2, 3] [P1].", "It is fast."],
  ["On page 7, it is fast [[1]2].", "it is fast."],
  ["它很快（第 3 页）【1】。", "它很快。"],
  ["As shown in [16, 17].", "As shown in."],
  ["Values lie in [0, 1] for 30 pages.", "Values lie in [0, 1] for 30 pages."],
  ["知识图谱^{［3］}是一种表示", "知识图谱是一种表示"],
  ["it takes 10^{3} steps^{[3, 4]}.", "it takes 10^{3} steps."],
])("takes the model's own marks out of %s", (text, clean) => {
  expect(withoutMarks(text, new Set(["P1"]))).toBe(clean);
});

test("a claim is returned without marks", () => {
  expect(check("the model is very fast", "the model is very fast", "Fast [P1] (page 9).").claim.text).toBe("Fast.");
});

test("a stored citation is found again by its surroundings, unless the paper now denies it", () => {
  const quote = "improve the score by much";
  const text = `Wider layers ${quote} on speech.`;
  const citation = citeSpan(keyed(paper([text])).get("P1"), 13, 13 + quote.length);
  const moved = paper([`Deeper nets ${quote} on text.`, `New words. ${text}`]);
  expect(locateCitation(citation, moved.document)).toMatchObject({ page: 2, start: 24, end: 24 + quote.length });
  expect(locateCitation(citation, paper([`Wider layers never ${quote} on speech.`]).document)).toBeUndefined();
});

describe.each([
  ["English", " ", ["model", "Layer", "efﬁcient", "self-attention", "x_{i}", "the", "learns", "“big”"], "not"],
  ["Chinese", "", ["模型", "注意力", "训练", "数据集", "提高", "结果"], "没有"],
])("in %s", (_language, space, vocabulary, negation) => {
  const words = fc
    .array(fc.constantFrom(...vocabulary), { minLength: 5, maxLength: 9 })
    .map((list) => list.join(space));
  const holds = (...parts) => fc.assert(fc.property(...parts), { seed: 2, numRuns: 200 });

  test("any true span passes, on the page where it starts", async () => {
    await holds(words, words, words, fc.nat(999), fc.nat(120), (lead, middle, tail, number, offset) => {
      const quote = `${middle} ${number} ${tail}`;
      const text = `${lead} ${quote} ${lead}`;
      const [citation] = check(paper([{ text, page: 1, breaks: [{ offset, page: 2 }] }]), quote.toUpperCase()).claim
        .citations;
      expect(citation).toMatchObject({ quote, page: offset <= lead.length + 1 ? 2 : 1 });
    });
  });

  test("any change of digit, point, sign, exponent or negation fails, either way round", async () => {
    const changes = fc.constantFrom(
      (a, b) => [`${a}${b}`, `${a}${(b + 1) % 10}`],
      (a, b) => [`${a}.${b}`, `${a}${b}`],
      (a, b) => [`${a}^{${b}}`, `${a}${b}`],
      (a, b) => [`${a}^{-${b}}`, `${a}^{${b}}`],
      (a) => [`-${a}`, `${a}`],
      (a) => [`< ${a}`, `> ${a}`],
      (a) => [`${negation} ${a}`, `${a}`],
    );
    await holds(words, words, changes, fc.nat(999), fc.nat(9), (lead, tail, change, a, b) => {
      const [one, other] = change(a, b).map((middle) => `${lead}${space}${middle} ${tail}`);
      expect([check(one, one).ok, check(one, other).ok, check(other, one).ok]).toEqual([true, false, false]);
      const [whole, changed] = change(a, b).map((opening) => `${opening} ${tail}`);
      expect(check(`${lead} ${whole}`, changed).ok).toBe(false);
    });
  });
});

test("a passage cut just after a negation does not hide it", () => {
  const quote = "improve the accuracy of the model";
  const passage = { ...keyed(paper([`It does not ${quote}`])).get("P1"), text: quote };
  const draft = { text: "It helps.", evidence: [{ key: "P1", quote }] };
  expect(checkClaim(draft, new Map([["P1", passage]])).fault).toBe("negation_dropped");
});
