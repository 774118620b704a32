import { expect, test } from "vitest";
import { startCarrel } from "../../support/carrel.ts";
import { SAMPLE, samplePaper } from "../../support/pdf-fixtures.ts";
import { startTelegram } from "../../support/telegram/start-telegram.ts";

const isNote = ({ buttons }) => buttons.includes("Translate");

test("an album survives an upgrade of its group, and a Read button in a topic reads there", async () => {
  const telegram = await startTelegram();
  const carrel = await startCarrel({ platform: telegram, model: "honest" });
  const [, user] = telegram.users;
  const titles = ["Routing Tokens Sparsely", "Balancing Experts Evenly"];
  const files = await Promise.all(
    titles.map(async (title) => ({ name: "a.pdf", bytes: await samplePaper({ title }) })),
  );
  await telegram.say({ user, channel: telegram.basicGroup, files });
  await telegram.waitFor(() => telegram.messages().filter(isNote).length === 2);
  await carrel.idle();

  const channel = await telegram.migrate();
  await telegram.command({ user: telegram.users[2], channel, name: "library" });
  const shelf = await telegram.waitFor((message) => message.channel === channel);
  for (const title of titles) expect(shelf.text).toContain(title);

  carrel.papers.addArxiv({ id: "2401.01234", title: SAMPLE.title, abstract: "A router.", pdf: await samplePaper() });
  const [forum, topic] = [telegram.otherChannel, telegram.openTopic()];
  telegram.chat(forum).botStatus = "member";
  await telegram.say({ user, channel: forum, topic, text: "https://arxiv.org/abs/2401.01234" });
  await telegram.press({ user, message: await telegram.waitFor("Read this paper?"), label: "Read" });
  await telegram.waitFor((message) => isNote(message) && message.channel === forum);
  await carrel.idle();
  expect(telegram.messages().filter((message) => message.channel === forum && message.topic !== topic)).toEqual([]);

  await telegram.say({ user: telegram.stranger, channel: telegram.stranger, text: "/start" });
  await telegram.waitFor(`carrel allow telegram:${telegram.stranger}`);
});
