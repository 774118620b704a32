import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { passwordPdf, SAMPLE, samplePaper } from "../support/pdf-fixtures.ts";
import { looksOf } from "../support/scans.ts";
import { ROOT } from "../support/shared.ts";

const folder = mkdtempSync(join(tmpdir(), "carrel-parse-"));
afterAll(() => rmSync(folder, { recursive: true }));
writeFileSync(join(folder, "my 论文.pdf"), await samplePaper());
writeFileSync(join(folder, "empty.pdf"), "");

const carrel = (...args) =>
  spawnSync(process.execPath, [join(ROOT, "bin/carrel.js"), "parse", ...args], {
    cwd: folder,
    encoding: "utf8",
    input: "secret\n",
    env: { PATH: process.env.PATH, CARREL_DATA_DIR: join(folder, "data") },
  });

test("--json gives a line a file, in order, and goes on after a failure", () => {
  const { status, stdout } = carrel("--json", "empty.pdf", "absent.pdf", ".", "my 论文.pdf");
  const lines = stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(status).toBe(1);
  expect(lines).toMatchObject([
    { file: "empty.pdf", error: { code: "file_empty", message: expect.stringContaining("empty.pdf") } },
    { file: "absent.pdf", error: { code: "file_missing" } },
    { file: ".", error: { code: "file_unreadable" } },
    {
      file: "my 论文.pdf",
      title: SAMPLE.title,
      authors: SAMPLE.authors,
      abstract: SAMPLE.abstract.join(" "),
      pages: 3,
    },
  ]);
  const { sections, captions, references } = lines[3];
  expect(sections[4]).toMatchObject({
    heading: "4 Limitations",
    level: 1,
    page: 3,
    paragraphs: [{ text: SAMPLE.limitations.join(" "), page: 3 }],
  });
  expect(captions[0]).toMatchObject({ kind: "table", number: "1", page: 2, text: SAMPLE.tableCaption });
  expect(references).toMatchObject(SAMPLE.references.map((text) => ({ text })));
});

test("without --json it prints the paper under its headings", () => {
  const { status, stdout } = carrel("my 论文.pdf");
  expect(status).toBe(0);
  expect(stdout).toContain(`# ${SAMPLE.title}\n\nFirst Author, Second Author`);
  expect(stdout).toContain(`## 3 Experiments [2]\n\n${SAMPLE.experiments[0]}`);
});

test("--markdown writes text, tables and pictures, also of a locked file, and overwrites nothing", async () => {
  writeFileSync(join(folder, "my (locked).pdf"), await passwordPdf("secret"));
  writeFileSync(join(folder, "other.pdf"), await passwordPdf("another"));
  writeFileSync(join(folder, "my (locked).md"), "My own notes");
  const { stdout, stderr } = carrel("--markdown", ".", "--password", "my (locked).pdf", "other.pdf");
  expect(stdout).toBe("my (locked)-2.md\n");
  expect(stderr).toContain("That password does not open other.pdf");
  expect(readFileSync(join(folder, "my (locked).md"), "utf8")).toBe("My own notes");

  const markdown = readFileSync(join(folder, stdout.trim()), "utf8");
  expect(markdown).toContain(`<!-- page 2 -->\n\n## 3 Experiments\n\n${SAMPLE.experiments[0]}`);
  expect(markdown).toContain("| Model | BLEU | Latency (ms) |\n| --- | --- | --- |\n| Dense | 29.8 | 31 |");
  const linked = [...markdown.matchAll(/!\[.*?\]\((\S+?)\)/g)].map(([, address]) => decodeURIComponent(address));
  const names = ["equation-1.png", "figure-1.png"];
  expect(linked).toEqual(names.map((name) => `images/my (locked)-2/${name}`));
  expect(readdirSync(join(folder, "images", "my (locked)-2")).sort()).toEqual(names);
  expect((await looksOf(readFileSync(join(folder, linked[1])))).ink).toBeGreaterThan(0.15);
});
