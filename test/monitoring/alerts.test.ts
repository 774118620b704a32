import { MongoServerError } from "mongodb";
import { expect, inject, onTestFinished, test } from "vitest";
import { causeIn } from "../../src/monitoring/causes.ts";
import { storageLimitMb } from "../../src/monitoring/storage-size.ts";
import { loadSettings } from "../../src/settings/settings.ts";
import { writeBlob } from "../../src/storage/blobs.ts";
import { startCarrel } from "../support/carrel.ts";
import { testDatabase } from "../support/database.ts";
import { startDiscord } from "../support/discord/start-discord.ts";
import { ARXIV_ID } from "../support/lab.ts";
import { SAMPLE, samplePaper } from "../support/pdf-fixtures.ts";
import { startSlack } from "../support/slack/start-slack.ts";
import { startTelegram } from "../support/telegram/start-telegram.ts";

const PATIENTLY = { timeout: 20_000 };
const operatorOf = (chat) => `${chat.platform}:${chat.users[0]}`;
const alertsIn = (chat, words) =>
  chat
    .messages()
    .filter(
      ({ channel, text, privateTo }) =>
        channel === chat.direct(chat.users[0]) && !privateTo && text.includes("For operators") && words.test(text),
    );
const counts = (chats, words) => chats.map((chat) => alertsIn(chat, words).length);

test("operators on each platform are told once of a quota, a key, the cap and filling storage", async () => {
  const chats = await Promise.all([startSlack(), startDiscord(), startTelegram()]);
  const [slack, , telegram] = chats;
  const env = {
    CARREL_OPERATORS: chats.map(operatorOf).join(),
    CARREL_STORAGE_LIMIT_MB: "100000",
  };
  const carrel = await startCarrel({ platform: chats, model: "honest", env });
  carrel.papers.addArxiv({ id: ARXIV_ID, title: SAMPLE.title, pdf: await samplePaper() });
  // A Telegram bot may write only to someone who has written to it.
  await telegram.say({ user: telegram.users[0], channel: telegram.direct(telegram.users[0]), text: "hello" });
  const ask = (name, text) =>
    slack.command({ user: slack.users[1], channel: slack.channel, name, text }).then(carrel.idle);
  const told = (words) => expect.poll(() => counts(chats, words), PATIENTLY).toEqual([1, 1, 1]);

  carrel.model.fail(429, 1, { error: { message: "No credit", code: "insufficient_quota" } });
  carrel.model.fail(401, 1);
  for (const words of ["briefly", "in full"]) await ask("read", `${ARXIV_ID} ${words}`);
  carrel.papers.fail("arxiv", 429, 3);
  await ask("read", "2401.00002");
  for (const words of [/out of quota.*carrel trace \w{24}/s, /OPENAI_API_KEY/, /arXiv is limiting/]) await told(words);

  await writeBlob(carrel.services.db, "a PDF", new Uint8Array(1024 * 1024));
  await carrel.restart({ CARREL_MONTHLY_TOKENS: "100", CARREL_STORAGE_LIMIT_MB: "1" });
  const other = await carrel.addWorker();
  other.log.warn({ errorKind: "model_quota" }, "the same cause, in another process, after a restart");
  for (const words of ["once", "twice"]) await ask("read", `${ARXIV_ID} ${words}`);
  await told(/reached its monthly cap.*CARREL_MONTHLY_TOKENS/);
  await told(/holds \d+ of 1 MB, of which PDFs and their parses take 1 MB/);
  expect(counts(chats, /./)).toEqual([5, 5, 5]);
});

test("an operator whose platform refuses its token is told on a linked one", async () => {
  const [slack, telegram] = await Promise.all([startSlack(), startTelegram()]);
  const carrel = await startCarrel({ platform: [slack, telegram], env: { CARREL_OPERATORS: operatorOf(telegram) } });
  const say = (chat, text) =>
    chat.say({ user: chat.users[0], channel: chat.direct(chat.users[0]), text }).then(carrel.idle);
  await say(slack, "link");
  await say(telegram, `link ${/\w{5}-\w{5}/.exec(slack.messages()[0].text)}`);
  slack.failNext("chat.postMessage", { error: "token_revoked" });
  await say(slack, "help");
  await expect.poll(() => counts([slack, telegram], /SLACK_BOT_TOKEN was refused/), PATIENTLY).toEqual([0, 1]);
  await carrel.restart({ TELEGRAM_BOT_TOKEN: `${telegram.env.TELEGRAM_BOT_TOKEN}x` });
  await expect.poll(() => counts([slack, telegram], /TELEGRAM_BOT_TOKEN was refused/), PATIENTLY).toEqual([1, 0]);
});

test.skipIf(!new URL(inject("mongoUri")).username)(
  "when the database refuses writes, one of two servers says so",
  async () => {
    const [slack, { db }] = await Promise.all([startSlack(), testDatabase()]);
    await db.command({ createUser: "limited", pwd: "for-a-test", roles: ["readWrite"] });
    onTestFinished(() => db.command({ dropUser: "limited" }));
    const uri = Object.assign(new URL(inject("mongoUri")), {
      username: "limited",
      password: "for-a-test",
      pathname: db.databaseName,
    });
    uri.searchParams.set("authSource", db.databaseName);
    const env = { CARREL_OPERATORS: operatorOf(slack), MONGODB_URI: uri.href };
    const carrel = await startCarrel({ platform: slack, env });
    const other = await carrel.addWorker();
    await db.command({ updateUser: "limited", roles: ["read"] });
    for (const { db, log } of [other, carrel.services])
      await db
        .collection("posts")
        .insertOne({})
        .catch((err) => log.warn({ err }, "not stored"));
    await expect.poll(() => counts([slack], /database is refusing Carrel \(error 13\)/), PATIENTLY).toEqual([1]);
    await db.command({ updateUser: "limited", roles: ["readWrite"] });
    await expect.poll(async () => (await db.collection("alerts").findOne())?.told.length, PATIENTLY).toBe(1);
    expect(counts([slack], /./)).toEqual([1]);
  },
);

test("a full disk or tier is told from other refusals, and Atlas is taken for its free tier", () => {
  const nameOf = (code, message) =>
    causeIn(
      { fields: { err: new MongoServerError({ code, message }) }, message: "", isTrouble: true },
      loadSettings({}),
    )?.name;
  expect(nameOf(8000, "you are over your space quota, using 513 MB of 512 MB")).toBe("storage full");
  expect(nameOf(14031, "28: No space left on device")).toBe("storage full");
  expect([nameOf(11000, "duplicate key"), nameOf(8000, "$listSearchIndexes is not allowed")]).toEqual([
    undefined,
    undefined,
  ]);
  const limits = ["mongodb+srv://u:p@c0.ab.mongodb.net/x", "mongodb://127.0.0.1/x"].map((MONGODB_URI) =>
    storageLimitMb(loadSettings({ MONGODB_URI })),
  );
  expect(limits).toEqual([512, 0]);
});
