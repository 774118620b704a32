import { once } from "node:events";
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { writeCsv } from "../../src/publishing/csv.ts";
import { runCarrel, spawnCarrel, tempFolder } from "../support/cli.ts";
import { emptyDatabaseUri } from "../support/database.ts";
import { startModelServer } from "../support/model-server.ts";
import { startPaperServices } from "../support/paper-services.ts";
import { madeUpArticle, madeUpRecord, screenReply } from "../support/scripted-screener.ts";

test("one command takes a folder to the report, and after a kill goes on without waiting for a lease", async () => {
  const [cwd, reached] = [await tempFolder(), Promise.withResolvers()];
  const hangAtThird = (call) => (model.calls.length < 3 ? screenReply(call) : new Promise(() => reached.resolve()));
  const [model, papers] = [await startModelServer({ reply: hangAtThird }), await startPaperServices({})];
  onTestFinished(() => Promise.all([model.close(), papers.close()]));
  const records = [1, 2, 3].map((index) => madeUpRecord(index));
  const folder = join(cwd, "my volumes");
  await mkdir(folder);
  await writeFile(join(folder, "a.pdf"), (await madeUpArticle(0)).pdf);
  const table = [["Title", "Abstract", "Year"], ...records.map(({ title, abstract, year }) => [title, abstract, year])];
  await writeFile(join(folder, "b.csv"), writeCsv(table));
  const settings = { CARREL_LEASE_MS: "600000", CARREL_MODEL_CALLS_AT_ONCE: "1" };
  const env = { ...model.env, ...papers.env, ...settings, MONGODB_URI: await emptyDatabaseUri() };
  const args = ["screen", "--criteria", "reading", "my volumes", "--auto", "--style=ieee", "--out", "review", "--json"];

  const killed = spawnCarrel(args, { env, cwd });
  await reached.promise;
  killed.kill("SIGKILL");
  await once(killed, "exit");
  model.reply = screenReply;
  const { lines, status } = await runCarrel(args, { env, cwd });

  expect([status, lines.map(({ stage }) => stage)]).toEqual([0, ["resume", "report"]]);
  expect(model.calls.filter(({ purpose }) => purpose === "screen_article")).toHaveLength(4 + 1);
  expect(lines[1].articles.map(({ year, verdict }) => `${year} ${verdict}`)).toEqual([
    "1990 include",
    "1997 include",
    "2004 include",
    "2011 exclude",
  ]);
  const saved = ["index.csv", "index.xlsx", "report.docx", "report.md", "timeline.png"];
  expect(await readdir(join(cwd, "review"))).toEqual(expect.arrayContaining(saved));
  expect(await readFile(join(cwd, "review", "report.md"), "utf8")).toContain("3 of 4 articles, dated 1990–2004");
});
