import { pino } from "pino";
import { onTestFinished } from "vitest";
import { createSlackAdapter } from "../../../adapters/slack/adapter.ts";
import { notice } from "../../../src/chat/cards.ts";
import { loadSettings } from "../../../src/settings/settings.ts";
import { startSlack } from "../../support/slack/start-slack.ts";

/** The adapter alone against the stand-in, with an inbox that only collects. */
export async function slackWithAdapter({ env = {}, start = true, ...options } = {}) {
  const slack = await startSlack(options);
  const logged = [];
  const log = pino({ level: "trace" }, { write: (line) => logged.push(line) });
  const adapter = createSlackAdapter({ settings: loadSettings({ ...slack.env, ...env }), log });
  onTestFinished(() => adapter.stop());
  const events = [];
  const inbox = { accept: async (event) => void events.push(event) };
  if (start) await adapter.start(inbox);
  const place = { platform: "slack", workspace: "T0LAB", channel: slack.channel, direct: false };
  const partOf = async (text) => (await adapter.render(notice(text)))[0];
  const post = async (text, where = place, options = {}) =>
    adapter.post(where, await partOf(text), { key: text, repeated: false, ...options });
  const [admin, user] = slack.users;
  return { slack, adapter, inbox, events, logged, place, partOf, post, admin, user, channel: slack.channel };
}
