import { expect, test } from "vitest";
import { startCarrel } from "../support/carrel.ts";
import { tempFolder } from "../support/cli.ts";
import { runHere } from "../support/cli-here.ts";
import { startDiscord } from "../support/discord/start-discord.ts";
import { isNote, startLab, textOf } from "../support/lab.ts";
import { samplePaper } from "../support/pdf-fixtures.ts";
import { startSlack } from "../support/slack/start-slack.ts";
import { startTelegram } from "../support/telegram/start-telegram.ts";

/** Sends a direct message, and gives what Carrel says to it. */
async function tell(carrel, chat, user, text, files) {
  const before = new Set(chat.messages().map(({ id }) => id));
  await chat.say({ user, channel: chat.direct(user), text, files });
  await carrel.idle();
  return chat.messages().filter(({ id }) => !before.has(id));
}

test.each([
  ["discord", startDiscord],
  ["telegram", startTelegram],
])("a stranger on %s is told once, and one command lets them in", async (platform, start) => {
  const chat = await start();
  const carrel = await startCarrel({ platform: chat, model: "honest" });
  const cwd = await tempFolder();
  const operate = (...args) =>
    runHere(args, { cwd, env: { ...carrel.papers.env, MONGODB_URI: carrel.environment.MONGODB_URI } });
  const key = `${platform}:${chat.stranger}`;
  const files = [{ name: "a.pdf", bytes: await samplePaper() }];

  expect(textOf(await tell(carrel, chat, chat.stranger, "", files))).toContain(`carrel allow ${key}`);
  expect(await tell(carrel, chat, chat.stranger, `allow ${key}`)).toEqual([]);
  expect(textOf(await tell(carrel, chat, chat.users[0], `allow ${key}`))).toContain("Only whoever runs");
  expect(carrel.model.calls).toEqual([]);

  expect((await operate("allow", key)).stdout).toContain("Allowed");
  expect((await chat.waitFor("I read papers")).channel).toBe(chat.direct(chat.stranger));
  const note = (await tell(carrel, chat, chat.stranger, "", files)).find(isNote);
  await operate("deny", key);
  await chat.press({ user: chat.stranger, message: note, label: "Save" });
  await carrel.idle();
  expect(await carrel.services.db.collection("reviews").countDocuments()).toBe(0);
});

test("deny says so when an id was never allowed, and changes nothing", async () => {
  const { carrel, command, dm, admin, rows } = await startLab({ model: null });
  await command("help", "", dm(admin));
  await carrel.services.db.collection("people").updateOne({}, { $push: { accounts: "terminal:operator" } });
  const operate = async (name, text) => textOf(await command(name, text, dm(admin)));
  await operate("allow", "telegram:1");
  expect(await operate("deny", "telegram:1 telegram:2")).toContain("Not on the list: telegram:2.");
  expect(await rows("allowances")).toHaveLength(1);
  expect(await operate("deny", "telegram:1")).toContain("No longer allowed");
});

test("link merges two libraries once, while a badly set up platform stops neither", async () => {
  const [slack, telegram, discord] = await Promise.all([startSlack(), startTelegram(), startDiscord()]);
  const carrel = await startCarrel({
    platform: [slack, telegram, discord],
    env: { DISCORD_BOT_TOKEN: "not-the-right-token" },
  });
  const onSlack = (text, files) => tell(carrel, slack, slack.users[1], text, files);
  const onTelegram = (text, files, user = telegram.users[1]) => tell(carrel, telegram, user, text, files);
  const paper = async (title) => [{ name: "a.pdf", bytes: await samplePaper({ title }) }];
  await onSlack("", await paper("Read in Both Places"));
  const note = (await onTelegram("", await paper("Read in Both Places"))).find(isNote);
  await telegram.press({ user: telegram.users[1], message: note, label: "Save" });
  await onTelegram("", await paper("Read on the Phone"));

  const [, code] = /link (\w{5}-\w{5})/.exec(textOf(await onSlack("link")));
  expect(textOf(await onTelegram(`link ${code.toLowerCase()}`))).toContain("of 2 papers, on Slack and Telegram");
  expect(textOf(await onTelegram(`link ${code}`, undefined, telegram.users[2]))).toContain(
    "wrong, used or out of date",
  );
  expect(textOf(await onSlack("library"))).toMatch(/2 papers.*Read on the Phone/s);
  expect(textOf(await onSlack("note Read in Both Places"))).toContain("You saved this note");
  expect(textOf(await onSlack("remove Read on the Phone"))).toContain("Erased");
  expect(textOf(telegram.messages())).not.toContain("Read on the Phone");
});
