import { expect, test } from "vitest";
import { ARXIV_ID, isNote, startLab, textOf } from "../support/lab.ts";

const QUESTION = "What batch size do they train with?";

async function startLunchThread() {
  const lab = await startLab();
  const { chat, user, channel } = lab;
  const thread = chat.workspace.add({ user, channel, text: "Lunch?" }).ts;
  return { ...lab, inThread: { user, channel, thread } };
}

test("talk in a thread where Carrel has no part is not stored, until someone brings it in", async () => {
  const { say, rows, inThread } = await startLunchThread();
  expect(await say(QUESTION, inThread)).toEqual([]);
  expect([await rows("events"), await rows("jobs", { name: "server/turn" }), await rows("people")]).toEqual([
    [],
    [],
    [],
  ]);

  expect((await say(`read ${ARXIV_ID}`, { ...inThread, mention: true })).some(isNote)).toBe(true);
  expect(textOf(await say(QUESTION, inThread))).toContain("batch size of 256");
});

test("a question is kept when what brings Carrel into the thread has yet to be handled", async () => {
  const { chat, carrel, inThread } = await startLunchThread();
  await carrel.services.queue.stop(0);
  await chat.say({ ...inThread, mention: true, text: `read ${ARXIV_ID}` });
  await chat.say({ ...inThread, text: QUESTION });
  await carrel.restart();
  await carrel.idle();
  expect(chat.messages().at(-1).text).toContain("batch size of 256");
});

test("a question is kept while the thread's first paper is still being fetched", async () => {
  const { chat, carrel, rows, inThread } = await startLunchThread();
  const arrived = Promise.withResolvers();
  const { fetchPaper } = carrel.services.sources;
  carrel.services.sources.fetchPaper = (...args) => arrived.promise.then(() => fetchPaper(...args));
  await chat.say({ ...inThread, mention: true, text: `read ${ARXIV_ID}` });
  await expect.poll(() => rows("events", { waiting: { $exists: true } })).toEqual([]);
  expect(await rows("conversations")).toEqual([]);
  await chat.say({ ...inThread, text: QUESTION });
  await expect.poll(() => rows("jobs", { name: "server/question" })).toHaveLength(1);
  arrived.resolve();
  await carrel.idle();
  expect(chat.messages().at(-1).text).toContain("batch size of 256");
});

test("a reply that Carrel waits for is heard in a thread that has no paper", async () => {
  const { chat, carrel, command, press, say, rows, channel } = await startLab();
  const note = (await command("read", ARXIV_ID)).find(isNote);
  await press(
    chat.messages().find(({ buttons }) => buttons.includes("Ask")),
    "Ask",
  );
  await carrel.services.db.collection("conversations").deleteMany({});
  expect(await rows("intents", { awaitedFrom: { $exists: true } })).toHaveLength(1);
  expect(textOf(await say(QUESTION, { channel, thread: note.thread }))).toContain("batch size of 256");
});
