import * as fc from "fast-check";
import { BSON } from "mongodb";
import { expect, test } from "vitest";
import { encodeFrames, readFrames } from "../../src/upkeep/backup-file.ts";
import { exactRow } from "../../src/upkeep/exact-row.ts";
import { ODD_VALUES } from "./odd-values.ts";

const HEADER = { kind: "header", format: 1, schema: 1, madeAt: new Date(0) };
const FRAMES = [
  HEADER,
  { kind: "collection", name: "notes", options: {}, indexes: [{ key: { owner: 1 }, name: "owner_1" }] },
  { kind: "rows", rows: [BSON.serialize({ _id: 1 }), BSON.serialize({ _id: 2 })] },
  { kind: "rows", rows: [BSON.serialize({ _id: 3 })] },
  { kind: "end", snapshots: 1 },
];
const encoded = (frames) => Array.fromAsync(encodeFrames(frames));

test("a backup is refused if it is cut or changed anywhere, foreign or newer, and the fault is told apart", async () => {
  const inMemory = (bytes) => ({
    read: async (into, offset, length, from) => ({ bytesRead: bytes.copy(into, offset, from, from + length) }),
  });
  const read = (...pieces) => Array.fromAsync(readFrames(inMemory(Buffer.concat(pieces)), "a.backup"));
  const faultOf = (...pieces) => read(...pieces).catch(({ code }) => code);
  const pieces = await encoded(FRAMES);
  const whole = Buffer.concat(pieces);
  expect(await read(whole)).toEqual(FRAMES);

  for (let at = 0; at < whole.length; at++) {
    const flipped = Buffer.from(whole);
    flipped[at] ^= 1 << (at % 8);
    const wanted = at < pieces[0].length ? ["not_a_backup", "not_a_backup"] : ["backup_cut", "backup_damaged"];
    expect([await faultOf(whole.subarray(0, at)), await faultOf(flipped)], `byte ${at}`).toEqual(wanted);
  }
  expect(await faultOf(...pieces.toSpliced(3, 1))).toBe("backup_damaged");
  expect(await faultOf(whole, Buffer.from("\n"))).toBe("backup_damaged");
  expect(await faultOf(...(await encoded(FRAMES.toSpliced(1, 1))))).toBe("backup_damaged");
  for (const newer of [{ format: 2, madeAt: "in another form" }, { schema: 999 }])
    expect(await faultOf(...(await encoded([{ ...HEADER, ...newer }])))).toBe("newer_backup");
});

test("any row is inserted as the bytes that were read", async () => {
  const name = fc.constantFrom("a", "b", "2024", "7", "__proto__", "_bsontype", "toBSON", "$ref", "$id", "a.b", "名");
  const { row } = fc.letrec((tie) => ({
    value: fc.oneof({ maxDepth: 3 }, fc.constantFrom(...ODD_VALUES), fc.array(tie("value")), tie("row")),
    row: fc.array(fc.tuple(name, tie("value")), { maxLength: 5 }).map((fields) => new Map(fields)),
  }));
  const hex = (fields) => Buffer.from(BSON.serialize(fields)).toString("hex");
  const survives = (fields) => void expect(hex(exactRow(BSON.serialize(fields)))).toBe(hex(fields));
  await fc.assert(fc.property(row, survives), { seed: 9, numRuns: 500 });
});
