import type { Phrase } from "./phrase.ts";

export const literatureWords = {
  whatToSearch: (command: string): Phrase => ({
    en: `What shall I search for? Try \`${command} lightweight Transformers since 2023\`.`,
    zh: `要搜索什么？例如 \`${command} 2023 年以来的轻量级 Transformer\`。`,
  }),
  backwardDates: (from: string, until: string): Phrase => ({
    en: `No paper can be from ${from} or later and also from ${until} or earlier. Check the dates.`,
    zh: `没有论文能既不早于 ${from} 又不晚于 ${until}。请检查日期。`,
  }),
  outage: (services: string[]): Phrase => ({
    en: `I could not finish the search: ${services.join(", ")} did not answer. Try again in a few minutes.`,
    zh: `未能完成搜索：${services.join("、")} 没有响应。请过几分钟再试。`,
  }),
};
