import { count, type Phrase } from "./phrase.ts";

interface ChangedPart {
  part: string;
  kind: "added" | "removed" | "revised" | "table";
  page?: number;
  sentencesAdded: number;
  sentencesRemoved: number;
}

function howChanged({ part, kind, sentencesAdded: added, sentencesRemoved: removed }: ChangedPart): Phrase {
  if (kind === "table") return { en: `Table ${part}: new or changed`, zh: `表 ${part}：新增或有改动` };
  if (kind === "added") return { en: `${part}: new section`, zh: `${part}：新增章节` };
  if (kind === "removed") return { en: `${part}: removed`, zh: `${part}：已删除` };
  if (added === 0) return { en: `${part}: ${count(removed, "sentence")} removed`, zh: `${part}：删去 ${removed} 句` };
  if (removed === 0) return { en: `${part}: ${count(added, "sentence")} added`, zh: `${part}：新增 ${added} 句` };
  const changed = Math.max(added, removed);
  return { en: `${part}: ${count(changed, "sentence")} changed`, zh: `${part}：改动 ${changed} 句` };
}

export const watchWords = {
  withdrawn: { en: "Withdrawn from arXiv:", zh: "已从 arXiv 撤回：" },
  afterWithdrawal: {
    en: "What I have said of it comes from an earlier version. Check the reason before you cite it.",
    zh: "我此前的笔记和回答依据的是较早的版本。引用前请先查看撤回原因。",
  },
  comment: (comment: string): Phrase => ({
    en: `The comment on arXiv: “${comment}”`,
    zh: `arXiv 上的说明：“${comment}”`,
  }),
  newVersion: (version: number): Phrase => ({
    en: `Version ${version} is on arXiv:`,
    zh: `arXiv 上已有第 ${version} 版：`,
  }),
  changedSince: (version: number): Phrase => ({
    en: `What changed since version ${version}:`,
    zh: `与第 ${version} 版相比的改动：`,
  }),
  change(change: ChangedPart): Phrase {
    const { en, zh } = howChanged(change);
    return change.page ? { en: `${en} (p. ${change.page})`, zh: `${zh}（第 ${change.page} 页）` } : { en, zh };
  },
  moreChanges: (more: number): Phrase => ({
    en: `and ${count(more, "smaller change")}`,
    zh: `另有 ${more} 处较小的改动`,
  }),
  noChange: (version: number): Phrase => ({
    en: `I found no change to its sentences or tables since version ${version}. I don't compare figures or references.`,
    zh: `与第 ${version} 版相比，未发现正文句子或表格有改动。插图和参考文献不在比较之列。`,
  }),
  notCompared: { en: "I could not compare it with an earlier version.", zh: "无法将它与较早的版本比较。" },
  readIt: (command: string): Phrase => ({
    en: `To read it, send \`${command}\`.`,
    zh: `要阅读新版，请发送 \`${command}\`。`,
  }),
  roundup: { en: "This week's most read and liked papers", zh: "本周读得最多、最受好评的论文" },
  tally({ readers, asked, up, down }: Record<"readers" | "asked" | "up" | "down", number>): Phrase {
    const votes = [up > 0 && `👍 ${up}`, down > 0 && `👎 ${down}`];
    const line = (read: string, wished: string): string =>
      ["", ...[readers > 0 && read, asked > 0 && wished, ...votes].filter(Boolean)].join(" · ");
    return {
      en: line(count(readers, "reader"), `${asked} asked for a read`),
      zh: line(`${readers} 人阅读`, `${asked} 人请求精读`),
    };
  },
  forJournalClub: { en: "Candidates for your next journal club.", zh: "可作为下次文献讨论会的候选。" },
};
