import { count, type Phrase } from "./phrase.ts";

const whole = (amount: number): string => amount.toLocaleString("en-US");

/** A single call often costs less than a cent, so small sums keep two figures. */
export function money(amount: number, currency: string): string {
  const digits =
    amount > 0 && amount < 0.1
      ? { maximumSignificantDigits: 2 }
      : { minimumFractionDigits: 2, maximumFractionDigits: 2 };
  return `${amount.toLocaleString("en-US", digits)} ${currency}`;
}

export const budgetWords = {
  amount: (unit: "tokens" | "cost", amount: number, currency: string): Phrase =>
    unit === "cost"
      ? { en: money(amount, currency), zh: money(amount, currency) }
      : { en: `${whole(amount)} model tokens`, zh: `${whole(amount)} 个模型 token` },
  dailyBudget: (scope: "person" | "channel", limit: Phrase, hours: number): Phrase => ({
    en: `This would pass ${scope === "person" ? "your" : "this channel's"} daily budget of ${limit.en}. Try again after 00:00 UTC, within ${hours} h.`,
    zh: `此请求会超出${scope === "person" ? "你" : "本频道"}每天 ${limit.zh} 的额度。请在 UTC 00:00 之后（${hours} 小时内）重试。`,
  }),
  monthlyCap: (limit: Phrase, setting: string): Phrase => ({
    en: `This would pass Carrel's monthly cap of ${limit.en}. Try again next month, or ask whoever runs Carrel to raise ${setting}.`,
    zh: `此请求会超出 Carrel 每月 ${limit.zh} 的上限。请下月重试，或请 Carrel 的管理员调高 ${setting}。`,
  }),
  priceUnknown: (model: string, setting: string): Phrase => ({
    en: `${model} has no price, so I cannot keep to ${setting} and have not called it. Whoever runs Carrel can add it to CARREL_PRICES, as \`${model}=0\` if it is free.`,
    zh: `${model} 没有价格，无法遵守 ${setting}，因此未调用它。Carrel 的管理员可将其加入 CARREL_PRICES；若免费，写作 \`${model}=0\`。`,
  }),
  restricted: (command: string, account: string): Phrase => ({
    en: `\`${command}\` is kept for some people here. To use it, ask whoever runs Carrel to add \`${account}\` to CARREL_RESTRICTED_TO.`,
    zh: `\`${command}\` 仅限部分人使用。如需使用，请让 Carrel 的管理员把 \`${account}\` 加入 CARREL_RESTRICTED_TO。`,
  }),
};

export const usageWords = {
  titles: {
    person: { en: "Your use of models", zh: "你的模型用量" },
    channel: { en: "This channel's use of models", zh: "本频道的模型用量" },
    installation: { en: "All use of models", zh: "全部模型用量" },
  },
  ofChannel: (channel: string): Phrase => ({ en: `Use of models in ${channel}`, zh: `${channel} 的模型用量` }),
  spans: { day: { en: "Today", zh: "今天" }, month: { en: "This month", zh: "本月" } },
  nothing: { en: "nothing", zh: "无" },
  spent: (tokens: number, calls: number, cost: Phrase): Phrase => ({
    en: `${count(tokens, "token")} in ${count(calls, "call")}, ${cost.en}`,
    zh: `${whole(calls)} 次调用，${whole(tokens)} 个 token，${cost.zh}`,
  }),
  cost(cost: number, isPartial: boolean, currency: string): Phrase {
    const sum = money(cost, currency);
    if (!isPartial) return { en: sum, zh: sum };
    return cost > 0 ? { en: `at least ${sum}`, zh: `至少 ${sum}` } : { en: "cost unknown", zh: "费用未知" };
  },
  left(span: "day" | "month", unit: "tokens" | "cost", left: number, limit: number, currency: string): Phrase {
    const [rest, all] = [left, limit].map((amount) => (unit === "cost" ? money(amount, currency) : whole(amount)));
    return {
      en: `Left ${span === "day" ? "today" : "this month"}: ${rest} of ${all}${unit === "cost" ? "" : " tokens"}`,
      zh: `${span === "day" ? "今天" : "本月"}剩余：${rest}（共 ${all}${unit === "cost" ? "" : " 个 token"}）`,
    };
  },
  noCap: { en: "No monthly cap is set (CARREL_MONTHLY_COST).", zh: "未设置每月上限（CARREL_MONTHLY_COST）。" },
  latest: { en: "Latest requests", zh: "最近的请求" },
  topPeople: { en: "People who used most this month", zh: "本月用量最多的人" },
  topChannels: { en: "Channels that used most this month", zh: "本月用量最多的频道" },
  unpriced: (models: string[]): Phrase => ({
    en: `No price was set for ${models.join(", ")} (CARREL_PRICES), so costs leave those calls out.`,
    zh: `${models.join("、")} 当时未设置价格（CARREL_PRICES），费用中不含这些调用。`,
  }),
  inUtc: { en: "Days and months are in UTC.", zh: "日期按 UTC 计算。" },
  choices: (usage: string): Phrase => ({
    en: `\`${usage}\` shows your own use, \`${usage} channel\` a channel's, and \`${usage} all\` everyone's, for operators.`,
    zh: `\`${usage}\` 显示你的用量，\`${usage} channel\` 显示频道的用量，\`${usage} all\` 向管理员显示全部用量。`,
  }),
  notAChannel: (usage: string): Phrase => ({
    en: `This is a direct chat. Send it in the channel; an operator can also name one, as in \`${usage} channel slack:C0123\`.`,
    zh: `这里是私聊。请在频道中发送；管理员也可指定频道，如 \`${usage} channel slack:C0123\`。`,
  }),
  operatorsOnly: (usage: string): Phrase => ({
    en: `Only whoever runs Carrel can see that. \`${usage}\` shows your own use.`,
    zh: `只有 Carrel 的管理员可以查看。\`${usage}\` 可显示你自己的用量。`,
  }),
  allInDirect: {
    en: "That names people, so ask me for it in a direct message.",
    zh: "其中包含人名，请私信向我索取。",
  },
};
