import { honestReply, promptSentences } from "./scripted-model.ts";

/** Replies for a comparison, written from nothing but the prompt. */

const CUES = [
  [/problem/, /\b(problem|challenge|however|although)\b|问题/i],
  [/its own method/, /\bwe (use|propose|present|introduce)\b|提出/i],
  [/the data/, /\b(data ?set|corpus|participants)\b|数据集/i],
  [/main results/, /\b(reaches|achieves|outperforms)\b|达到/i],
  [/costs/, /\b(GPUs?|hours|days)\b|小时/],
  [/limits/, /\b(limitation|only|cannot)\b|局限/i],
];
const MEASURE = /(\w+) reaches ([\d.]+)(%| ms)? (\w+) on the ([\w-]+) (test|dev) set/;
const VERDICT = /\bPruning (does not improve|improves)\b/;

const userText = (messages) => messages.findLast(({ role }) => role === "user").content;

function cells({ messages }) {
  const prompt = userText(messages);
  const sentences = promptSentences(prompt);
  const lead = prompt.includes("claims in Chinese") ? "论文指出：" : "The paper reports: ";
  const columns = [...prompt.slice(prompt.lastIndexOf("Columns:")).matchAll(/^(\d+)\. (.*)$/gm)];
  return {
    cells: columns.flatMap(([, column, asked]) => {
      const cue = CUES.find(([name]) => name.test(asked))?.[1] ?? new RegExp(RegExp.escape(asked), "i");
      const found = sentences.filter(
        ({ text }) => cue.test(text) || (/main results/.test(asked) && VERDICT.test(text)),
      );
      return found
        .slice(0, 2)
        .map(({ key, text }) => ({ column: Number(column), evidence: [{ key, quote: text }], text: lead + text }));
    }),
    numbers: sentences.flatMap(({ key, text }) => {
      const [found, system, value, unit = "", metric, dataSet, split] = MEASURE.exec(text) ?? [];
      return found ? [{ key, quote: text, system, metric, dataSet, split, value, unit: unit.trim() }] : [];
    }),
  };
}

function findings({ messages }) {
  const lines = [...userText(messages).matchAll(/^(\d+)\. (.*)$/gm)];
  const saying = (pattern) => lines.filter(([, , text]) => pattern.test(text)).map(([, number]) => Number(number));
  const [yes, no] = [saying(/Pruning improves|^\(agreement/), saying(/Pruning does not improve/)];
  const opposed = no.length > 0 ? [yes[0] ?? no[0], no[0]] : saying(/^\(contradiction/);
  return {
    findings: [
      { statements: yes, kind: "agreement", text: "They find that pruning helps accuracy." },
      { statements: opposed, kind: "contradiction", text: "They differ on whether pruning helps." },
    ],
  };
}

const COMPARER = { compare_cells: cells, compare_findings: findings };

export const comparingReply = (call) => (COMPARER[call.purpose] ?? honestReply)(call);
