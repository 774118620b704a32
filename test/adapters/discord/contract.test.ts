import { expect, test } from "vitest";
import { startCarrel } from "../../support/carrel.ts";
import { startDiscord } from "../../support/discord/start-discord.ts";
import { SAMPLE, samplePaper } from "../../support/pdf-fixtures.ts";
import { adapterContract } from "../contract.ts";

adapterContract("Discord", startDiscord);

test("a file option is read in a named thread, a suggestion finds it again, and a stranger is turned away", async () => {
  const discord = await startDiscord();
  const carrel = await startCarrel({ platform: discord, model: "honest" });
  const { channel, stranger } = discord;
  const [, user] = discord.users;
  const notes = () => discord.messages().filter(({ buttons }) => buttons.includes("Translate"));

  await discord.command({ user, channel, name: "read", file: { name: "paper.pdf", bytes: await samplePaper() } });
  await carrel.idle();
  expect(discord.state.channels.get(notes()[0].thread).name).toBe(SAMPLE.title);

  const [choice] = await discord.complete({ user, channel, name: "note", text: SAMPLE.title.slice(0, 6) });
  expect(choice.name).toContain(SAMPLE.title);
  await discord.command({ user, channel, name: "note", text: choice.value });
  await carrel.idle();
  expect(notes()).toHaveLength(2);
  expect(discord.messages().filter(({ privateTo }) => privateTo)).toEqual([]);

  await discord.command({ user: stranger, channel: discord.direct(stranger), name: "help" });
  await discord.waitFor(`carrel allow discord:${stranger}`);
});
