import type { Phrase } from "./phrase.ts";

export const discordWords = {
  textOption: (usage: string): Phrase => ({ en: usage, zh: `用法：${usage}` }),
  fileOption: { en: "A file from your device", zh: "你设备上的文件" },
  received: { en: "Received.", zh: "已收到。" },
  notStored: {
    en: "I could not record that, so nothing was done. Try again in a minute.",
    zh: "我未能记录这次操作，因此没有执行。请一分钟后重试。",
  },
  tokenRefused: {
    en: "Discord refused DISCORD_BOT_TOKEN. In the developer portal, open Bot, choose Reset Token and copy the new one (see docs/discord.md).",
    zh: "Discord 拒绝了 DISCORD_BOT_TOKEN。请在开发者门户打开 Bot 页面，点击 Reset Token 并复制新令牌，详见 docs/discord.md。",
  },
  intentOff: {
    en: "Discord does not let Carrel read messages. In the developer portal, open Bot, turn on Message Content Intent, then restart Carrel.",
    zh: "Discord 不允许 Carrel 读取消息。请在开发者门户打开 Bot 页面，开启 Message Content Intent，然后重启 Carrel。",
  },
  refused: (reason: string): Phrase => ({
    en: `Discord turned Carrel away (${reason}). Run \`carrel doctor\`, then restart Carrel.`,
    zh: `Discord 拒绝了 Carrel（${reason}）。请运行 \`carrel doctor\`，然后重启 Carrel。`,
  }),
  unreachable: (reason: string): Phrase => ({
    en: `Discord did not answer (${reason}). Check the network and DISCORD_API_URL, then try again.`,
    zh: `Discord 没有响应（${reason}）。请检查网络和 DISCORD_API_URL 后重试。`,
  }),
  tokenWorks: (name: string): Phrase => ({
    en: `Discord accepts the token of ${name}.`,
    zh: `Discord 已接受 ${name} 的令牌。`,
  }),
  intentOn: { en: "Message Content Intent is on.", zh: "Message Content Intent 已开启。" },
  endpointSet: {
    en: "Discord sends commands and buttons to another address. In the developer portal, open General Information and clear Interactions Endpoint URL.",
    zh: "Discord 正把命令和按钮操作发往其他地址。请在开发者门户打开 General Information，清空 Interactions Endpoint URL。",
  },
  noServer: {
    en: "Carrel is in no Discord server. Add it to one with the invite link.",
    zh: "Carrel 尚未加入任何 Discord 服务器。请通过邀请链接添加。",
  },
  permissionsHeld: (server: string, id: string): Phrase => ({
    en: `Carrel's roles in ${server} (discord:${id}) have every permission it needs.`,
    zh: `Carrel 在 ${server}（discord:${id}）中的身份组拥有全部所需权限。`,
  }),
  permissionsMissing: (server: string, names: string[]): Phrase => ({
    en: `In ${server}, Carrel lacks ${names.join(", ")}. Open the invite link again, or edit its role under Server Settings, Roles.`,
    zh: `Carrel 在 ${server} 中缺少权限：${names.join("、")}。请重新打开邀请链接，或在“服务器设置 > 身份组”中修改。`,
  }),
  invite: (address: string): Phrase => ({ en: `Discord invite link: ${address}`, zh: `Discord 邀请链接：${address}` }),
  tooLargeToSend: (name: string, megabytes: number): Phrase => ({
    en: `${name} is larger than the ${megabytes} MB that Discord takes. Ask for less at once, or use Carrel's command line.`,
    zh: `${name} 超过了 Discord 的 ${megabytes} MB 上限。请缩小范围，或使用 Carrel 命令行。`,
  }),
  fileTooLarge: (name: string, megabytes: number): Phrase => ({
    en: `${name} is over my limit of ${megabytes} MB. Send a smaller copy, or a link to the paper.`,
    zh: `${name} 超过了我的 ${megabytes} MB 上限。请发送较小的副本或论文链接。`,
  }),
  fileGone: (name: string): Phrase => ({
    en: `Discord no longer has ${name}. Send it again.`,
    zh: `Discord 上已没有 ${name}。请重新发送。`,
  }),
  fileElsewhere: (name: string): Phrase => ({
    en: `${name} is kept outside Discord, where I cannot fetch it. Upload the file itself.`,
    zh: `${name} 存放在 Discord 之外，我无法获取。请直接上传文件。`,
  }),
  downloadFailed: (name: string, reason: string): Phrase => ({
    en: `Discord did not deliver ${name} (${reason}). Send it again in a few minutes.`,
    zh: `未能从 Discord 下载 ${name}（${reason}）。请过几分钟再发送一次。`,
  }),
};
