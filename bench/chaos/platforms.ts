import { setTimeout as sleep } from "node:timers/promises";
import { USERS as DISCORD_USERS, GUILD } from "../../test/support/discord/server-state.ts";
import { startDiscord } from "../../test/support/discord/start-discord.ts";
import { startSlack } from "../../test/support/slack/start-slack.ts";
import { USERS as SLACK_USERS } from "../../test/support/slack/workspace.ts";
import { startTelegram } from "../../test/support/telegram/start-telegram.ts";

/** Longer than a gateway goes on trying to store an event while the primary changes. */
const STORE_PATIENCE_MS = 12_000;

async function eventually(holds, patienceMs) {
  for (const until = Date.now() + patienceMs; Date.now() < until; await sleep(100)) if (await holds()) return true;
  return false;
}

/**
 * The three stand-ins, each with `place(number, isDirect)`, which adds a person and a chat of their own, and
 * `send(kind, action, twice)`. That resolves to a function which says whether Carrel has acknowledged the action.
 */
export async function startPlatforms(db, mostPeople) {
  const [slack, discord, telegram] = await Promise.all([
    startSlack(),
    startDiscord({ probes: false }),
    startTelegram(),
  ]);
  const numbers = Array.from({ length: mostPeople }, (_, at) => 1000 + at);
  const act = (chat, kind, action, twice) => {
    const acting = chat[kind](action);
    if (twice) chat.redeliverLast().catch(() => {});
    return acting;
  };
  // Discord's gateway lists a server's channels when it connects.
  for (const number of numbers) {
    const id = `2${number}`;
    discord.state.channels.set(id, { id, type: 0, guild_id: GUILD, name: `lab-${id}`, permission_overwrites: [] });
  }
  const allowed = [`discord:${GUILD}`, ...numbers.flatMap((number) => [`discord:${number}`, `telegram:${number}`])];

  const platforms = [
    {
      chat: slack,
      place(number, isDirect) {
        const user = `U${number}`;
        const channel = isDirect ? slack.direct(user) : `C${number}`;
        SLACK_USERS.push(user);
        slack.workspace.joined.add(channel).add(slack.direct(user));
        return { user, channel };
      },
      send: (kind, action, twice) =>
        act(slack, kind, action, twice).then(
          (id) => () => !slack.abandoned.some(({ ts }) => ts === id),
          () => () => false,
        ),
    },
    {
      chat: discord,
      place(number, isDirect) {
        const user = String(number);
        DISCORD_USERS.push(user);
        return { user, channel: isDirect ? discord.direct(user) : `2${number}` };
      },
      async send(kind, action, twice) {
        const acting = act(discord, kind, action, twice);
        // A message takes no acknowledgement, so it counts from when it is stored.
        const interaction = kind === "say" ? undefined : [...discord.state.interactions.values()].at(-1);
        const stored = interaction ? undefined : { channel: /^discord/, messageId: await acting };
        const taken = interaction
          ? await eventually(() => interaction.response, 3500)
          : await eventually(() => db.collection("events").findOne(stored), STORE_PATIENCE_MS);
        // Such a receipt asks the person to send the command again.
        return () => taken && !/is slow just now/.test(interaction?.response.data?.content);
      },
    },
    {
      chat: telegram,
      place(number, isDirect) {
        const user = String(number);
        telegram.addChat(user, "private");
        return { user, channel: isDirect ? user : telegram.addChat(`-100300000${number}`, "supergroup").id };
      },
      // Telegram keeps an update until it is confirmed, so each is owed an ending.
      send: (kind, action, twice) =>
        act(telegram, kind, action, twice).then(
          () => () => true,
          () => () => true,
        ),
    },
  ];
  const env = { ...slack.env, ...discord.env, ...telegram.env, CARREL_ALLOW: allowed.join() };
  return { platforms, numbers, env };
}
