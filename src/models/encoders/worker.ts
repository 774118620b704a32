import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import type * as Onnx from "onnxruntime-web";
import { type ModelKind, readCard, readJson } from "./prepared-model.ts";
import { loadTokenizer } from "./tokenizer.ts";
import { unitVector } from "./vectors.ts";

/** A text to embed, or a query and a text to score. */
export type Input = [string, string?];

export interface RuntimeChoice {
  /** The folder from which the native runtime is found. Without it, WASM serves. */
  nativeFrom: string | undefined;
  threads: number;
}

export type Task =
  | { kind: "convert"; from: string; to: string; model: ModelKind }
  | { kind: "run"; folder: string; inputs: Input[]; runtime: RuntimeChoice };

export type Reply = { outputs: Float32Array[]; native: boolean } | { failure: string };

let runtime: { onnx: typeof Onnx; native: boolean } | undefined;
const models = new Map<string, (input: Input) => Promise<Float32Array>>();

function loadRuntime({ nativeFrom, threads }: RuntimeChoice): NonNullable<typeof runtime> {
  try {
    if (nativeFrom) return { onnx: createRequire(join(nativeFrom, "index.js"))("onnxruntime-node"), native: true };
  } catch {
    // It has no build for some systems, such as Alpine and Intel Macs.
  }
  const onnx: typeof Onnx = createRequire(import.meta.url)("onnxruntime-web");
  onnx.env.wasm.numThreads = threads;
  return { onnx, native: false };
}

async function loadModel(folder: string, choice: RuntimeChoice) {
  runtime ??= loadRuntime(choice);
  const { InferenceSession, Tensor } = runtime.onnx;
  const card = readCard(folder);
  if (!card) throw new Error(`${folder} has been removed`);
  const path = join(folder, "model.onnx");
  // Threads that spin while they wait would take the cores from the parser and the database.
  const options = { intraOpNumThreads: choice.threads, extra: { session: { intra_op: { allow_spinning: "0" } } } };
  const session = await (runtime.native
    ? InferenceSession.create(path, options)
    : InferenceSession.create(readFileSync(path)));
  const tokenize = loadTokenizer(readJson(folder, "tokenizer.json"));
  const row = (values: number[]) => new Tensor("int32", Int32Array.from(values), [1, values.length]);

  return async ([first, second]: Input): Promise<Float32Array> => {
    const { ids, types } = tokenize(first, second, card.mostTokens);
    const positions = ids.map((_, index) => card.firstPosition + index);
    const [output] = Object.values(await session.run({ ids: row(ids), types: row(types), positions: row(positions) }));
    const values = output?.data;
    if (!(values instanceof Float32Array)) throw new Error("the model gave no numbers");
    if (card.output === "score") return values.slice(0, 1);
    const sums = values.slice(0, card.width);
    for (let at = card.width; card.output === "mean" && at < values.length; at++) {
      sums[at % card.width] = (sums[at % card.width] ?? 0) + (values[at] ?? 0);
    }
    return unitVector(sums);
  };
}

async function perform(task: Task): Promise<Float32Array[]> {
  if (task.kind === "convert") {
    await (await import("./convert.ts")).convert(task.from, task.to, task.model);
    return [];
  }
  const run = models.get(task.folder) ?? (await loadModel(task.folder, task.runtime));
  models.set(task.folder, run);
  const outputs: Float32Array[] = [];
  for (const input of task.inputs) outputs.push(await run(input));
  return outputs;
}

process.on("message", async (task: Task) => {
  const reply: Reply = await perform(task).then(
    (outputs) => ({ outputs, native: runtime?.native ?? false }),
    (error: unknown) => ({ failure: error instanceof Error ? error.message : String(error) }),
  );
  process.send?.(reply, () => {});
});
process.on("disconnect", () => process.exit());
// Ctrl-C reaches the whole group, and the parent decides what it means.
process.on("SIGINT", () => {});
