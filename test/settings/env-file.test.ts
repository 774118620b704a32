import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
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

const GBK_PATH = Buffer.from("B=D:\\\xc2\xdb\xce\xc4\r\n", "latin1");

test.each([
  ["PowerShell's line after UTF-8", [Buffer.from("A=1\r\n"), Buffer.from("B=2\r\n", "utf16le")], "2"],
  ["Git Bash's line after UTF-16", [utf16("A=1\r\n"), Buffer.from("B=论文\n")], "论文"],
  ["GBK", [Buffer.from("A=1\r\n"), GBK_PATH], "D:\\论文"],
  ["GBK after Notepad's UTF-8", [Buffer.from("\ufeffA=1\r\n"), GBK_PATH], "D:\\论文"],
  ["Windows-1252 after Notepad's UTF-8", [Buffer.from("\ufeffA=1\r\n"), Buffer.from("B=café", "latin1")], "café"],
  ["Windows-1252 with two accents in a row", [Buffer.from("A=1\r\nB=Größe", "latin1")], "Größe"],
  ["cmd's commands", [Buffer.from('SET A=1\r\nset "B=two words"\r\n')], "two words"],
  ["PowerShell's commands", [Buffer.from('$env:A=1\r\n$Env:B = "2"\r\n')], "2"],
])("a .env with %s is read, and stays whole when it is written", async (_name, parts, B) => {
  const path = join(await tempFolder(), ".env");
  writeFileSync(path, Buffer.concat(parts));
  expect(readEnvFile(path)).toEqual({ A: "1", B });
  updateEnvFile(path, { C: "3" });
  expect(readEnvFile(path)).toEqual({ A: "1", B, C: "3" });
});

test.runIf(process.getuid?.() === 0)("written by root, a .env stays open to a service's group", async () => {
  const path = join(await tempFolder(), ".env");
  writeFileSync(path, "A=1\n");
  chmodSync(path, 0o640);
  updateEnvFile(path, { A: "2" });
  expect(statSync(path).mode & 0o777).toBe(0o640);
});
