import { z } from "zod";
import { FLOAT, INT32, OnnxGraph } from "./onnx-writer.ts";
import type { Weights } from "./safetensors.ts";

/** Processors without VNNI add pairs of products in 16 bits, which overflow with weights of the full 8. */
const MATRIX_RANGE = 64;
const TABLE_RANGE = 127;
const ROWS_AT_ONCE = 4096;
const WORDS = "embeddings.word_embeddings.weight";

export const bertConfigSchema = z.object({
  model_type: z.enum(["bert", "roberta", "xlm-roberta"]),
  hidden_act: z.literal("gelu"),
  position_embedding_type: z.literal("absolute").optional(),
  hidden_size: z.number(),
  num_attention_heads: z.number(),
  num_hidden_layers: z.number(),
  max_position_embeddings: z.number(),
  layer_norm_eps: z.number().positive().default(1e-12),
  pad_token_id: z.number().default(0),
});

export type BertConfig = z.infer<typeof bertConfigSchema>;

/** RoBERTa counts positions from after its padding token. */
export const firstPosition = (config: BertConfig): number =>
  config.model_type === "bert" ? 0 : config.pad_token_id + 1;

/** Each row as whole numbers within `range`, with the scale that restores it. */
function quantise(weights: Weights, name: string, range: number, transposed: boolean) {
  const [rows = 0, columns = 0] = weights.shape(name);
  const values = new Int8Array(rows * columns);
  const scales = new Float32Array(rows);
  const [rowStep, columnStep] = transposed ? [1, rows] : [columns, 1];
  for (let from = 0; from < rows; from += ROWS_AT_ONCE) {
    const block = weights.read(name, from, from + ROWS_AT_ONCE);
    for (let row = from, start = 0; start < block.length; row++, start += columns) {
      let largest = 0;
      for (let at = 0; at < columns; at++) largest = Math.max(largest, Math.abs(block[start + at] ?? 0));
      const scale = largest / range || 1;
      scales[row] = scale;
      for (let at = 0; at < columns; at++) {
        values[row * rowStep + at * columnStep] = Math.floor((block[start + at] ?? 0) / scale + 0.5);
      }
    }
  }
  return { values, scales, rows, columns };
}

/**
 * A BERT-like encoder as an ONNX model with 8-bit weights. It takes one text, so that there is no padding and a vector
 * never depends on its batch. It gives each token's state, or with `scored` the classifier's output.
 */
export function bertGraph(config: BertConfig, weights: Weights, scored: boolean): Uint8Array[] {
  const graph = new OnnxGraph();
  const epsilon = config.layer_norm_eps;
  const exact = (name: string): string => graph.constant(weights.read(name), weights.shape(name));
  const pair = (name: string): string[] => [exact(`${name}.weight`), exact(`${name}.bias`)];
  const dense = (input: string, name: string): string => {
    const { values, scales, rows, columns } = quantise(weights, `${name}.weight`, MATRIX_RANGE, true);
    const matrix = [graph.constant(values, [columns, rows]), graph.constant(scales)];
    return graph.node("DynamicQuantizeMatMul", [input, ...matrix, "", exact(`${name}.bias`)]);
  };
  const addBack = (input: string, skipped: string, name: string): string =>
    graph.node("SkipLayerNormalization", [dense(input, `${name}.dense`), skipped, ...pair(`${name}.LayerNorm`)], {
      epsilon,
    });

  const ids = graph.input("ids", INT32);
  const table = quantise(weights, WORDS, TABLE_RANGE, false);
  const rounded = graph.node("Gather", [graph.constant(table.values, [table.rows, table.columns]), ids]);
  const scales = graph.node("Gather", [graph.constant(table.scales, [table.rows, 1]), ids]);
  const summed = graph.node("Sum", [
    graph.node("Mul", [graph.node("Cast", [rounded], { to: FLOAT }), scales]),
    graph.node("Gather", [exact("embeddings.position_embeddings.weight"), graph.input("positions", INT32)]),
    graph.node("Gather", [exact("embeddings.token_type_embeddings.weight"), graph.input("types", INT32)]),
  ]);
  let states = graph.node("LayerNormalization", [summed, ...pair("embeddings.LayerNorm")], { epsilon });

  for (let index = 0; index < config.num_hidden_layers; index++) {
    const layer = `encoder.layer.${index}`;
    const parts = ["query", "key", "value"].map((part) => dense(states, `${layer}.attention.self.${part}`));
    const attended = graph.node("MultiHeadAttention", parts, { num_heads: config.num_attention_heads });
    const mixed = addBack(attended, states, `${layer}.attention.output`);
    states = addBack(graph.node("Gelu", [dense(mixed, `${layer}.intermediate.dense`)]), mixed, `${layer}.output`);
  }
  if (!scored) return graph.finish(states);

  const [pooler, classifier] = weights.has("classifier.dense.weight")
    ? ["classifier.dense", "classifier.out_proj"]
    : ["pooler.dense", "classifier"];
  const linear = (input: string, name: string): string => graph.node("Gemm", [input, ...pair(name)], { transB: 1 });
  const first = graph.node("Gather", [states, graph.constant(Int32Array.of(0), [])], { axis: 1 });
  return graph.finish(linear(graph.node("Tanh", [linear(first, pooler)]), classifier));
}
