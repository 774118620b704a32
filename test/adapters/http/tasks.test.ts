import { expect, test } from "vitest";
import { sweep } from "../../../adapters/http/tasks.ts";
import { SAMPLE, samplePaper } from "../../support/pdf-fixtures.ts";
import { honestReply } from "../../support/scripted-model.ts";
import { form, startApi } from "./setup.ts";

const QUESTION = "What batch size do they train with?";

test("a PDF is read once, followed, asked about, searched and erased, and nobody else sees any of it", async () => {
  const { carrel, me, other, uploadsKept } = await startApi({ model: "honest" });
  const pdf = await samplePaper();
  const key = { "idempotency-key": "first" };
  const upload = () => form({ command: "read", conversation: "路由" }, ["论文 one.pdf", pdf]);
  const [started, repeat] = await Promise.all([0, 1].map(() => me.call("POST", "/v1/tasks", upload(), key)));
  expect(started).toMatchObject({ http: 202, status: "running", id: repeat.id });
  expect(await me.run({ command: "library" }, key)).toMatchObject({
    http: 409,
    error: { code: "idempotency_conflict" },
  });
  expect(await other.run({ command: "library" }, key)).toMatchObject({ status: "done", results: [{ total: 0 }] });

  const stream = await (await me.send("GET", `/v1/tasks/${started.id}/events`)).text();
  const events = [...stream.matchAll(/^event: (\w+)\ndata: (.*)$/gm)];
  expect([events[0][1], events.at(-1)[1]]).toEqual(["running", "done"]);
  const read = JSON.parse(events.at(-1)[2]);
  expect(read.results).toMatchObject([{ paper: { title: SAMPLE.title }, kind: "model" }]);
  expect(read.results[0].citations.length).toBeGreaterThan(0);
  await sweep(carrel.services.db);
  expect(await uploadsKept()).toBe(0);

  await carrel.restart();
  expect(await me.get(`/v1/tasks/${read.id}`)).toEqual({ http: 200, ...read });
  for (const path of ["", "/events", "/files/x"])
    expect((await other.get(`/v1/tasks/${read.id}${path}`)).http).toBe(404);
  expect((await other.press(read, "Save")).http).toBe(404);
  expect((await me.press(read, "Save")).messages[0].text).toMatch(/saved/i);
  await me.press(read, "Ask");
  expect((await me.run({ text: QUESTION, conversation: "路由" })).results).toMatchObject([{ abstained: false }]);

  const paperId = read.results[0].paper.id;
  const answered = await me.ask("second", { question: QUESTION, paper: SAMPLE.title });
  expect(answered.results[0].citations[0]).toMatchObject({ paperId });
  expect(await other.ask("路由", { question: QUESTION })).toMatchObject({
    status: "failed",
    error: { code: "no_papers" },
  });

  const promptFor = async (name, question) => {
    const before = carrel.model.calls.length;
    await me.ask(name, { question });
    return carrel.model.calls[before].prompt;
  };
  expect(await promptFor("路由", "How many experts are there?")).toContain(QUESTION);
  const rows = (name, filter) => carrel.services.db.collection(name).find(filter).toArray();
  const graphThread = () => rows("checkpoints", { thread_id: /路由\|\w+$/ });
  expect(await graphThread()).not.toEqual([]);
  expect((await me.call("DELETE", "/v1/conversations/路由?wait=30")).results).toEqual([{ turnsForgotten: 2 }]);
  expect(await graphThread()).toEqual([]);
  expect(await rows("conversations", { _id: /路由/ })).toMatchObject([{ focus: [] }]);
  expect(await promptFor("路由", "How many experts are there?")).not.toContain(QUESTION);
  expect(await promptFor("second", "How many experts are there?")).toContain(QUESTION);

  expect(await me.get("/v1/library")).toMatchObject({ total: 1, papers: [{ id: paperId, fullText: true }] });
  expect(await me.get("/v1/library?offset=1")).toMatchObject({ total: 1, papers: [] });
  expect((await me.get("/v1/library/search?q=second+SPARSE")).papers).toMatchObject([{ id: paperId }]);
  expect(await me.get("/v1/library/search?q=phones+scarce")).toMatchObject({
    papers: [],
    passages: [{ paperId, page: 1, text: expect.stringContaining("phones and laptops") }],
  });
  expect(await other.get("/v1/library/search?q=sparse")).toMatchObject({ papers: [], passages: [] });

  await me.run({ command: "remove", text: paperId });
  expect((await me.get(`/v1/tasks/${read.id}`)).results).toEqual([]);
});

test("a read that failed keeps its upload, so that its button can try again, and then lets it go", async () => {
  const { carrel, me, uploadsKept } = await startApi({ model: () => Promise.reject(new Error("broken")) });
  const { db } = carrel.services;
  const failed = await me.run(form({}, ["a.pdf", await samplePaper()]));
  expect(failed).toMatchObject({ status: "failed", error: { code: "model_rejected" } });
  await sweep(db);
  expect(await uploadsKept()).toBe(1);

  carrel.model.reply = honestReply;
  const key = { "idempotency-key": "again" };
  const retried = await me.press(failed, "Try again", key);
  expect(retried).toMatchObject({ status: "done", results: [{ kind: "model" }] });
  expect(await me.press(failed, "Try again", key)).toEqual(retried);

  expect((await me.run(form({ command: "read" }, ["b.pdf", "not a PDF"]))).error.message).toContain("b.pdf");
  await sweep(db);
  expect(await uploadsKept()).toBe(0);
});
