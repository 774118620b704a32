import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { bertConfigSchema, bertGraph, firstPosition } from "./bert-graph.ts";
import { type ModelCard, type ModelKind, readJson } from "./prepared-model.ts";
import { openWeights } from "./safetensors.ts";
import { loadTokenizer } from "./tokenizer.ts";

/** Covers nearly every passage. Time grows faster than length. */
const MOST_TOKENS = 256;

const poolingSchema = z.object({ pooling_mode_cls_token: z.boolean().optional() });
const trainedSchema = z.object({ max_seq_length: z.number().nullish() });

/** Turns a model as hubs publish it into one that the runtime can load. */
export async function convert(from: string, to: string, kind: ModelKind): Promise<void> {
  const optional = (file: string): unknown => (existsSync(join(from, file)) ? readJson(from, file) : {});
  const { data: config } = bertConfigSchema.safeParse(readJson(from, "config.json"));
  if (!config) throw new Error("it is not a BERT, RoBERTa or XLM-RoBERTa model");
  const tokenizer = readJson(from, "tokenizer.json");
  loadTokenizer(tokenizer);

  using weights = openWeights(join(from, "model.safetensors"));
  const classifier = ["classifier.weight", "classifier.out_proj.weight"].find(weights.has);
  if (kind === "reranker" && (!classifier || weights.shape(classifier)[0] !== 1)) {
    throw new Error("it is not a cross-encoder with one score");
  }
  const pieces = bertGraph(config, weights, kind === "reranker");
  const pooling = poolingSchema.parse(optional("1_Pooling/config.json")).pooling_mode_cls_token ? "first" : "mean";
  const trainedTokens = trainedSchema.parse(optional("sentence_bert_config.json")).max_seq_length ?? MOST_TOKENS;
  const bytes = Buffer.concat(pieces);
  const card: ModelCard = {
    digest: createHash("sha256").update(bytes).digest("hex"),
    output: kind === "reranker" ? "score" : pooling,
    width: config.hidden_size,
    firstPosition: firstPosition(config),
    mostTokens: Math.min(MOST_TOKENS, trainedTokens, config.max_position_embeddings - firstPosition(config)),
  };
  await writeFile(join(to, "model.onnx"), bytes, { flush: true });
  await writeFile(join(to, "tokenizer.json"), JSON.stringify(tokenizer), { flush: true });
  await writeFile(join(to, "card.json"), JSON.stringify(card), { flush: true });
}
