import type { Phrase } from "./phrase.ts";

export const encoderWords = {
  serverFailed: (provider: string, reason: string): Phrase => ({
    en: `The embedding server at ${provider} failed (${reason}). Check CARREL_EMBEDDING_BASE_URL, CARREL_EMBEDDING_MODEL and its key.`,
    zh: `${provider} 的嵌入服务出错（${reason}）。请检查 CARREL_EMBEDDING_BASE_URL、CARREL_EMBEDDING_MODEL 及其密钥。`,
  }),
  downloading: (model: string, doneMb: number, totalMb: number): Phrase => ({
    en: `Downloading the search model ${model}, once: ${doneMb}${totalMb > 0 ? ` of ${totalMb}` : ""} MB.`,
    zh: `正在下载检索模型 ${model}（仅需一次）：${doneMb}${totalMb > 0 ? ` / ${totalMb}` : ""} MB。`,
  }),
  stillDownloading: {
    en: "A search model is still downloading, so this search leaned on matching words.",
    zh: "检索模型仍在下载，本次检索主要依靠词语匹配。",
  },
  unavailable: (model: string, reason: string, setting: string): Phrase => ({
    en: `The search model ${model} cannot be had (${reason}), so search leans on matching words. Set HF_ENDPOINT to a mirror, or ${setting} to a model's folder or to none.`,
    zh: `无法获取检索模型 ${model}（${reason}），检索将主要依靠词语匹配。请将 HF_ENDPOINT 设为镜像，或将 ${setting} 设为模型所在文件夹或 none。`,
  }),
  doesWithout: {
    en: "A search model is missing, so this search leaned on matching words. Carrel's log says why.",
    zh: "缺少检索模型，本次检索主要依靠词语匹配。原因见 Carrel 的日志。",
  },
  failed: (model: string, reason: string): Phrase => ({
    en: `The search model ${model} failed (${reason}). Try again. If it keeps failing, delete the models folder in CARREL_CACHE_DIR.`,
    zh: `检索模型 ${model} 运行失败（${reason}）。请重试；若持续失败，请删除 CARREL_CACHE_DIR 中的 models 文件夹。`,
  }),
  embeds: (model: string): Phrase => ({ en: `${model} embeds.`, zh: `${model} 可以生成嵌入。` }),
  reranks: { en: "Reranking works.", zh: "重排序正常。" },
  noEmbedder: {
    en: "There is no embedding model, so search finds only matching words. See CARREL_EMBEDDING_MODEL and HF_ENDPOINT.",
    zh: "没有嵌入模型，检索只能匹配字词。请检查 CARREL_EMBEDDING_MODEL 和 HF_ENDPOINT。",
  },
  noReranker: {
    en: "A reranking model cannot be had, so answers are ranked less well. See CARREL_RERANK_MODEL and HF_ENDPOINT.",
    zh: "无法获取重排序模型，回答的排序会差一些。请检查 CARREL_RERANK_MODEL 和 HF_ENDPOINT。",
  },
  installingRuntime: {
    en: "Installing the native ONNX runtime with npm, once.",
    zh: "正在用 npm 安装原生 ONNX 运行时（仅需一次）。",
  },
  slowRuntime: {
    en: "The native ONNX runtime cannot be had here, so the search models run in WASM, which is slower.",
    zh: "此处无法使用原生 ONNX 运行时，检索模型将以较慢的 WASM 运行。",
  },
};
