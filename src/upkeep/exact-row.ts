import { BSON, type Document } from "mongodb";

const KEEP_TYPES = { promoteValues: false, bsonRegExp: true };
const [DOCUMENT, ARRAY] = [3, 4];

/** One element's value, decoded as the only field of a document. */
function plainValue(type: number, value: Uint8Array): unknown {
  const alone = Buffer.concat([Buffer.alloc(4), Buffer.of(type), Buffer.from("v\0"), value, Buffer.of(0)]);
  alone.writeInt32LE(alone.length);
  return BSON.deserialize(alone, KEEP_TYPES).v;
}

function fieldsInOrder(bytes: Uint8Array, start = 0): Map<string, unknown> {
  const fields = new Map<string, unknown>();
  for (const [type, nameAt, nameLength, at, length] of BSON.onDemand.parseToElements(bytes, start)) {
    const name = Buffer.from(bytes.subarray(nameAt, nameAt + nameLength)).toString();
    if (type === DOCUMENT) fields.set(name, fieldsInOrder(bytes, at));
    else if (type === ARRAY) fields.set(name, [...fieldsInOrder(bytes, at).values()]);
    else fields.set(name, plainValue(type, bytes.subarray(at, at + length)));
  }
  return fields;
}

/**
 * A value that the driver, which cannot insert raw BSON, turns into these very bytes. An object would put a field such
 * as "2024" first, and MongoDB compares documents in order, so such a row becomes a Map.
 */
export function exactRow(bytes: Uint8Array): Document {
  try {
    const row = BSON.deserialize(bytes, KEEP_TYPES);
    if (Buffer.compare(BSON.serialize(row), bytes) === 0) return row;
  } catch (error) {
    // As when a field is called _bsontype.
    if (!BSON.BSONError.isBSONError(error)) throw error;
  }
  return fieldsInOrder(bytes);
}

/** MongoDB stores the id first. */
export const idOf = (bytes: Uint8Array): unknown => fieldsInOrder(bytes).get("_id");
