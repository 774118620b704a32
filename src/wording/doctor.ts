import type { Phrase } from "./phrase.ts";

export const doctorWords = {
  statuses: {
    ok: { en: "ok     ", zh: "正常" },
    warning: { en: "warning", zh: "注意" },
    fault: { en: "FAULT  ", zh: "故障" },
  },
  database: (version: string, schema: number | undefined): Phrase => ({
    en: `MongoDB ${version} answers, as a replica set, with schema ${schema}.`,
    zh: `MongoDB ${version} 响应正常，以副本集运行，结构版本为 ${schema}。`,
  }),
  needsDatabase: { en: "Not checked: mend the database first.", zh: "未检查：请先修复数据库。" },
  noModel: {
    en: "No model is set up, so notes and answers are extracts. Set OPENAI_API_KEY or OPENAI_BASE_URL.",
    zh: "尚未配置模型，笔记和回答将是原文摘录。请设置 OPENAI_API_KEY 或 OPENAI_BASE_URL。",
  },
  modelAnswers: (model: string, provider: string, tokens: number): Phrase => ({
    en: `${model} at ${provider} gave a structured reply. Carrel will use a context of ${tokens.toLocaleString("en-US")} tokens.`,
    zh: `${provider} 上的 ${model} 给出了结构化回复。Carrel 将使用 ${tokens} 个词元的上下文。`,
  }),
  smallContext: (tokens: number): Phrase => ({
    en: `Below ${tokens.toLocaleString("en-US")} tokens a paper is read in many pieces, which is slow. Raise the server's context size, and CARREL_CONTEXT_TOKENS if it is set.`,
    zh: `上下文不足 ${tokens} 个词元时，论文要分很多段来读，速度较慢。请调大服务器的上下文；如设置了 CARREL_CONTEXT_TOKENS，也请一并调大。`,
  }),
  noPlatform: {
    en: "None is set up, so Carrel works in the terminal alone. Set a platform's token, or CARREL_HTTP_PORT.",
    zh: "尚未配置任何平台，Carrel 只能在终端中使用。请设置某个平台的令牌，或 CARREL_HTTP_PORT。",
  },
  timedOut: (seconds: number): Phrase => ({
    en: `No answer in ${seconds} s. Check its address and the network, or wait longer with --timeout.`,
    zh: `${seconds} 秒内没有响应。请检查其地址和网络，或用 --timeout 延长等待。`,
  }),
  failed: (reason: string): Phrase => ({
    en: `The check failed (${reason}). Check its settings, then run \`carrel doctor\` again.`,
    zh: `检查失败（${reason}）。请检查相关设置，然后重新运行 \`carrel doctor\`。`,
  }),
};
