import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readEnvFile } from "../../src/settings/env-file.ts";
import { tempFolder } from "../support/cli.ts";

const LINES = [
  "# Carrel",
  'A="C:\\new\\data"',
  "B=pass#word",
  "export C = café # a remark",
  "D=“curly”",
  "E=",
  "F= # unset",
];
const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");

test.each([
  ["UTF-8", Buffer.from(LINES.join("\n"))],
  ["Notepad's UTF-8", Buffer.from(`\ufeff${LINES.slice(1).join("\r\n")}\r\n`)],
  ["PowerShell's UTF-16", utf16(LINES.join("\r\n"))],
  ["big-endian UTF-16", utf16(LINES.join("\r")).swap16()],
])("a .env in %s", async (_name, bytes) => {
  const path = join(await tempFolder(), ".env");
  writeFileSync(path, bytes);
  expect(readEnvFile(path)).toEqual({ A: "C:\\new\\data", B: "pass#word", C: "café", D: "curly", E: "", F: "" });
});
