import { expect, test } from "vitest";
import { registry } from "../../src/commands/registry.ts";
import { commandWords } from "../../src/wording/commands.ts";
import { ARXIV_ID, startLab, textOf } from "../support/lab.ts";
import { SAMPLE, samplePaper } from "../support/pdf-fixtures.ts";

test("what a newcomer types gets what they meant", async () => {
  const { carrel, say, command, dm } = await startLab({ model: null, env: { CARREL_REQUESTS_PER_MINUTE: "1000" } });
  const tell = async (text) => textOf(await say(text, dm()));
  const run = async (name, text) => textOf(await command(name, text, dm()));

  expect((await tell("Hello there!")).split("\n")).toHaveLength(3);
  const list = await tell("hi, how do I use you?");
  for (const title of Object.values(commandWords.helpGroupFrom)) expect(list).toContain(`\n${title?.en}\n`);
  for (const { summary } of registry.commands) expect(list).toContain(summary.en);
  expect(await run("help", "serach")).toContain('no command called "serach"');
  expect(await run("help", "digest")).toContain("shows a preview");
  expect(await run("help", "survey")).toMatch(/^\S+ survey continue/m);

  expect(await run("read", "2")).toContain("no list here");
  for (const path of ["/home/me/grant drafts", "~/papers", "C:\\Papers", "papers/"])
    expect(await run("read", path)).toContain("no PDF that I can open");
  expect(carrel.papers.requests).toEqual([]);

  await run("read", ARXIV_ID);
  const summary = await tell("summarize this paper");
  expect(summary).toContain("(p. 1)");
  for (const text of ["summarize it in one sentence", "give me a short summary", "explain this paper in simple terms"])
    expect(await tell(text), text).toBe(summary);
  for (const text of ["用一句话总结这篇论文", "简单介绍一下这篇论文"])
    expect(await tell(text), text).toContain("第 1 页");
  for (const text of ["Who are the authors?", "who wrote the sparse routing paper?", "这篇论文的作者是谁？"])
    expect(await tell(text), text).toContain(SAMPLE.authors.join(", "));
  expect(await tell("when was it published?")).toContain("· 2020");
  expect(await tell("who wrote the router's code?")).not.toContain("paper's record");
  expect(await tell("show me the figures")).toContain("I can show Figure 1");
  expect(await tell("save this")).toContain("Save the latest note");

  carrel.papers.addArxiv({ id: "2401.00002", title: "Asked For First", pdf: await samplePaper({ title: "Other" }) });
  const inOrder = /Asked For First.*Sparse Routing/is;
  expect(await run("cite", `2401.00002, ${ARXIV_ID} --style ieee`)).toMatch(inOrder);
  expect((await command("compare", `2401.00002, ${ARXIV_ID}`, dm()))[0].text).toMatch(inOrder);
});
