import { expect, test } from "vitest";
import { tableAsFile, tableAsText } from "../../../adapters/shared/table.ts";

const table = (header, ...rows) => ({ kind: "table", header, rows });

test("columns line up with wide characters, ragged rows and line breaks", () => {
  expect(tableAsText(table(["模型", "F1"], ["a\nb", "9", "extra"], ["abcde"]))).toBe(
    ["模型   F1", "-----  --  -----", "a b    9   extra", "abcde"].join("\n"),
  );
});

test("a table too wide or too long for a phone is not text", () => {
  expect(tableAsText(table(["宽".repeat(21)]))).toBeUndefined();
  expect(tableAsText(table(["n"], ...Array(26).fill(["1"])))).toBeUndefined();
});

test.each([
  ["=1+1", `"'=1+1"`],
  [" =1+1", `"' =1+1"`],
  ["@SUM(A1)", `"'@SUM(A1)"`],
  ["+ dropout", `"'+ dropout"`],
  ["-1+2", `"'-1+2"`],
  ["-3.2", `"-3.2"`],
  ['a;"b",\n注', `"a;""b"",\n注"`],
])("the cell %j is written as %s", (cell, written) => {
  expect(Buffer.from(tableAsFile(table(["h"], [cell])).data).toString()).toBe(`\ufeff"h"\r\n${written}\r\n`);
});
