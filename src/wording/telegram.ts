import type { Phrase } from "./phrase.ts";

export const telegramWords = {
  offer: { en: "Read this paper?", zh: "要阅读这篇论文吗？" },
  readButton: { en: "Read", zh: "阅读" },
  openPrivateChat: {
    en: "I can't message you privately yet. Open a chat with me, press Start, then ask again.",
    zh: "我还不能私信你。请打开与我的私聊并点击“开始”，然后再试一次。",
  },
  uploadTooLarge: (name: string, megabytes: number): Phrase => ({
    en: `${name} is past Telegram's limit of ${megabytes} MB. Ask for less at a time.`,
    zh: `${name} 超过了 Telegram 的 ${megabytes} MB 上限。请分批获取。`,
  }),
  pastTelegramLimit: (name: string, megabytes: number): Phrase => ({
    en: `Telegram lets bots download only ${megabytes} MB, and ${name} is larger. Send a link to it, its DOI or arXiv id, or a smaller copy.`,
    zh: `Telegram 只允许机器人下载 ${megabytes} MB 以内的文件，${name} 超过了上限。请发送它的链接、DOI、arXiv 编号或较小的副本。`,
  }),
  fileTooLarge: (name: string, megabytes: number): Phrase => ({
    en: `${name} is larger than the limit of ${megabytes} MB. Send a smaller copy, or only the pages you need.`,
    zh: `${name} 超过了 ${megabytes} MB 的上限。请发送较小的副本，或只发送需要的页面。`,
  }),
  downloadFailed: (name: string, reason: string): Phrase => ({
    en: `Telegram did not deliver ${name} (${reason}). Send it again in a few minutes.`,
    zh: `未能从 Telegram 下载 ${name}（${reason}）。请过几分钟再发送一次。`,
  }),
  tokenRefused: (reason: string): Phrase => ({
    en: `Telegram refused TELEGRAM_BOT_TOKEN (${reason}). Send /token to @BotFather and copy it again.`,
    zh: `Telegram 拒绝了 TELEGRAM_BOT_TOKEN（${reason}）。请向 @BotFather 发送 /token 并重新复制。`,
  }),
  unreachable: (reason: string): Phrase => ({
    en: `Telegram did not answer (${reason}). Check the network and TELEGRAM_API_URL, then try again.`,
    zh: `Telegram 没有响应（${reason}）。请检查网络和 TELEGRAM_API_URL 后重试。`,
  }),
  cannotListen: (address: string, reason: string): Phrase => ({
    en: `Carrel could not listen for Telegram on ${address} (${reason}). Change TELEGRAM_HOST or TELEGRAM_PORT.`,
    zh: `Carrel 无法在 ${address} 上监听 Telegram（${reason}）。请修改 TELEGRAM_HOST 或 TELEGRAM_PORT。`,
  }),
  webhookRefused: (reason: string): Phrase => ({
    en: `Telegram refused TELEGRAM_WEBHOOK_URL (${reason}). Use a public https address on port 443, 80, 88 or 8443, or unset it to poll.`,
    zh: `Telegram 拒绝了 TELEGRAM_WEBHOOK_URL（${reason}）。请使用端口为 443、80、88 或 8443 的公网 https 地址，或取消该设置改用轮询。`,
  }),
  foreignWebhook: (host: string): Phrase => ({
    en: `Telegram sends this bot's messages to a webhook at ${host}, so Carrel cannot poll. Give Carrel a bot of its own, or delete the webhook (see docs/telegram.md).`,
    zh: `Telegram 正把该机器人的消息发往 ${host} 上的 webhook，Carrel 无法轮询。请为 Carrel 单独创建机器人，或删除该 webhook（详见 docs/telegram.md）。`,
  }),
  conflict: {
    en: "Another program is taking this Telegram bot's messages. Stop it, or give Carrel a bot of its own.",
    zh: "另一个程序正在接收该 Telegram 机器人的消息。请停止它，或为 Carrel 单独创建机器人。",
  },
  signedIn: (username: string): Phrase => ({
    en: `Telegram accepts the token of @${username}. Add it to a group at https://t.me/${username}?startgroup=true`,
    zh: `Telegram 已接受 @${username} 的令牌。将它加入群组：https://t.me/${username}?startgroup=true`,
  }),
  groupsOff: {
    en: "The bot cannot be added to groups. Send /setjoingroups to @BotFather and choose Enable.",
    zh: "该机器人无法加入群组。请向 @BotFather 发送 /setjoingroups 并选择 Enable。",
  },
  privacyOff: { en: "Privacy mode is off, so dropped PDFs arrive.", zh: "隐私模式已关闭，可以收到群里的 PDF。" },
  privacyOn: {
    en: "Privacy mode is on, so Carrel sees PDFs and links only in groups where it is an admin. Make it one, or send /setprivacy to @BotFather, choose Disable, and add the bot to the group again.",
    zh: "隐私模式已开启，Carrel 只有在担任管理员的群里才能看到 PDF 和链接。请将它设为管理员，或向 @BotFather 发送 /setprivacy 并选择 Disable，再重新把它加入群组。",
  },
  polling: { en: "No webhook stands in the way of polling.", zh: "没有妨碍轮询的 webhook。" },
  webhookSet: { en: "Telegram has Carrel's webhook.", zh: "Telegram 已登记 Carrel 的 webhook。" },
  webhookNotSet: {
    en: "Telegram does not have TELEGRAM_WEBHOOK_URL yet. Run `carrel serve`, which registers it.",
    zh: "Telegram 尚未登记 TELEGRAM_WEBHOOK_URL。请运行 `carrel serve` 完成登记。",
  },
  webhookFailing: (reason: string): Phrase => ({
    en: `Telegram cannot deliver to the webhook (${reason}). Check that Carrel is running and that TELEGRAM_WEBHOOK_URL leads to TELEGRAM_PORT.`,
    zh: `Telegram 无法投递到 webhook（${reason}）。请确认 Carrel 正在运行，且 TELEGRAM_WEBHOOK_URL 转发到 TELEGRAM_PORT。`,
  }),
  adminIn: (group: string): Phrase => ({ en: `Carrel is an admin of ${group}.`, zh: `Carrel 是 ${group} 的管理员。` }),
  notAdminIn: (group: string): Phrase => ({
    en: `Carrel is not an admin of ${group}, so reactions do not arrive and it offers a button instead. To change that, add it under the group's Administrators.`,
    zh: `Carrel 不是 ${group} 的管理员，收不到表情回应，会改用按钮。如需更改，请在群组的“管理员”中添加它。`,
  }),
  cannotPostIn: (group: string): Phrase => ({
    en: `Carrel cannot post in ${group}. Add it to the group again, or lift its restrictions.`,
    zh: `Carrel 无法在 ${group} 发言。请重新将它加入群组，或解除对它的限制。`,
  }),
};
