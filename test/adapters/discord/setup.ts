import { pino } from "pino";
import { onTestFinished } from "vitest";
import { createDiscordAdapter } from "../../../adapters/discord/adapter.ts";
import { notice } from "../../../src/chat/cards.ts";
import { loadSettings } from "../../../src/settings/settings.ts";
import { GUILD } from "../../support/discord/server-state.ts";
import { PROBE_USER, startDiscord } from "../../support/discord/start-discord.ts";

/** The adapter alone against the stand-in, with an inbox that only collects. */
export async function discordWithAdapter({ env = {}, start = true } = {}) {
  const discord = await startDiscord();
  const logged = [];
  const log = pino({ level: "trace" }, { write: (line) => logged.push(line) });
  const adapter = createDiscordAdapter({ settings: loadSettings({ ...discord.env, ...env }), log });
  onTestFinished(() => adapter.stop());
  const events = [];
  const inbox = {
    beforeStoring: async () => {},
    async accept(event) {
      if (event.sender.id === PROBE_USER) return;
      await inbox.beforeStoring(event);
      events.push(event);
    },
  };
  if (start) await adapter.start(inbox);
  const { channel, users } = discord;
  const place = { platform: "discord", workspace: GUILD, channel, direct: false };
  const partOf = async (card) => (await adapter.render(typeof card === "string" ? notice(card) : card))[0];
  const post = async (card, where = place, options = {}) =>
    adapter.post(where, await partOf(card), { key: JSON.stringify(card), repeated: false, ...options });
  const callsTo = (name) => discord.state.calls.filter((call) => call.name === name);
  return { discord, adapter, inbox, events, logged, place, partOf, post, callsTo, user: users[1], channel };
}
