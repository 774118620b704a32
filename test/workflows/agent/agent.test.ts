import { expect, test } from "vitest";
import { ARXIV_ID, isNote, startLab, textOf } from "../../support/lab.ts";
import { SAMPLE, samplePaper } from "../../support/pdf-fixtures.ts";
import { isPlanning, plannerReply } from "../../support/scripted-planner.ts";

const EXAMPLE = "find the newest papers on object detection, read one and save a 50-word note";
const TASK = "look through arXiv and my library for whatever suits my project";

test("with no model, rules search, read and offer to save, and only the asker's yes saves", async () => {
  const { carrel, say, press, rows, dm, colleague } = await startLab({ model: null });
  const title = "Object Detection at Dusk";
  carrel.papers.addArxiv({ id: "2402.00002", title, pdf: await samplePaper({ title }) });
  const said = await say(EXAMPLE, { mention: true });
  const [search] = carrel.papers.requests.filter(({ service }) => service === "arxiv-api");
  expect(Object.fromEntries(new URLSearchParams(search.query))).toMatchObject({
    search_query: "all:object AND all:detection",
    sortBy: "submittedDate",
  });
  expect(said[0].text).toContain(`1. ${title}`);
  expect(said.filter(isNote)).toHaveLength(1);
  expect((await rows("notes"))[0].instruction).toBe("50 words");
  const question = said.find(({ buttons }) => buttons.includes("Save note"));
  await press(question, "Save note", colleague);
  expect(await rows("reviews")).toEqual([]);
  await press(question, "Save note");
  expect(await rows("reviews")).toMatchObject([{ verdict: "saved" }]);

  const ask = async (text) => textOf(await say(text, dm()));
  expect(await ask("outline of the dusk paper")).toMatch(/Introduction \(p\. 1\)/);
  expect(await ask("show section 1 of the dusk paper")).toMatch(/Introduction[\s\S]+\(p\. 1\)/);
  expect(await ask("show section 19 of the dusk paper")).toContain("no such section");
  expect(await ask("what did I read today on detection?")).toContain(title);
  expect(await ask("计算 (3 + 4) * 2")).toContain("= 14");
  expect(await ask("what time is it?")).toContain(String(new Date().getFullYear()));
  expect(await ask("explain entropy in simple terms")).toContain("needs a model");
  expect(await ask("find papers on zebra stripes and read one")).toBe(
    "arXiv has no paper with all of those words. Try fewer, or other ones.",
  );
  carrel.papers.fail("arxiv-api", 503);
  expect(await ask("find papers on detection and read one")).toMatch(/^arXiv is not/);

  const [declined] = await say("save a note on the dusk paper: check the seeds, and read it twice", dm());
  await press(declined, "Don't save");
  await press(declined, "Save note");
  expect(await rows("ownNotes")).toEqual([]);
  await press((await say("save a note on the dusk paper: check the seeds", dm()))[0], "Save note");
  expect(await ask("search my notes for seeds")).toMatch(/not from a paper:[\s\S]*check the seeds/);

  carrel.papers.fail("arxiv-api", 503, 0);
  const several = await say(`read ${ARXIV_ID} with an eye on latency and save a 40-word note`, dm());
  expect(several.at(-1).buttons).toContain("Save note");
  expect((await rows("notes")).at(-1).instruction).toBe("with an eye on latency 40 words");
  expect((await say("note down: try a larger batch", dm()))[0].buttons).toContain("Save note");
  expect(await ask("read Section 1")).toMatch(/Introduction[\s\S]+\(p\. 1\)/);
});

test("a model plans only what rules cannot, mends its arguments, and is bounded", async () => {
  const script = { calls: [] };
  const { carrel, command, say, dm } = await startLab({ model: plannerReply(script) });
  const plans = () => carrel.model.calls.filter(isPlanning);
  const run = async (calls) => {
    script.calls = calls;
    carrel.model.calls.length = 0;
    return textOf(await say(TASK, dm()));
  };
  expect(textOf(await say("what is a transformer?", dm()))).toMatch(/^General knowledge.*not from a paper/);
  await command("read", ARXIV_ID, dm());
  await say("what BLEU score does it reach?", dm());
  await say("show me the outline", dm());
  expect(plans()).toEqual([]);

  const mended = await run([
    { tool: "calculate", expression: 5 },
    { tool: "calculate", expression: "process.exit(1)" },
    { tool: "calculate", expression: "2^10" },
    { tool: "search_library", question: "what BLEU score does it reach?", paper: "" },
  ]);
  expect(plans()[1].prompt).toMatch(/Failed: Bad arguments.*expected string/);
  expect(plans()[0].prompt).not.toContain(SAMPLE.title);
  expect(mended).toMatch(/^2\^10 = 1024\n.*BLEU.*\(p\. \d/s);
  expect(mended).not.toMatch(/could not/);

  carrel.papers.fail("arxiv-api", 503);
  const searches = ["a1", "b2", "c3", "d4"].map((words) => ({ tool: "search_arxiv", words }));
  const fellBack = await run([...searches, { tool: "recent_papers" }]);
  expect(fellBack).toContain(SAMPLE.title);
  expect(fellBack).toMatch(/failed three times.*arXiv/);
  expect(plans()[3].prompt).not.toContain("- search_arxiv");
  expect(carrel.papers.requests.map(({ query }) => query).join()).not.toContain("d4");

  const endless = await run(Array.from({ length: 20 }, (_, at) => ({ tool: "calculate", expression: `${at}+1` })));
  expect(endless.match(/ = /g)).toHaveLength(8);
  expect(endless).toContain("stopped after 8 steps");
});

test("a run holds up no other turn, goes on after a restart, and can be cancelled", async () => {
  const script = { calls: ["1+1", "2+2"].map((expression) => ({ tool: "calculate", expression })) };
  let gate = Promise.withResolvers();
  const model = async (call) => {
    if (call.prompt.includes("Called")) await gate.promise;
    return plannerReply(script)(call);
  };
  const { chat, carrel, dm } = await startLab({ model });
  const said = (text) => chat.messages().filter((message) => message.text.includes(text));
  await chat.say({ ...dm(), text: TASK });
  await chat.waitFor("1+1 = 2");
  await chat.say({ ...dm(), text: "calculate 6 * 7" });
  await chat.waitFor("= 42");
  await carrel.restart();
  gate.resolve();
  await carrel.idle();
  expect([said("1+1").length, said("2+2").length]).toEqual([1, 1]);

  gate = Promise.withResolvers();
  await chat.say({ ...dm(), text: TASK });
  await expect.poll(() => said("1+1").length).toBe(2);
  await chat.command({ ...dm(), name: "cancel" });
  await carrel.idle();
  gate.resolve();
  expect([said("2+2").length, said("Cancelled").length]).toEqual([1, 1]);
});
