import { expect, test } from "vitest";
import { startCarrel } from "../../support/carrel.ts";
import { SAMPLE, samplePaper } from "../../support/pdf-fixtures.ts";
import { startSlack } from "../../support/slack/start-slack.ts";

test("in a thread, a clicked link is read in that thread and commands work by mention", async () => {
  const slack = await startSlack();
  const carrel = await startCarrel({ platform: slack, model: "honest" });
  carrel.papers.addArxiv({ id: "2401.01234", title: SAMPLE.title, abstract: "A router.", pdf: await samplePaper() });
  const { channel } = slack;
  const [, user] = slack.users;
  const thread = await slack.say({ user, channel, text: "Ideas for next week" });
  const message = await slack.say({ user, channel, thread, text: "https://arxiv.org/abs/2401.01234" });
  await carrel.idle();
  // Slack's reaction events do not say which thread the message is in.
  await slack.react({ user, message, emoji: "📖" });
  await slack.waitFor(({ buttons }) => buttons.includes("Translate"));
  await slack.say({ user, channel, thread, text: "help", mention: true });
  await slack.waitFor("@Carrel mute");
  expect(slack.messages().filter((posted) => posted.thread !== thread)).toEqual([]);
});
