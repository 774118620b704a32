import type { Phrase } from "./phrase.ts";

export const indexingWords = {
  working: { en: "Bringing the search index up to date…", zh: "正在更新搜索索引…" },
  done: (files: number, byWords: number, byMeaning: number): Phrase => ({
    en: `Files here: ${files}. Searchable by words: ${byWords}. Searchable by meaning: ${byMeaning}.`,
    zh: `这里共有 ${files} 个文件。可按字词搜索：${byWords} 个。可按语义搜索：${byMeaning} 个。`,
  }),
  noEmbedder: {
    en: "Search by meaning needs an embedding model, and none is available. Check CARREL_EMBEDDING_MODEL.",
    zh: "按语义搜索需要嵌入模型，目前没有可用的模型。请检查 CARREL_EMBEDDING_MODEL。",
  },
  keptBack: (provider: string): Phrase => ({
    en: `Confidential and other guarded files are never sent to ${provider}, so they are searched by words alone.`,
    zh: `机密文件等受保护的文件不会发送给 ${provider}，因此只能按字词搜索。`,
  }),
};

export const vectorIndexWords = {
  noAtlas: {
    en: "This server has no Atlas search, so search is exact and needs no index.",
    zh: "此服务器不支持 Atlas 搜索，因此使用精确搜索，无需索引。",
  },
  turnedOff: {
    en: "CARREL_VECTOR_SEARCH is exact, so search is exact and needs no index.",
    zh: "CARREL_VECTOR_SEARCH 设为 exact，因此使用精确搜索，无需索引。",
  },
  notNeededYet: {
    en: "This server has Atlas search. Carrel creates its index once a paper has been embedded.",
    zh: "此服务器支持 Atlas 搜索。第一篇论文嵌入完成后，Carrel 会创建索引。",
  },
  ready: (name: string): Phrase => ({
    en: `The Atlas vector index ${name} is ready.`,
    zh: `Atlas 向量索引 ${name} 已就绪。`,
  }),
  building: (name: string): Phrase => ({
    en: `Atlas is still building the vector index ${name}. Until it is ready, search is exact.`,
    zh: `Atlas 仍在构建向量索引 ${name}。在此之前使用精确搜索。`,
  }),
  failed: (name: string): Phrase => ({
    en: `Atlas could not build the vector index ${name}, so search is exact. Delete the index in Atlas, then run \`carrel index\`.`,
    zh: `Atlas 未能构建向量索引 ${name}，因此使用精确搜索。请在 Atlas 中删除该索引，然后运行 \`carrel index\`。`,
  }),
  missing: (name: string, collection: string, definition: string): Phrase => ({
    en: `The Atlas vector index is missing, so search is exact. Run \`carrel index\`. If Atlas refuses, create a Vector Search index named ${name} on ${collection} in its web interface, from: ${definition}`,
    zh: `缺少 Atlas 向量索引，因此使用精确搜索。请运行 \`carrel index\`。如果 Atlas 拒绝创建，请在其网页界面中为 ${collection} 创建名为 ${name} 的向量搜索索引，定义如下：${definition}`,
  }),
};
