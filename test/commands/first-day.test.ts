import { expect, test } from "vitest";
import { registry } from "../../src/commands/registry.ts";
import { commandWords } from "../../src/wording/commands.ts";
import { summaries } from "../../src/wording/summaries.ts";
import { startCarrel } from "../support/carrel.ts";
import { startDiscord } from "../support/discord/start-discord.ts";
import { ARXIV_ID, isNote, startLab, textOf } from "../support/lab.ts";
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

test("a command needs no mention in a paper's thread, and each command explains itself", async () => {
  const { carrel, say, command, colleague } = await startLab({ model: null });
  const { thread } = (await command("read", ARXIV_ID)).find(isNote);
  const tell = async (text, where = {}) => textOf(await say(text, { thread, ...where }));
  expect(await tell("verify note")).toContain("no claims by a model to verify");
  for (const text of ["cite", "引用这篇论文"]) expect(await tell(text), text).toContain(`arxiv.org/abs/${ARXIV_ID}`);
  expect(await tell("停止")).toContain("没有进行中的任务");
  expect(await tell("remove the router and BLEU falls")).not.toContain("Remove");
  expect(await tell("cite", { user: colleague })).toContain("leave you to talk");

  const asked = carrel.papers.requests.length;
  for (const name of ["read", "search", "import"])
    expect(textOf(await command(name, "help"))).toContain(summaries[name].en);
  expect(carrel.papers.requests).toHaveLength(asked);
});

test("on Discord, a later command in a server that is not allowed is refused in private", async () => {
  const chat = await startDiscord();
  const carrel = await startCarrel({ platform: chat, env: { CARREL_ALLOW: "" } });
  for (const user of chat.users.slice(0, 2)) {
    await chat.command({ user, channel: chat.channel, name: "help" });
    await carrel.idle();
  }
  const refusals = chat.messages().filter(({ text }) => text.includes("carrel allow"));
  expect(refusals.map(({ privateTo }) => privateTo)).toEqual([undefined, chat.users[1]]);
});
