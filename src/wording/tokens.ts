import { count, type Phrase } from "./phrase.ts";

export const tokenWords = {
  issued: {
    en: "Here is your API token. It acts as you, so keep it secret. I cannot show it again.",
    zh: "这是你的 API 令牌。持有它即可代表你操作，请妥善保密。我无法再次显示它。",
  },
  howToUse: (revoke: string): Phrase => ({
    en: `Send it as \`Authorization: Bearer TOKEN\`. \`${revoke}\` ends it.`,
    zh: `请以 \`Authorization: Bearer TOKEN\` 的形式发送。用 \`${revoke}\` 可撤销。`,
  }),
  directOnly: {
    en: "Tokens are secret, so ask for them in a direct message with me.",
    zh: "令牌需要保密，请私信我来管理。",
  },
  notByToken: {
    en: "A token cannot issue another. Run `carrel token`, or ask in a direct message.",
    zh: "不能用令牌签发新令牌。请运行 `carrel token`，或私信申请。",
  },
  choices: (token: string): Phrase => ({
    en: `Type \`${token} new NAME\`, \`${token} list\` or \`${token} revoke ID\`.`,
    zh: `请输入 \`${token} new 名称\`、\`${token} list\` 或 \`${token} revoke ID\`。`,
  }),
  none: (token: string): Phrase => ({
    en: `You have no API tokens. \`${token}\` issues one.`,
    zh: `你还没有 API 令牌。用 \`${token}\` 可签发一个。`,
  }),
  history: (issued: string, used: string | undefined): Phrase => ({
    en: `(issued ${issued}, ${used ? `last used ${used}` : "never used"})`,
    zh: `（${issued} 签发，${used ? `最近使用于 ${used}` : "从未使用"}）`,
  }),
  revoked: (tokens: number): Phrase => ({ en: `Revoked ${count(tokens, "token")}.`, zh: `已撤销 ${tokens} 个令牌。` }),
  noSuchToken: (token: string): Phrase => ({
    en: `You have no such token. \`${token} list\` shows yours.`,
    zh: `你没有这个令牌。用 \`${token} list\` 可查看你的令牌。`,
  }),
};

export const clearWords = {
  cleared: {
    en: "I've forgotten your questions here and which papers we were on. The library is unchanged.",
    zh: "我已忘记你在这里提过的问题和正在讨论的论文。文库保持不变。",
  },
  needsThread: {
    en: "Clearing is for one conversation. Ask for it in the thread, or in reply to one of my messages.",
    zh: "清除只对单个对话有效。请在讨论串里使用，或回复我的某条消息。",
  },
};
