import { setTimeout as sleep } from "node:timers/promises";
import { Collection, MongoNetworkError } from "mongodb";
import { expect, onTestFinished, test, vi } from "vitest";
import { notice } from "../../src/chat/cards.ts";
import { withLease } from "../../src/storage/lease.ts";
import { startCarrel } from "../support/carrel.ts";
import { startDiscord } from "../support/discord/start-discord.ts";
import { ARXIV_ID, startLab } from "../support/lab.ts";
import { honestReply } from "../support/scripted-model.ts";

test("a command is answered after an outage that outlasts its retries and its explanation", async () => {
  const { chat, carrel, user, channel, rows } = await startLab({ env: { CARREL_RETRY_MS: "1" } });
  const outage = { isOn: true };
  const [listener] = chat.server.listeners("request");
  chat.server
    .off("request", listener)
    .on("request", (request, response) => (outage.isOn ? response.writeHead(503).end() : listener(request, response)));
  await chat.command({ user, channel, name: "library" });
  await expect.poll(async () => (await rows("jobs", { name: "server/turn" }))[0].failures).toBeGreaterThan(8);
  outage.isOn = false;
  await carrel.idle();
  expect(chat.messages()).toHaveLength(1);
});

test("a card replaces an earlier one that got through unseen", async () => {
  const { chat, carrel, channel } = await startLab();
  const { outbox, db } = carrel.services;
  const envelope = { key: "k", place: { platform: "slack", channel, direct: false }, requestId: "r", owner: "o" };
  await outbox.post(envelope, notice("Looking…"));
  await db.collection("posts").updateOne({ _id: "k" }, { $set: { messageIds: [] } });
  await outbox.show(envelope, notice("The answer"));
  expect(chat.messages().map(({ text }) => text)).toEqual(["The answer"]);
});

test("an event that was stored but never queued is handled", async () => {
  const { chat, carrel, user, channel } = await startLab();
  vi.spyOn(carrel.services.queue, "enqueue").mockResolvedValueOnce(undefined);
  await chat.command({ user, channel, name: "library" });
  await carrel.idle();
  expect(chat.messages()).toEqual([]);
  await carrel.tick();
  expect(chat.messages()).toHaveLength(1);
});

/** Discord never delivers again, so it is where a failed store shows. Inserts into `name` fail with `errors`, in turn. */
async function commandWhileFailing(name, errors) {
  const chat = await startDiscord();
  const carrel = await startCarrel({ platform: chat });
  const { insertOne } = Collection.prototype;
  const failing = vi.spyOn(Collection.prototype, "insertOne").mockImplementation(async function (...args) {
    if (this.collectionName !== name || errors.length === 0) return insertOne.apply(this, args);
    await sleep(200);
    throw errors.shift();
  });
  onTestFinished(() => failing.mockRestore());
  await Promise.all([
    chat.command({ user: chat.users[0], channel: chat.channel, name: "library" }),
    chat.redeliverLast(),
  ]);
  const shown = () =>
    chat
      .messages()
      .map(({ text }) => text)
      .filter((text) => !/^Received|slow just now/.test(text));
  return { carrel, shown };
}

test.each([
  ["its own insert meets a change of primary", "events", new MongoNetworkError("closed")],
  ["its job cannot be queued", "jobs", new Error("refused")],
])("a command is answered once although %s", async (_name, collection, error) => {
  const { carrel, shown } = await commandWhileFailing(collection, [error]);
  await expect.poll(() => carrel.tick().then(shown)).toEqual([expect.stringMatching(/^No papers here yet/)]);
});

test("a command that comes twice and cannot be stored is explained once", async () => {
  const { carrel, shown } = await commandWhileFailing("events", [new Error("refused")]);
  await expect.poll(shown).not.toEqual([]);
  await carrel.restart();
  expect(shown()).toEqual([expect.stringMatching(/^I could not record that/)]);
});

test("questions that wait for a read are answered in order", async () => {
  const note = Promise.withResolvers();
  const waitFor = ({ purpose, prompt }) =>
    purpose === "note" ? note.promise : sleep(/^Question: .*batch/m.test(prompt) ? 700 : 0);
  const { chat, carrel, dm, rows } = await startLab({ model: (call) => waitFor(call).then(() => honestReply(call)) });
  await chat.command({ ...dm(), name: "read", text: ARXIV_ID });
  for (const text of ["What batch size do they train with?", "How long does inference take per sentence?"])
    await chat.say({ ...dm(), text });
  await expect.poll(() => rows("jobs", { name: "server/question" })).toHaveLength(2);
  note.resolve();
  await carrel.idle();
  const answers = chat.messages().filter(({ buttons }) => buttons.includes("Verify"));
  expect(answers.map(({ text }) => /256|18 ms/.exec(text)[0])).toEqual(["256", "18 ms"]);
});

test("a worker that was held up for a whole lease does not post beside the one that took over", async () => {
  const { chat, carrel, channel } = await startLab();
  const { outbox, db } = carrel.services;
  const envelope = { key: "k", place: { platform: "slack", channel, direct: false }, requestId: "r", owner: "o" };
  vi.useFakeTimers({ toFake: ["Date"], shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
  const heldUp = (meanwhile) =>
    withLease(db, { key: "work", leaseMs: 3_600_000 }, async () => {
      await meanwhile();
      vi.setSystemTime(Date.now() + 3_600_000);
      await outbox.post(envelope, notice("The answer"));
    });
  const takeOver = () =>
    db.collection("leases").updateOne({ _id: "work" }, { $set: { holder: "other", until: new Date(0) } });
  await expect(heldUp(takeOver)).rejects.toMatchObject({ name: "LeaseLostError" });
  expect(chat.messages()).toEqual([]);
  await heldUp(() => {});
  expect(chat.messages()).toHaveLength(1);
});

test("an event is set aside for the deaths that it was in, not for those of a job that only waited for it", async () => {
  const { chat, carrel, user, channel } = await startLab();
  const { db, queue } = carrel.services;
  await queue.stop(0);
  for (const name of ["library", "help"]) await chat.command({ user, channel, name });
  await db.collection("jobs").updateMany({ name: "server/turn" }, { $set: { starts: 3 } });
  await db.collection("events").updateOne({ "waiting.event.name": "help" }, { $set: { unfinishedTries: 3 } });
  await carrel.restart();
  await carrel.idle();
  expect(chat.messages().map(({ text }) => text.slice(0, 14))).toEqual(["No papers here", "Carrel stopped"]);
});
