import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";

const WIDTH = 16;
const HEADS = 2;
const LAYERS = 2;
const POSITIONS = 40;
export const WORDS = [
  "[PAD]",
  "[UNK]",
  "[CLS]",
  "[SEP]",
  ..."query passage : worker failure ping map 故 障".split(" "),
];

function tokenizerFile() {
  const special = (id, type_id) => ({ SpecialToken: { id, type_id } });
  const single = [special("[CLS]", 0), { Sequence: { id: "A", type_id: 0 } }, special("[SEP]", 0)];
  const pair = [...single, { Sequence: { id: "B", type_id: 1 } }, special("[SEP]", 1)];
  return {
    added_tokens: [],
    normalizer: { type: "BertNormalizer", clean_text: true, handle_chinese_chars: true, lowercase: true },
    pre_tokenizer: { type: "BertPreTokenizer" },
    post_processor: { type: "TemplateProcessing", single, pair, special_tokens: {} },
    decoder: null,
    model: {
      type: "WordPiece",
      unk_token: "[UNK]",
      continuing_subword_prefix: "##",
      vocab: Object.fromEntries(WORDS.map((word, id) => [word, id])),
    },
  };
}

function safetensors(tensors) {
  let offset = 0;
  const entries = Object.entries(tensors).map(([name, rows]) => {
    const values = Float32Array.from(rows.flat());
    const shape = Array.isArray(rows[0]) ? [rows.length, rows[0].length] : [rows.length];
    offset += values.byteLength;
    return { name, values, entry: { dtype: "F32", shape, data_offsets: [offset - values.byteLength, offset] } };
  });
  const header = Buffer.from(JSON.stringify(Object.fromEntries(entries.map(({ name, entry }) => [name, entry]))));
  const length = BigUint64Array.of(BigInt(header.length));
  return Buffer.concat([
    Buffer.from(length.buffer),
    header,
    ...entries.map(({ values }) => Buffer.from(values.buffer)),
  ]);
}

const sum = (values) => values.reduce((total, value) => total + value, 0);
const dot = (first, second) => sum(first.map((value, at) => value * second[at]));
const add = (...rows) => rows[0].map((_, at) => sum(rows.map((row) => row[at])));
const gelu = (x) => 0.5 * x * (1 + Math.tanh(Math.sqrt(2 / Math.PI) * (x + 0.044715 * x ** 3)));

/** BERT in plain arithmetic, to hold the graph that Carrel writes against. */
function reference(tensors, first, second = []) {
  const linear = (row, name) =>
    add(
      tensors[`${name}.weight`].map((weights) => dot(weights, row)),
      tensors[`${name}.bias`],
    );
  const norm = (row, name) => {
    const centred = row.map((value) => value - sum(row) / WIDTH);
    const scaled = centred.map((value) => value / Math.sqrt(dot(centred, centred) / WIDTH));
    return scaled.map((value, at) => value * tensors[`${name}.weight`][at] + tensors[`${name}.bias`][at]);
  };
  const table = (name, index) => tensors[`embeddings.${name}_embeddings.weight`][index];
  let states = ["[CLS]", ...first, "[SEP]", ...(second.length > 0 ? [...second, "[SEP]"] : [])].map((word, at) => {
    const type = table("token_type", Number(at > first.length + 1));
    return norm(add(table("word", WORDS.indexOf(word)), table("position", at), type), "embeddings.LayerNorm");
  });
  for (let index = 0; index < LAYERS; index++) {
    const layer = `encoder.layer.${index}`;
    const [queries, keys, values] = ["query", "key", "value"].map((part) =>
      states.map((row) => linear(row, `${layer}.attention.self.${part}`)),
    );
    states = states.map((row, token) => {
      const size = WIDTH / HEADS;
      const attended = row.map((_, at) => {
        const head = (whole) => whole.slice(at - (at % size), at - (at % size) + size);
        const odds = keys.map((key) => Math.exp(dot(head(queries[token]), head(key)) / Math.sqrt(size)));
        return sum(odds.map((odd, other) => odd * values[other][at])) / sum(odds);
      });
      const own = `${layer}.attention.output`;
      const mixed = norm(add(row, linear(attended, `${own}.dense`)), `${own}.LayerNorm`);
      const wide = linear(mixed, `${layer}.intermediate.dense`).map(gelu);
      return norm(add(mixed, linear(wide, `${layer}.output.dense`)), `${layer}.output.LayerNorm`);
    });
  }
  const pooled = add(...states);
  return {
    vector: pooled.map((value) => value / Math.hypot(...pooled)),
    score: linear(linear(states[0], "pooler.dense").map(Math.tanh), "classifier")[0],
  };
}

