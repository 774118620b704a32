import { count, type Phrase, platformList } from "./phrase.ts";

export const accessWords = {
  stranger: (allowance: string): Phrase => ({
    en: `This Carrel is private. To use it here, ask whoever runs it to run \`carrel allow ${allowance}\`.`,
    zh: `这个 Carrel 不对外开放。如需在此使用，请让它的管理员运行 \`carrel allow ${allowance}\`。`,
  }),
  operatorsOnly: { en: "Only whoever runs this Carrel can do that.", zh: "只有这个 Carrel 的管理员可以这样做。" },
  badAllowance: (given: string): Phrase => ({
    en: `"${given}" is not an id. Write it as \`discord:ID\` or \`telegram:ID\`; I tell a stranger theirs when they first write to me.`,
    zh: `“${given}”不是有效的编号。请写成 \`discord:ID\` 或 \`telegram:ID\`；陌生人第一次发消息时，我会告知其编号。`,
  }),
  allowed: (keys: string[]): Phrase => ({
    en: `Allowed ${keys.join(", ")}. They can use Carrel now.`,
    zh: `已允许 ${keys.join("、")}，现在即可使用 Carrel。`,
  }),
  denied: (keys: string[], tokens: number): Phrase => ({
    en: `No longer allowed: ${keys.join(", ")}. Their papers are kept.${tokens > 0 ? ` I revoked ${count(tokens, "API token")}.` : ""}`,
    zh: `已取消允许：${keys.join("、")}。其论文仍会保留。${tokens > 0 ? `已撤销 ${tokens} 个 API 令牌。` : ""}`,
  }),
  notOnList: (keys: string[], allow: string): Phrase => ({
    en: `Not on the list: ${keys.join(", ")}. The list is unchanged; \`${allow}\` shows it.`,
    zh: `不在名单上：${keys.join("、")}。名单未作更改，可用 \`${allow}\` 查看。`,
  }),
  allowedBySetting: (key: string): Phrase => ({
    en: `${key} is in CARREL_ALLOW. Take it out of that setting, and restart Carrel.`,
    zh: `${key} 写在 CARREL_ALLOW 中。请从该设置中删除，然后重启 Carrel。`,
  }),
  allowedList: (keys: string[]): Phrase => ({
    en:
      keys.length > 0
        ? `Allowed: ${keys.join(", ")}.`
        : "No one is allowed on Discord or Telegram yet. Add an id, as in `carrel allow telegram:12345`.",
    zh:
      keys.length > 0
        ? `已允许：${keys.join("、")}。`
        : "Discord 和 Telegram 上尚未允许任何人。请加上编号，例如 `carrel allow telegram:12345`。",
  }),
  listInDirect: { en: "Ask me for that list in a direct message.", zh: "请私信向我索取这份名单。" },
  linkInDirect: {
    en: "A link code is a secret, so ask me for one in a direct message.",
    zh: "关联码需要保密，请私信向我索取。",
  },
  linkCode: (code: string, minutes: number): Phrase => ({
    en: `From your other account, send me \`link ${code}\` within ${minutes} minutes. Give this code to no one: whoever uses it shares your library for good.`,
    zh: `请在 ${minutes} 分钟内用你的另一个账号向我发送 \`link ${code}\`。不要把它告诉别人：使用它的人将永久共用你的文库。`,
  }),
  badCode: {
    en: "That code is wrong, used or out of date. Send `link` from your other account for a new one.",
    zh: "这个关联码有误、已用过或已过期。请用另一个账号发送 `link` 获取新的。",
  },
  alreadyLinked: {
    en: "That code came from this library. Get a new one, and send it from your other account.",
    zh: "这个关联码来自当前文库。请重新获取，并用另一个账号发送。",
  },
  linked: (platforms: string[], papers: number): Phrase => ({
    en: `Linked. You have one library, of ${count(papers, "paper")}, on ${platformList(platforms, "en")}.`,
    zh: `已关联。你在 ${platformList(platforms, "zh")} 上共用一个文库，共 ${papers} 篇论文。`,
  }),
};
