export const peopleSummaries = {
  language: { en: "Choose your language, or the channel's", zh: "选择你或本频道的语言" },
  link: { en: "Join your accounts on several platforms into one library", zh: "把你在多个平台的账号并入同一个文库" },
  allow: {
    en: "Let a Discord or Telegram server, chat or person use Carrel",
    zh: "允许某个 Discord 或 Telegram 服务器、群组或用户使用",
  },
  deny: { en: "Take back what allow gave", zh: "撤销 allow 给予的许可" },
  token: { en: "Issue, list or revoke your API tokens", zh: "签发、列出或撤销你的 API 令牌" },
  help: { en: "List what Carrel can do", zh: "列出 Carrel 的功能" },
};