/** A BERT of a few thousand seeded weights, as a hub publishes one. `expected` takes lists of `WORDS`. */
export function tinyModel(seed = 1) {
  let state = seed;
  const random = () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647 - 0.5;
  };
  const row = (length, around = 0) => Array.from({ length }, () => around + random());
  const matrix = (rows, columns = WIDTH) => Array.from({ length: rows }, () => row(columns));
  const linear = (name, rows, columns) => ({ [`${name}.weight`]: matrix(rows, columns), [`${name}.bias`]: row(rows) });
  const norm = (name) => ({ [`${name}.LayerNorm.weight`]: row(WIDTH, 1), [`${name}.LayerNorm.bias`]: row(WIDTH) });
  const layers = Array.from({ length: LAYERS }, (_, index) => `encoder.layer.${index}`).flatMap((layer) => [
    ...["self.query", "self.key", "self.value", "output.dense"].map((one) =>
      linear(`${layer}.attention.${one}`, WIDTH),
    ),
    linear(`${layer}.intermediate.dense`, 2 * WIDTH),
    linear(`${layer}.output.dense`, WIDTH, 2 * WIDTH),
    norm(`${layer}.attention.output`),
    norm(`${layer}.output`),
  ]);
  const tensors = {
    "embeddings.word_embeddings.weight": matrix(WORDS.length),
    "embeddings.position_embeddings.weight": matrix(POSITIONS),
    "embeddings.token_type_embeddings.weight": matrix(2),
    ...Object.assign(norm("embeddings"), ...layers, linear("pooler.dense", WIDTH), linear("classifier", 1)),
  };
  const config = {
    model_type: "bert",
    hidden_act: "gelu",
    hidden_size: WIDTH,
    num_attention_heads: HEADS,
    num_hidden_layers: LAYERS,
    max_position_embeddings: POSITIONS,
  };
  return {
    files: {
      "config.json": Buffer.from(JSON.stringify(config)),
      "tokenizer.json": Buffer.from(JSON.stringify(tokenizerFile())),
      "model.safetensors": safetensors(tensors),
    },
    expected: (first, second) => reference(tensors, first, second),
  };
}

/**
 * A model hub on loopback until the test ends, which serves `models` by name. `breaks` is how many downloads of
 * weights are to break off halfway; `held` is a promise that delays every reply.
 */
export async function startModelHub(models) {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, hub.url);
    const [name, file] = pathname.slice(1).split("/resolve/main/");
    hub.requests.push({ name, file, range: request.headers.range, authorization: request.headers.authorization });
    await hub.held;
    const whole = models[name]?.files[file];
    if (!whole) return response.writeHead(404).end();
    const etag = `"${createHash("sha256").update(whole).digest("hex")}"`;
    const from = request.headers["if-range"] === etag ? Number(/\d+/.exec(request.headers.range)[0]) : 0;
    const bytes = whole.subarray(from);
    response.writeHead(from > 0 ? 206 : 200, { etag, "content-length": bytes.length });
    if (file !== "model.safetensors" || hub.breaks-- <= 0) return response.end(bytes);
    response.write(bytes.subarray(0, bytes.length / 2), () => setTimeout(() => response.destroy(), 300));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const hub = { url: `http://127.0.0.1:${server.address().port}`, requests: [], breaks: 0, held: undefined };
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return hub;
}
