import { beforeAll, describe, expect, test } from "vitest";
import { estimatePromptTokens } from "../../src/models/tokens.ts";
import { answerQuestion } from "../../src/workflows/ask/answer.ts";
import { answerBlocks } from "../../src/workflows/ask/render.ts";
import { forgetTurns } from "../../src/workflows/ask/turns.ts";
import { SAMPLE, samplePaper } from "../support/pdf-fixtures.ts";
import { honestReply, LIE_MARK, LIES, lyingReply, OTHER_PAPER_QUOTE } from "../support/scripted-model.ts";
import { blockText, checkpointText, parsedSource, workflowBench, writtenSource } from "../support/workflow-bench.ts";

let sample;
beforeAll(async () => {
  sample = await parsedSource(samplePaper());
});

const ask = (env, question, { personId = "U1", ...fields } = {}) =>
  answerQuestion(env, {
    threadId: `${fields.conversationId ?? "C1"}:${personId}`,
    conversationId: "C1",
    personId,
    sources: [sample],
    question,
    language: "en",
    ...fields,
  });
const shown = (answer) => blockText(answerBlocks(answer, "en"));
const best = (answer) => answer.claims[0]?.citations[0].quote;

const SOIL = writtenSource([["Results", `${OTHER_PAPER_QUOTE}.`]], {
  paperId: "soil",
  fileId: "soil",
  title: "Terrace Soils",
});
const REASONS = {
  cache: "The cache is small because phones have little spare memory.",
  decoder: "The decoder is slow because it emits one token at a time.",
};
const DESIGN = writtenSource([
  ["Cache", `The cache holds 64 entries of recent words. ${REASONS.cache}`],
  ["Decoder", `The decoder takes 90 ms for each sentence. ${REASONS.decoder}`],
]);

describe.each([
  ["with a model", { reply: honestReply }],
  ["without one", undefined],
])("%s", (_, server) => {
  test("it answers with a citation, or says that the paper does not say", async () => {
    const { env } = await workflowBench(server);
    const answer = await ask(env(), "What batch size did they use?");
    expect(answer.claims[0].citations).toMatchObject([{ page: 2, quote: SAMPLE.experiments[0] }]);
    const silent = await ask(env(), "Which GPU did they rent?");
    expect(silent).toMatchObject({ abstained: true, claims: [] });
    expect(shown(silent)).toMatch(/^The paper does not say\./);
  });

  test("across papers, a citation names its paper", async () => {
    const { env } = await workflowBench(server);
    const answer = await ask(env(), "Which terraces held more nitrogen?", { sources: [sample, SOIL] });
    expect(shown(answer)).toContain("(Terrace Soils, p. 1)");
  });

  test("two people keep their own context, and a newcomer joins the last turn", async () => {
    const { env, db } = await workflowBench(server);
    const say = async (personId, question) => best(await ask(env(), question, { personId, sources: [DESIGN] }));
    await say("U1", "How many entries does the cache hold?");
    await say("U2", "How long does the decoder take?");
    expect(await say("U3", "and why is that?")).toMatch(/^The decoder/);
    expect(await say("U1", "and why is that?")).toMatch(/^The cache/);
    expect(await say("U2", "and why is that?")).toMatch(/^The decoder/);
    expect(await checkpointText(db)).toContain("turnIds");
    expect(await checkpointText(db)).not.toMatch(/cache|decoder/);
  });
});

