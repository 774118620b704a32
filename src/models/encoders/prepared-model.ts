import { readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";

/** Raise it when `convert` writes something else, so that cached models are made again. */
export const FORMAT = 1;

export type ModelKind = "embedder" | "reranker";

const cardSchema = z.object({
  /** Of the graph and its weights. */
  digest: z.string(),
  output: z.enum(["mean", "first", "score"]),
  width: z.number(),
  firstPosition: z.number(),
  mostTokens: z.number(),
});

/** What is needed to run the model.onnx and tokenizer.json beside it. */
export type ModelCard = z.infer<typeof cardSchema>;

export const readJson = (folder: string, file: string): unknown => JSON.parse(readFileSync(join(folder, file), "utf8"));

export function readCard(folder: string): ModelCard | undefined {
  try {
    return cardSchema.parse(readJson(folder, "card.json"));
  } catch {
    return undefined;
  }
}
