import { expect, test } from "vitest";
import { apiClient, form } from "../adapters/http/setup.ts";
import { startCarrel } from "../support/carrel.ts";
import { startDiscord } from "../support/discord/start-discord.ts";
import { freePort } from "../support/driver.ts";
import { ARXIV_ID, isNote, startLab, textOf } from "../support/lab.ts";
import { passwordPdf, SAMPLE, samplePaper } from "../support/pdf-fixtures.ts";
import { honestReply } from "../support/scripted-model.ts";
import { startSlack } from "../support/slack/start-slack.ts";
import { startTelegram } from "../support/telegram/start-telegram.ts";

const TOKEN = /carrel_\w+/;

/** Checkpoints keep their text as bytes, so those are read too. */
function textsIn(value) {
  if (value?._bsontype === "Binary") return [Buffer.from(value.buffer).toString()];
  if (value === null || typeof value !== "object" || value instanceof Date) return [String(value)];
  return value._bsontype ? [] : Object.entries(value).flatMap(([key, inner]) => [key, ...textsIn(inner)]);
}

/** Every collection, whoever made it, so that one without a `personalData` hook shows here. */
async function traces(db, pattern) {
  const found = new Set();
  for (const collection of await db.collections()) {
    for (const text of textsIn(await collection.find().toArray())) {
      const match = pattern.exec(text);
      if (match) found.add(`${collection.collectionName}: ${match[0]}`);
    }
  }
  return [...found];
}

function talker(carrel, chat, user) {
  return async (text, more = {}) => {
    const before = new Set(chat.messages().map(({ id }) => id));
    await chat.say({ user, channel: chat.direct(user), text, ...more });
    await carrel.idle();
    return chat.messages().filter(({ id }) => !before.has(id));
  };
}