describe("with a model", () => {
  test.each(LIES)("the lie %s gets nothing through, in two calls at most", async (lie) => {
    const { env, purposes } = await workflowBench({ reply: lyingReply(lie) });
    const dropsNot = lie === "dropped_not";
    const answer = await ask(env(), dropsNot ? "Does adding more experts improve quality?" : "What batch size?");
    expect(purposes()).toHaveLength(2);
    expect(answer.kind).toBe("extract");
    expect(JSON.stringify(answer)).not.toContain(LIE_MARK);
    expect(best(answer)).toBe(dropsNot ? SAMPLE.negated : SAMPLE.experiments[0]);
  });

  test("a quote is not credited to another paper that is open beside its own", async () => {
    const claims = [{ evidence: [{ key: "P1", quote: OTHER_PAPER_QUOTE }], text: "The router paper studies soil." }];
    const { env } = await workflowBench({
      reply: ({ purpose }) => (purpose === "answer" ? { claims } : { repairs: [] }),
    });
    const answer = await ask(env(), "Who built the telescope?", { sources: [sample, SOIL] });
    expect(answer).toMatchObject({ claims: [], setback: "ungrounded" });
    expect(shown(answer)).not.toContain("not say");
  });

  test("a claim that copies the paper is cited where it stands, whatever was quoted beside it", async () => {
    const claims = [{ evidence: [{ key: "P1", quote: SAMPLE.abstract[0] }], text: SAMPLE.experiments[1] }];
    const { env, purposes } = await workflowBench({ reply: () => ({ claims }) });
    expect(shown(await ask(env(), "What BLEU?")).split("\n")[0]).toBe(`“${SAMPLE.experiments[1]}” (p. 2)`);
    expect(purposes()).toEqual(["answer"]);
  });

  test("a claim that stops in the middle goes to repair", async () => {
    const claims = [{ evidence: [{ key: "P1", quote: SAMPLE.method[0] }], text: "The router is a linear layer, " }];
    const reply = (call) => (call.purpose === "answer" ? { claims } : honestReply(call));
    const answer = await ask((await workflowBench({ reply })).env(), "What is the router?");
    expect(answer.claims[0].text).toContain(SAMPLE.method[0]);
  });

  test("a second try leaves no call for repair", async () => {
    const replies = [lyingReply("cut_off"), lyingReply("invented_quote")];
    const { env, purposes } = await workflowBench({ reply: (call) => replies.shift()(call) });
    await ask(env(), "What batch size?");
    expect(purposes()).toEqual(["answer", "answer"]);
  });

  test("an outage is thrown, and a request that runs again is answered once", async () => {
    const { env, server, db } = await workflowBench({ reply: honestReply });
    server.fail(503);
    await expect(ask(env("request"), "What batch size?")).rejects.toMatchObject({ code: "model_unavailable" });
    server.recover();
    expect(await ask(env("request"), "What batch size?")).toEqual(await ask(env("request"), "What batch size?"));
    expect([server.calls.length, await db.collection("turns").countDocuments()]).toEqual([1, 1]);
  });

  test("turns on other files or from other conversations are not recalled, and erased ones are gone", async () => {
    const { env, server, db } = await workflowBench({ reply: honestReply });
    await ask(env("first"), "Which terraces held nitrogen?", { sources: [sample, SOIL] });
    await ask(env(), "What about zebras?", { conversationId: "C2", personId: "U2" });
    await ask(env(), "What batch size?");
    expect(server.calls.at(-1).prompt).not.toMatch(/nitrogen|zebras/);
    expect(await forgetTurns(db, { fileId: "soil" })).toEqual(["first"]);
    expect(JSON.stringify(await db.collection("turns").find().toArray())).not.toContain("nitrogen");
  });

  test("three dozen papers and a long talk fit a context of 4k", async () => {
    const { env, server } = await workflowBench({ reply: honestReply, flavour: "ollama" });
    const copies = Array.from({ length: 35 }, (_, index) => ({ ...sample, paperId: `p${index}`, fileId: `f${index}` }));
    const sources = [...copies, SOIL];
    for (const personId of ["U1", "U2", "U1", "U3", "U1"])
      await ask(env(), "批量大小".repeat(900), { sources, personId });
    expect(best(await ask(env(), "Which terraces held more nitrogen?", { sources }))).toContain("northern terraces");
    for (const { messages, body } of server.calls) {
      expect(estimatePromptTokens(messages) + body.max_tokens).toBeLessThanOrEqual(4096);
    }
  });
});

