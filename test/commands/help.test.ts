import { expect, onTestFinished, test } from "vitest";
import { registry } from "../../src/commands/registry.ts";
import { startCarrel } from "../support/carrel.ts";
import { startDiscord } from "../support/discord/start-discord.ts";
import { startSlack } from "../support/slack/start-slack.ts";
import { startTelegram } from "../support/telegram/start-telegram.ts";

const usage = `PAPER ${"[--option one|two|three] ".repeat(8)}END`;

test("with 45 commands and long usages, each menu is taken and help is one message", async () => {
  const real = [...registry.commands];
  onTestFinished(() => void registry.commands.splice(0, Infinity, ...real));
  const summary = { en: "Do one of the many things that can be done to a paper", zh: "处理论文" };
  const last = { name: "lengthy", summary, usage, takesFile: true, takesPaper: true };
  while (registry.commands.length < 44)
    registry.commands.push({ ...last, name: `filler${"x".repeat(registry.commands.length % 26)}` });
  registry.commands.push(last);
  const names = registry.commands.map(({ name }) => name);

  const [discord, telegram, slack] = [await startDiscord(), await startTelegram(), await startSlack()];
  const carrel = await startCarrel({ platform: [discord, telegram, slack] });
  await expect.poll(() => telegram.bot.menus.zh?.map(({ command }) => command)).toEqual(names);
  await expect.poll(() => discord.state.commands.map(({ name }) => name)).toEqual(names);

  for (const chat of [discord, telegram, slack]) {
    const asked = { user: chat.users[1], channel: chat.channel, name: "help" };
    for (const text of ["", "/Lengthy"]) {
      await chat.command({ ...asked, text });
      await carrel.idle();
    }
    const [all, one, ...more] = chat.messages();
    for (const name of names) expect(all.text).toContain(name);
    expect([one.text, more]).toEqual([expect.stringContaining(usage), []]);
  }
});
