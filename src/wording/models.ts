import type { Phrase } from "./phrase.ts";

export const modelWords = {
  unavailable: (provider: string, reason: string): Phrase => ({
    en: `The model at ${provider} is not answering (${reason}). Try again in a few minutes, or check OPENAI_BASE_URL.`,
    zh: `${provider} 的模型没有响应（${reason}）。请几分钟后重试，或检查 OPENAI_BASE_URL。`,
  }),
  timedOut: (provider: string): Phrase => ({
    en: `The model at ${provider} took too long. Try again, or raise CARREL_MODEL_TIMEOUT_MS.`,
    zh: `${provider} 的模型响应超时。请重试，或调高 CARREL_MODEL_TIMEOUT_MS。`,
  }),
  busy: (provider: string): Phrase => ({
    en: `The model at ${provider} is getting too many requests. Try again in a few minutes.`,
    zh: `${provider} 的模型请求过多。请几分钟后重试。`,
  }),
  quota: (provider: string): Phrase => ({
    en: `The model account at ${provider} is out of quota. Add credit there, then try again.`,
    zh: `${provider} 的模型账户额度已用完。请充值后重试。`,
  }),
  auth: (provider: string): Phrase => ({
    en: `${provider} did not accept the key. Check OPENAI_API_KEY.`,
    zh: `${provider} 不接受此密钥。请检查 OPENAI_API_KEY。`,
  }),
  notFound: (provider: string, model: string): Phrase => ({
    en: `${provider} has no model named ${model}. Check CARREL_MODEL and OPENAI_BASE_URL.`,
    zh: `${provider} 没有名为 ${model} 的模型。请检查 CARREL_MODEL 和 OPENAI_BASE_URL。`,
  }),
  noChatModel: (provider: string): Phrase => ({
    en: `${provider} lists no chat model. Load one there, or set CARREL_MODEL.`,
    zh: `${provider} 没有列出对话模型。请先加载一个，或设置 CARREL_MODEL。`,
  }),
  rejected: (provider: string, reason: string): Phrase => ({
    en: `${provider} rejected the request (${reason}). Check CARREL_MODEL and the other model settings.`,
    zh: `${provider} 拒绝了请求（${reason}）。请检查 CARREL_MODEL 等模型设置。`,
  }),
  context: {
    en: "The text did not fit in the model's context. Set CARREL_CONTEXT_TOKENS to its true size, or use a larger model.",
    zh: "文本超出了模型的上下文长度。请将 CARREL_CONTEXT_TOKENS 设为实际大小，或改用更大的模型。",
  },
  refused: {
    en: "The model refused this request. Reword it, or set CARREL_MODEL to another model.",
    zh: "模型拒绝了此请求。请换一种说法，或将 CARREL_MODEL 设为其他模型。",
  },
  cutOff: {
    en: "The model's reply was cut off. Try again, or ask for something shorter.",
    zh: "模型的回复被截断了。请重试，或要求更简短的内容。",
  },
  malformed: {
    en: "The model's reply could not be read. Try again, or set CARREL_MODEL to a stronger model.",
    zh: "无法解析模型的回复。请重试，或将 CARREL_MODEL 设为更强的模型。",
  },
};
