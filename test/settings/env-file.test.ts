import { lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { readEnvFile, updateEnvFile } from "../../src/settings/env-file.ts";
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

test.each([
  ["UTF-8", "\n", (text) => Buffer.from(text)],
  ["Notepad's UTF-8", "\r\n", (text) => Buffer.from(`\ufeff${text}`)],
  ["PowerShell's UTF-16", "\r\n", utf16],
  ["big-endian UTF-16", "\r", (text) => utf16(text).swap16()],
  ["Windows-1252", "\r\n", (text) => Buffer.from(text.replace("€", "\x80"), "latin1")],
])("writing to a .env in %s changes only the lines that are set", async (_name, lineEnd, saved) => {
  const folder = await tempFolder();
  const [path, real] = [join(folder, ".env"), join(folder, "real")];
  const before = ["A=old", "# café, 5 €", "", "  export B = 'x'  # why", "# C=", "D=gone", "A=older", "not a setting"];
  writeFileSync(real, saved(before.join(lineEnd)));
  symlinkSync(real, path);
  updateEnvFile(path, { A: "new", B: "$é #", C: "it's", D: "", E: "" });
  const after = ["A=new", before[1], "", "  export B='$é #' # why", "# C=", "D=", "A=new", before[7], `C="it's"`, ""];
  expect(readFileSync(path)).toEqual(saved(after.join(lineEnd)));
  expect([lstatSync(path).isSymbolicLink(), readdirSync(folder)]).toEqual([true, [".env", "real"]]);
  if (process.platform !== "win32") expect(statSync(path).mode & 0o777).toBe(0o600);
  updateEnvFile(path, { B: "名" });
  expect(readEnvFile(path)).toEqual({ A: "new", B: "名", C: "it's", D: "" });
});

test("a value is read back as it was written, or refused with the file untouched", async () => {
  const path = join(await tempFolder(), ".env");
  const value = fc.string({ unit: fc.constantFrom(..."a #'\"“’\\$=\n名"), maxLength: 6 });
  const written = (await fc.sample(value, { seed: 9, numRuns: 150 })).filter((A) => {
    writeFileSync(path, "A=old # a remark\nB=kept\n");
    try {
      updateEnvFile(path, { A });
    } catch (error) {
      expect([error.code, readEnvFile(path).A]).toEqual(["bad_setting", "old"]);
      return false;
    }
    expect(readEnvFile(path)).toEqual({ A, B: "kept" });
    return true;
  });
  expect(written.length).toBeGreaterThan(100);
});

test("a line that PowerShell added to a UTF-8 file is read", async () => {
  const path = join(await tempFolder(), ".env");
  writeFileSync(path, Buffer.concat([Buffer.from("A=1\r\n"), Buffer.from("B=2\r\n", "utf16le")]));
  expect(readEnvFile(path)).toEqual({ A: "1", B: "2" });
});
