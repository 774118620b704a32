import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { expect, test, vi } from "vitest";
import { fileName, namer } from "../../../src/workflows/export/file-names.ts";
import { ZipParts } from "../../../src/workflows/export/zip-parts.ts";
import { takeFiles } from "../../../src/workflows/import/inputs.ts";
import { runCarrel, spawnCarrel, tempFolder } from "../../support/cli.ts";
import { emptyDatabaseUri } from "../../support/database.ts";
import { startPaperServices } from "../../support/paper-services.ts";

test("an import that is killed goes on when it is given again, and its papers export to a folder", async () => {
  const [cwd, papers] = await Promise.all([tempFolder(), startPaperServices()]);
  const place = { cwd, env: { ...papers.env, MONGODB_URI: await emptyDatabaseUri(), CARREL_LEASE_MS: "1000" } };
  await mkdir(join(cwd, "my [new] papers", "old"), { recursive: true });
  await writeFile(join(cwd, "my [new] papers", "old", "a.csv"), "Title,Year\nFirst: a record?,1990\n");
  await writeFile(join(cwd, "ids.txt"), "10.1234/late\n");
  papers.addDoi({ doi: "10.1234/late", title: "A Late Paper" });
  papers.fail("crossref", "hang");
  const args = ["--json", "import", "my [new] papers", "i*.txt"];
  try {
    const killed = spawnCarrel(args, place);
    await vi.waitFor(() => expect(papers.requests).not.toEqual([]), { timeout: 60_000 });
    killed.kill("SIGKILL");
    papers.fail("crossref", "hang", 0);
    expect((await runCarrel(args, place)).lines).toMatchObject([{ added: 2, merged: 0, failed: 0 }]);
  } finally {
    await papers.close();
  }
  const { lines } = await runCarrel(["--json", "export", "obsidian", "--out", "vault"], place);
  expect(lines).toMatchObject([{ papers: 2 }]);
  expect(existsSync(join(lines[0].folder, "1990 - First a record.md"))).toBe(true);
});

test("only a terminal's words are paths, and not those inside a title", () => {
  const turn = (platform) => ({ request: { place: { platform } } });
  const text = 'src "a b/*.pdf" 10.1234/a.pdf Learning from test data';
  expect(takeFiles(turn("terminal"), text, [])).toEqual({
    inputs: [{ path: join(process.cwd(), "src") }, { path: join(process.cwd(), "a b", "*.pdf") }],
    rest: "10.1234/a.pdf Learning from test data",
  });
  for (const platform of ["slack", "http", "mcp"])
    expect(takeFiles(turn(platform), text, [])).toEqual({ inputs: [], rest: text });
});

test("a title makes a name that stays in its folder on every system", () => {
  expect(["../../a/b", "CON", " . ", "C# [draft]: 100%"].map(fileName)).toEqual([
    "a b",
    "CON_",
    "paper",
    "C draft 100",
  ]);
  expect(["index", "A", "a", "A 2"].map(namer("Index"))).toEqual(["index 2", "A", "a 2", "A 2 2"]);
});

test("a folder that is too large for one zip comes in several, each within the limit", async () => {
  const zips = [];
  const parts = new ZipParts(3000, async (zip) => zips.push(zip));
  const names = [..."abcde"].map((name) => `论文/${name}.png`);
  for (const name of names) await parts.add(name, new Uint8Array(1000));
  zips.push(parts.finish());
  expect(zips.map(({ length }) => length <= 3000)).toEqual([true, true, true]);
  expect(zips.flatMap((zip) => Object.keys(unzipSync(zip)))).toEqual(names);
});
