import { Binary, BSONRegExp, Code, Decimal128, Double, Int32, Long, MaxKey, ObjectId, Timestamp, UUID } from "mongodb";

/** What JSON, or the driver's ordinary decoding, would change. */
export const ODD_VALUES = [
  new Double(1),
  new Double(-0),
  new Double(Number.NaN),
  new Int32(1),
  Long.fromNumber(1),
  Long.MAX_VALUE,
  Decimal128.fromString("1.10"),
  new Date(-1),
  new Timestamp({ t: 1, i: 2 }),
  new ObjectId("0123456789abcdef01234567"),
  new UUID("01234567-89ab-cdef-0123-456789abcdef"),
  Binary.fromFloat32Array(Float32Array.of(0.5, -1)),
  new BSONRegExp("a b", "sx"),
  new Code("1"),
  new MaxKey(),
  "\ufeff\0名😀",
  null,
  true,
];
