import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { SAMPLE, samplePaper } from "../support/pdf-fixtures.ts";
import { ROOT } from "../support/shared.ts";

const folder = mkdtempSync(join(tmpdir(), "carrel-parse-"));
afterAll(() => rmSync(folder, { recursive: true }));
writeFileSync(join(folder, "my 论文.pdf"), await samplePaper());
writeFileSync(join(folder, "empty.pdf"), "");

const carrel = (...args) =>
  spawnSync(process.execPath, [join(ROOT, "bin/carrel.js"), "parse", ...args], {
    cwd: folder,
    encoding: "utf8",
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
