import type { Phrase } from "./phrase.ts";

export const monitoringWords = {
  cannotListen: (address: string, reason = "?"): Phrase => ({
    en: `Carrel cannot serve metrics on ${address} (${reason}). Give each process on a machine its own CARREL_METRICS_PORT.`,
    zh: `Carrel 无法在 ${address} 上提供指标（${reason}）。请为同一台机器上的每个进程设置不同的 CARREL_METRICS_PORT。`,
  }),
};