test("forget me exports, asks, and then leaves nothing of the person anywhere in the database", async () => {
  const [slack, telegram, port] = await Promise.all([startSlack(), startTelegram(), freePort()]);
  const stalled = Promise.withResolvers();
  const carrel = await startCarrel({
    platform: [slack, telegram],
    model: (call) => (call.prompt.includes("numbat") ? stalled.promise : honestReply(call)),
    embeddings: true,
    env: { CARREL_HTTP_PORT: String(port), CARREL_REQUESTS_PER_MINUTE: "500" },
  });
  const { db } = carrel.services;
  carrel.papers.addArxiv({ id: ARXIV_ID, title: SAMPLE.title, pdf: await samplePaper() });
  const [, user, colleague] = slack.users;
  const [me, phone, other] = [
    talker(carrel, slack, user),
    talker(carrel, telegram, telegram.users[1]),
    talker(carrel, slack, colleague),
  ];
  const inChannel = { channel: slack.channel, mention: true };
  const press = (message, label, who = user) => slack.press({ user: who, message, label }).then(carrel.idle);
  const upload = async (title) => ({ name: `${title}.pdf`, bytes: await samplePaper({ title: `${title} Studies` }) });

  const note = (await me(`read ${ARXIV_ID} with an eye on the wombat project`, inChannel)).find(isNote);
  await press(note, "Save", colleague);
  await me("what batch size suits the wombat project?", { ...inChannel, thread: note.thread });
  await me("library note the wombat idea", { ...inChannel, thread: note.thread });
  await other("library note a colleague's thought", { ...inChannel, thread: note.thread });
  await me("", { ...inChannel, files: [await upload("Zebrafish")] });
  await me(`library tag ${ARXIV_ID} wombat`);
  await me(`library correct ${ARXIV_ID} venue=Wombat Letters`);
  await me(`ask --paper ${ARXIV_ID} what BLEU would a wombat reach?`);
  await me("what is 17 * 3 wombats?");
  await press(note, "Reject");
  await phone("wombat album", { files: [await upload("Axolotl"), await upload("Zebrafish")] });
  await expect.poll(() => telegram.messages().length).toBeGreaterThan(0);
  await carrel.idle();
  const formerId = (await db.collection("people").findOne({ accounts: /^telegram/ }))._id;
  await phone(`link ${/\w{5}-\w{5}/.exec(textOf(await me("link")))}`);
  const api = apiClient(`http://127.0.0.1:${port}`, TOKEN.exec(textOf(await me("token new wombat")))[0]);
  const { name, bytes } = await upload("Axolotl");
  expect((await api.run(form({ command: "read" }, [name, bytes]))).status).toBe("done");
  expect((await api.run({ command: "forget", text: "me confirm" })).error.code).toBe("not_allowed");
  await me("", { files: [{ name: "wombat.pdf", bytes: await passwordPdf("secret") }] });

  const person = await db.collection("people").findOne({ accounts: `slack:${user}` });
  const ids = [person._id, formerId, user, slack.direct(user), ...person.accounts.map((key) => `${key}\\b`)];
  const theirs = new RegExp(
    [...ids, `^${telegram.users[1]} `, "User 2", "wombat|numbat|zebrafish|axolotl"].join("|"),
    "i",
  );
  expect((await traces(db, theirs)).length).toBeGreaterThan(20);

  expect(textOf(await me("forget me", inChannel))).toContain("in a direct message");
  const [offer] = await me("forget me");
  expect(offer.text).toMatch(/3 papers, 1 note of your own.*Slack, Telegram, and the API/);
  await press(offer, "Export my data");
  const file = slack
    .messages()
    .flatMap(({ files }) => files)
    .find((sent) => sent.name === "carrel-export.json");
  const exported = JSON.parse(Buffer.from(file.bytes).toString());
  expect(exported.papers).toContainEqual(expect.objectContaining({ arxivId: ARXIV_ID, tags: ["wombat"] }));
  expect(exported.ownNotes).toMatchObject([{ text: "the wombat idea" }]);
  expect(exported.apiTokens).toEqual([expect.not.objectContaining({ hash: expect.anything() })]);
  expect(JSON.stringify(exported)).not.toContain("a colleague's thought");

  await slack.command({ user, channel: slack.channel, name: "read", text: `${ARXIV_ID} for the numbat project` });
  await expect.poll(() => carrel.model.calls.some(({ prompt }) => prompt.includes("numbat"))).toBe(true);
  await press(offer, "Delete my data");
  stalled.resolve("{}");
  expect(slack.messages().at(-1).text).toContain("Your data is deleted.");
  expect(await traces(db, theirs)).toEqual([]);
  const [kept, ...others] = await db.collection("files").distinct("_id");
  expect(others).toEqual([]);
  expect((await db.collection("blobs.files").distinct("filename")).filter((blob) => !blob.includes(kept))).toEqual([]);
  expect(textOf([...slack.messages(), ...telegram.messages()])).not.toMatch(/Zebrafish Studies|Axolotl Studies/);
  expect((await api.get("/v1/library")).http).toBe(401);

  expect(textOf(await other(`library notes ${ARXIV_ID}`))).toMatch(/a colleague's thought.*saved by you/s);
  expect(textOf(await other("library", inChannel))).toMatch(/1 paper.*Sparse Routing/s);
  expect(textOf(await me("library"))).toContain("No papers here yet");
});

test.each([
  ["discord", startDiscord],
  ["telegram", startTelegram],
])("on %s a shelf is shared, and deny revokes the tokens of only those it shuts out", async (platform, start) => {
  const [chat, port] = await Promise.all([start(), freePort()]);
  const [operator, reader, member] = chat.users;
  const env = { CARREL_HTTP_PORT: String(port), CARREL_OPERATORS: `${platform}:${operator}` };
  const carrel = await startCarrel({ platform: chat, env });
  carrel.papers.addArxiv({ id: ARXIV_ID, title: SAMPLE.title, pdf: await samplePaper() });
  const tell = (user, text) => talker(carrel, chat, user)(text);
  const inGroup = (user, name, text) => chat.command({ user, channel: chat.channel, name, text }).then(carrel.idle);
  const clientOf = async (user) =>
    apiClient(`http://127.0.0.1:${port}`, TOKEN.exec(textOf(await tell(user, "token")))[0]);
  await inGroup(reader, "read", ARXIV_ID);
  await inGroup(operator, "library", "share");
  await inGroup(member, "library", "");
  await tell(operator, `allow ${platform}:${chat.stranger}`);
  const [staying, leaving] = [await clientOf(member), await clientOf(chat.stranger)];
  expect([(await staying.get("/v1/library")).total, (await leaving.get("/v1/library")).total]).toEqual([1, 0]);
  const [answer] = await tell(member, "library lab");
  expect(answer.text).toContain("read by ");
  if (platform === "discord") expect(answer.links.join()).toMatch(/discord\.com\/channels\/\d+\/\d+/);

  await inGroup(operator, "allow", "");
  expect(textOf(chat.messages().filter(({ channel }) => channel === chat.channel))).not.toContain(`:${chat.stranger}`);
  expect(textOf(await tell(operator, `deny ${platform}:${chat.stranger}`))).toContain("I revoked 1 API token");
  expect([(await staying.get("/v1/library")).http, (await leaving.get("/v1/library")).http]).toEqual([200, 401]);
});

test("being forgotten does not refill the day's budget", async () => {
  const { carrel, say, dm, rows, colleague } = await startLab({ env: { CARREL_DAILY_TOKENS: "50000" } });
  await say(`read ${ARXIV_ID}`, dm());
  await carrel.services.db.collection("modelUsage").updateOne({}, { $set: { inputTokens: 50_000 } });
  await say("forget me confirm", dm());
  expect(await rows("modelUsage")).toEqual([]);
  carrel.model.calls.length = 0;
  expect(textOf(await say(`read ${ARXIV_ID} in 40 words`, dm()))).toMatch(/50,?000/);
  expect(carrel.model.calls).toEqual([]);
  await say(`read ${ARXIV_ID} in 30 words`, dm(colleague));
  expect(carrel.model.calls).not.toEqual([]);
});
