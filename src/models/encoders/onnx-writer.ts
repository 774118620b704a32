/** The few messages of onnx.proto that an encoder needs. The numbers in this file are that schema's field numbers. */

type Bytes = Uint8Array[];

export const FLOAT = 1;
export const INT8 = 3;
export const INT32 = 6;
const CONTRIB = "com.microsoft";
/** The runtime's own fused operators. */
const CONTRIB_OPERATORS = new Set(["DynamicQuantizeMatMul", "MultiHeadAttention", "SkipLayerNormalization", "Gelu"]);

function varint(value: number): number[] {
  return value < 128 ? [value] : [(value % 128) + 128, ...varint(Math.floor(value / 128))];
}

const whole = (field: number, value: number): Bytes => [Uint8Array.from([...varint(field * 8), ...varint(value)])];

function nested(field: number, ...parts: Bytes[]): Bytes {
  const bytes = parts.flat();
  const length = bytes.reduce((sum, { byteLength }) => sum + byteLength, 0);
  return [Uint8Array.from([...varint(field * 8 + 2), ...varint(length)]), ...bytes];
}

const text = (field: number, value: string): Bytes => nested(field, [Buffer.from(value)]);
const raw = (values: ArrayBufferView): Uint8Array =>
  new Uint8Array(values.buffer, values.byteOffset, values.byteLength);

function attribute(name: string, value: number): Bytes {
  const float = [Uint8Array.of(2 * 8 + 5), raw(Float32Array.of(value))];
  return Number.isInteger(value)
    ? nested(5, text(1, name), whole(3, value), whole(20, 2))
    : nested(5, text(1, name), float, whole(20, 1));
}

const port = (field: number, name: string, type: number): Bytes =>
  nested(field, text(1, name), nested(2, nested(1, whole(1, type))));

/** Builds a graph. Each method returns the name of the value that it adds. */
export class OnnxGraph {
  readonly #parts: Bytes[] = [];

  input(name: string, type: number): string {
    this.#parts.push(port(11, name, type));
    return name;
  }

  constant(values: Float32Array | Int8Array | Int32Array, shape = [values.length]): string {
    const name = `v${this.#parts.length}`;
    const type = values instanceof Float32Array ? FLOAT : values instanceof Int8Array ? INT8 : INT32;
    const dimensions = shape.map((size) => whole(1, size));
    this.#parts.push(nested(5, ...dimensions, whole(2, type), text(8, name), nested(9, [raw(values)])));
    return name;
  }

  node(operator: string, inputs: string[], attributes: Record<string, number> = {}): string {
    const name = `v${this.#parts.length}`;
    this.#parts.push(
      nested(
        1,
        ...inputs.map((input) => text(1, input)),
        text(2, name),
        text(4, operator),
        ...Object.entries(attributes).map(([key, value]) => attribute(key, value)),
        text(7, CONTRIB_OPERATORS.has(operator) ? CONTRIB : ""),
      ),
    );
    return name;
  }

  /** The model file's bytes, in pieces. */
  finish(output: string): Bytes {
    return [
      whole(1, 8),
      nested(7, ...this.#parts, text(2, "encoder"), port(12, output, FLOAT)),
      nested(8, text(1, ""), whole(2, 17)),
      nested(8, text(1, CONTRIB), whole(2, 1)),
    ].flat();
  }
}
