import { expect, test } from "vitest";
import { inSequence } from "../../src/documents/pdf/furniture.ts";

test("a printed page number counts only where it follows from its neighbours, the file or its place", () => {
  const printed = { 1: "ii", 2: "2", 4: "101", 6: "103", 9: "2", 11: "2", 14: "77" };
  const labels = new Map(Object.entries(printed).map(([page, label]) => [Number(page), label]));
  const pages = Array.from({ length: 14 }, (_, index) => (index === 13 ? { declaredLabel: "77" } : {}));
  expect([...inSequence(labels, pages).keys()]).toEqual([1, 2, 4, 6, 14]);
});
