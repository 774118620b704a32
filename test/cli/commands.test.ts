import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { runCarrel, tempFolder } from "../support/cli.ts";
import { emptyDatabaseUri } from "../support/database.ts";
import { startModelServer } from "../support/model-server.ts";
import { startPaperServices } from "../support/paper-services.ts";
import { SAMPLE, samplePaper, textPdf } from "../support/pdf-fixtures.ts";
import { honestReply } from "../support/scripted-model.ts";

async function desk(extraEnv = {}) {
  const cwd = await tempFolder();
  await writeFile(join(cwd, "my paper.pdf"), await samplePaper());
  const papers = await startPaperServices();
  onTestFinished(() => papers.close());
  const env = { ...papers.env, MONGODB_URI: await emptyDatabaseUri(), ...extraEnv };
  return { cwd, run: (args, input) => runCarrel(args, { env, cwd, input }) };
}

test("read and ask print the documented JSON, for each user's own library", async () => {
  const { run } = await desk();
  const read = await run(["read", "my paper.pdf", "missing.pdf", "--json"]);
  expect(read.status).toBe(1);
  expect(read.lines.find((line) => line.error).error.code).toBe("file_not_found");
  const { paper, note, citations } = read.lines.find((line) => line.paper);
  expect(paper).toMatchObject({ title: SAMPLE.title, pages: 3 });
  expect(note).toContain("## Method");
  expect(citations).toContainEqual(
    expect.objectContaining({ paperId: paper.id, page: 2, pageLabel: "2", quote: SAMPLE.experiments[1] }),
  );

  const question = ["ask", "--paper", paper.id, "--json", "What batch size do they train with?"];
  const [mine, theirs] = await Promise.all([run(question), run([...question, "--user", "other"])]);
  expect(mine.lines).toEqual([
    { answer: expect.stringContaining("256"), abstained: false, citations: expect.any(Array) },
  ]);
  expect([theirs.status, theirs.lines[0].error.code]).toEqual([1, "not_found"]);
});

test("the chat takes a dragged file, a number for a button, and a question", async () => {
  const { run } = await desk();
  const { stdout, status } = await run([], "/read my\\ paper.pdf\n9\n2\nWhat batch size do they train with?\n/quit\n");
  expect(stdout).toMatch(/\[1] Ask {2}\[2] Save.*from 1 to 6.*Saved to your library.*256/s);
  expect(stdout.match(/Type a number/g)).toHaveLength(1);
  expect(status).toBe(0);
});

test("a sensitive file needs --send before it goes to a remote model, whose key stays out of the log", async () => {
  const model = await startModelServer({ reply: honestReply });
  onTestFinished(() => model.close());
  const { run, cwd } = await desk({
    ...model.env,
    CARREL_MODEL_REMOTE: "true",
    CARREL_LOG_LEVEL: "debug",
  });
  await writeFile(join(cwd, "cv.pdf"), await textPdf([["Curriculum Vitae", ...SAMPLE.introduction, ...SAMPLE.method]]));
  const refused = await run(["read", "cv.pdf"]);
  expect([refused.status, model.calls.length]).toEqual([1, 0]);
  expect(refused.stderr).toContain("--send");
  const sent = await run(["read", "cv.pdf", "--send"]);
  expect(sent.status, sent.stderr).toBe(0);
  expect(model.calls.length).toBeGreaterThan(0);
  expect(await readFile(join(cwd, "data", "carrel.log"), "utf8")).not.toContain(model.env.OPENAI_API_KEY);
});

test("mistakes in usage and in a .env saved by PowerShell are named", async () => {
  const { run, cwd } = await desk();
  expect((await run(["raed", "--json"])).lines[0].error).toMatchObject({
    code: "usage",
    message: expect.stringContaining("raed"),
  });
  expect((await run(["serve"])).stderr).toContain("No platform has a token");
  await writeFile(join(cwd, ".env"), Buffer.from("\ufeffCARREL_MAX_PDF_MB=lots\r\n", "utf16le"));
  expect((await run(["library"])).stderr).toContain("CARREL_MAX_PDF_MB: must be a number");
});
