import type { Phrase } from "./phrase.ts";

export const encoderWords = {
  serverFailed: (provider: string, reason: string): Phrase => ({
    en: `The embedding server at ${provider} failed (${reason}). Check CARREL_EMBEDDING_BASE_URL, CARREL_EMBEDDING_MODEL and its key.`,
    zh: `${provider} 的嵌入服务出错（${reason}）。请检查 CARREL_EMBEDDING_BASE_URL、CARREL_EMBEDDING_MODEL 及其密钥。`,
  }),
};
