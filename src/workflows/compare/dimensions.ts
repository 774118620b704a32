import { dimensionNames } from "../../wording/compare.ts";
import type { Language } from "../../wording/phrase.ts";
import type { Topic } from "../grounding/topics.ts";

export interface Dimension {
  label: string;
  /** Set for the usual ones. A user's own column has only its label. */
  kind?: Kind;
}

type Kind = keyof typeof dimensionNames;

interface Guide {
  names: RegExp;
  /** What the model is asked. */
  question: string;
  /** What its passages are searched by. */
  words: string;
  topic?: Topic;
}

export const GUIDES: Record<Kind, Guide> = {
  problem: {
    names: /^(?:problems?|motivations?|(?:研究)?问题|动机)$/i,
    question: "the problem that it addresses",
    words: "problem challenge goal 问题 挑战",
    topic: "problem",
  },
  method: {
    names: /^(?:method(?:s|ology)?|approach(?:es)?|方法)$/i,
    question: "its own method",
    words: "propose method approach 提出 方法",
    topic: "method",
  },
  data: {
    names: /^(?:data|data ?sets?|数据集?)$/i,
    question: "the data or subjects that it uses, with their size",
    words: "dataset corpus benchmark participants samples 数据集 样本",
  },
  results: {
    names: /^(?:results?|findings?|(?:实验)?结果)$/i,
    question: "its main results, with numbers and what they were measured on",
    words: "results achieves outperforms accuracy score test 结果 准确率",
    topic: "results",
  },
  cost: {
    names: /^(?:costs?|compute|成本|开销|代价)$/i,
    question: "what its method costs in time, hardware, size or money",
    words: "training time hours days GPUs parameters memory FLOPs latency cost 耗时 参数量 开销",
  },
  limits: {
    names: /^(?:limits?|limitations?|weakness(?:es)?|局限性?|不足)$/i,
    question: "the limits of its own work that it states",
    words: "limitation drawback future work 局限 不足",
    topic: "limitations",
  },
};

export const MOST_DIMENSIONS = 10;
const KINDS = Object.keys(GUIDES) as Kind[];

/** The columns with these names, each once, or the usual six. */
export function dimensionsFor(names: string[], language: Language): Dimension[] {
  const labels = names.map((name) => name.replace(/\s+/g, " ").trim()).filter(Boolean);
  if (labels.length === 0) return KINDS.map((kind) => ({ kind, label: dimensionNames[kind][language] }));
  const all = labels.map((label): Dimension => {
    const kind = KINDS.find((one) => GUIDES[one].names.test(label));
    return kind ? { kind, label: dimensionNames[kind][language] } : { label };
  });
  return [...new Map(all.map((one) => [one.label.toLowerCase(), one])).values()];
}

export const searchWords = ({ kind, label }: Dimension): string => (kind ? GUIDES[kind].words : label);