describe("without a model", () => {
  test.each([
    ["How fast is inference?", SAMPLE.experiments[2]],
    ["What are the limitations?", SAMPLE.limitations[0]],
    ["有哪些局限？", SAMPLE.limitations[0]],
    ["What is this paper about?", SAMPLE.abstract[0]],
    ["What optimizer was used to train the sparse model?", undefined],
    ["What BLEU does the sparse model reach on the WMT14 test set?", undefined],
    ["and why is that?", undefined],
  ])("%s", async (question, quote) => {
    expect(best(await ask((await workflowBench()).env(), question))).toBe(quote);
  });

  test("why is answered by the reason", async () => {
    const { env } = await workflowBench();
    await ask(env(), "How many entries does the cache hold?", { sources: [DESIGN] });
    expect(best(await ask(env(), "and why is that?", { sources: [DESIGN] }))).toBe(REASONS.cache);
  });

  test("a Chinese question", async () => {
    const { env } = await workflowBench();
    const sentence = "训练时学习率设为0.001，批量大小为256。";
    const sources = [writtenSource([["实验", `我们在两个公开的数据集上进行了实验。${sentence}`]])];
    expect(best(await ask(env(), "论文使用的学习率是多少？", { sources }))).toBe(sentence);
    expect((await ask(env(), "用了什么显卡？", { sources })).abstained).toBe(true);
  });
});

describe("numbered parts", () => {
  const caption = (number, text) => ({ kind: "figure", number, text, page: 1, breaks: [], boxes: [] });
  const captions = [
    caption("3", "Figure 3: Loss falls as the cache grows."),
    caption("4", "Figure 4: Latency rises with each layer."),
  ];
  const sources = [{ ...DESIGN, document: { ...DESIGN.document, captions } }];

  test("are looked up by number, and stay in focus", async () => {
    const { env } = await workflowBench();
    const said = async (question, fields) => shown(await ask(env(), question, fields));
    expect(await said("图3说明了什么？", { sources })).toContain("Loss falls");
    expect(await said("and compared with figure 4?", { sources })).toMatch(/Loss falls[\s\S]*Latency rises/);
    expect(await said("and figure 4?", { sources })).not.toContain("Loss falls");
    expect(await said("What does figure 9 show?", { sources })).toBe("I found no Figure 9 in the text.");
    expect(await said("What is reference 2?")).toContain("Balancing the load");
    expect(await said("What does section 4 say?")).toContain(SAMPLE.limitations[0]);
    expect(await said("Explain Eq. 1")).toContain("g(x)");
    const { claims } = await ask(env(), "What BLEU does Dense get in Table 1?");
    expect(claims[0].citations).toMatchObject([{ quote: "29.8", cell: { row: "Dense", column: "BLEU" } }]);
  });

  test("a model may cite a reference, and its overclaims are tempered beside an untouched quote", async () => {
    const reply = ({ messages }) => {
      const [, key] = /\[(P\d+)\] \(Reference 2\)/.exec(messages.at(-1).content);
      return {
        claims: [
          {
            evidence: [{ key, quote: "Balancing the load of routed networks" }],
            text: "Reference 2 completely solves load.",
          },
        ],
      };
    };
    const answer = await ask((await workflowBench({ reply })).env(), "What is reference 2?");
    expect(answer.claims).toMatchObject([{ text: "Reference 2 addresses load.", citations: [{ page: 3 }] }]);
  });
});

test("old turns are summarised at no cost in calls, and the last two stay whole", async () => {
  const { env, server } = await workflowBench({ reply: honestReply });
  const questions = ["What batch size?", "What BLEU?", "How long does inference take?", "What is the router?"];
  for (const question of questions) await ask(env(), question);
  const { prompt } = server.calls.at(-1);
  expect(server.calls).toHaveLength(4);
  expect(prompt).toMatch(/^- What batch size\? → .*256/m);
  expect(prompt.match(/(?<=^The reader asked: ).*/gm)).toEqual(questions.slice(1, 3));
});
