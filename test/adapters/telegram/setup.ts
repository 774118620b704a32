import { pino } from "pino";
import { onTestFinished } from "vitest";
import { createTelegramAdapter } from "../../../adapters/telegram/adapter.ts";
import { notice } from "../../../src/chat/cards.ts";
import { loadSettings } from "../../../src/settings/settings.ts";
import { testDatabase } from "../../support/database.ts";
import { startTelegram } from "../../support/telegram/start-telegram.ts";

/** The adapter alone against the stand-in, with an inbox that only collects and a log that hides nothing. */
export async function telegramWithAdapter({ env = {}, start = true, ...options } = {}) {
  const telegram = await startTelegram(options);
  const { db } = await testDatabase();
  const logged = [];
  const log = pino({ level: "trace" }, { write: (line) => logged.push(line) });
  function another(changes = {}) {
    const settings = loadSettings({ CARREL_RETRY_MS: "20", ...telegram.env, ...env, ...changes });
    const made = createTelegramAdapter({ db, settings, log });
    onTestFinished(() => made.stop());
    return made;
  }
  const adapter = another();
  const events = [];
  const inbox = { accept: async (event) => void events.push(event) };
  if (start) await adapter.start(inbox);
  const { channel } = telegram;
  const place = { platform: "telegram", workspace: channel, channel, direct: false };
  const partOf = async (text) => (await adapter.render(notice(text)))[0];
  const post = async (text, where = place) => adapter.post(where, await partOf(text));
  const [admin, user] = telegram.users;
  return { telegram, adapter, another, inbox, events, logged, place, partOf, post, admin, user, channel };
}

export const pdf = (name) => ({ name, bytes: Buffer.from(`%PDF-${name}`) });
