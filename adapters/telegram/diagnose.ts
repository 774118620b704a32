import type { Finding } from "../../src/chat/adapter.ts";
import type { Phrase } from "../../src/wording/phrase.ts";
import { telegramWords } from "../../src/wording/telegram.ts";
import { knownGroups, membership } from "./chats.ts";
import { identify, isPassing, setupFailure, type TelegramClient } from "./client.ts";
import { foreignHost, webhookInfo } from "./webhook.ts";

const ok = (wording: Phrase): Finding => ({ status: "ok", wording });
const warning = (wording: Phrase): Finding => ({ status: "warning", wording });
const fault = (wording: Phrase): Finding => ({ status: "fault", wording });

/** It cannot look for a second poller: asking for updates would cut off the one that is running. */
async function checkReceiving(client: TelegramClient): Promise<Finding> {
  const info = await webhookInfo(client);
  const wanted = client.settings.TELEGRAM_WEBHOOK_URL;
  if (!wanted) {
    const host = await foreignHost(client, info);
    return host ? fault(telegramWords.foreignWebhook(host)) : ok(telegramWords.polling);
  }
  if (info.url !== wanted) return warning(telegramWords.webhookNotSet);
  // Telegram keeps its last error long after deliveries have recovered.
  const trouble = info.pending_update_count > 0 ? info.last_error_message : undefined;
  return trouble ? fault(telegramWords.webhookFailing(trouble)) : ok(telegramWords.webhookSet);
}

async function checkGroup(client: TelegramClient, channel: string, title: string): Promise<Finding> {
  const group = `${title} (telegram:${channel})`;
  try {
    const { isAdmin, canPost } = await membership(client, channel, client.botId);
    if (canPost) return isAdmin ? ok(telegramWords.adminIn(group)) : warning(telegramWords.notAdminIn(group));
  } catch (error) {
    if (isPassing(error)) throw error;
  }
  return fault(telegramWords.cannotPostIn(group));
}

export async function diagnose(client: TelegramClient): Promise<Finding[]> {
  const findings: Finding[] = [];
  try {
    const bot = await identify(client);
    findings.push(ok(telegramWords.signedIn(bot.username)));
    if (!bot.can_join_groups) findings.push(warning(telegramWords.groupsOff));
    findings.push(bot.can_read_all_group_messages ? ok(telegramWords.privacyOff) : warning(telegramWords.privacyOn));
    findings.push(await checkReceiving(client));
    for (const { channel, title } of await knownGroups(client.db))
      findings.push(await checkGroup(client, channel, title));
  } catch (error) {
    findings.push(fault(setupFailure(error).wording));
  }
  return findings;
}
