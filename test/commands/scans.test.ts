import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { MongoClient } from "mongodb";
import { expect, onTestFinished, test } from "vitest";
import { runCarrel, tempFolder } from "../support/cli.ts";
import { emptyDatabaseUri } from "../support/database.ts";
import { isNote, startLab, textOf } from "../support/lab.ts";
import { startPaperServices } from "../support/paper-services.ts";
import { passwordPdf, SAMPLE, textPdf } from "../support/pdf-fixtures.ts";
import { looksOf, withScannedPage } from "../support/scans.ts";

const PASSWORD = "heron-7-quince";
const SCANNED = "The appendix reports that the glacier retreated 47 metres during the second summer.";

/** With the server's log of every write, which also has the rows that were deleted again. */
async function everythingIn(db) {
  const rows = await Promise.all((await db.collections()).map((one) => one.find({}, { raw: true }).toArray()));
  const writes = db.client.db("local").collection("oplog.rs");
  const written = await writes.find({ ns: new RegExp(`^${db.databaseName}\\.`) }, { raw: true }).toArray();
  expect(written.length).toBeGreaterThan(10);
  return Buffer.concat([...rows.flat(), ...written]).toString("latin1");
}

test("only a scanned page goes through OCR, with progress, and its citation and picture say so", async () => {
  const { chat, pdf, user, channel, carrel, say, press } = await startLab();
  const bytes = await withScannedPage(pdf, await textPdf([[SCANNED, ...SAMPLE.limitations, ...SAMPLE.conclusion]]));
  // Progress is skipped when the work is quick, so the parse is held until it shows.
  const { parser } = carrel.services;
  const { parse } = parser;
  const shown = Promise.withResolvers();
  parser.parse = (...args) => parse(...args).finally(() => shown.promise);
  await chat.say({ user, channel, files: [{ name: "mixed.pdf", bytes }] });
  await chat.waitFor("recognising its text: page 1 of 1").finally(shown.resolve);
  await carrel.idle();
  const { thread } = chat.messages().find(isNote);

  expect(textOf(await say("What batch size do they train with?", { thread }))).toContain("256.” (p. 2)");
  const [answer] = await say("How far has the glacier retreated?", { thread });
  expect(answer.text).toContain(`“${SCANNED}” (p. 4, read by OCR)`);
  const [picture] = (await press(answer, "Source")).flatMap(({ files }) => files);
  const { marked } = await looksOf(picture.bytes);
  expect(marked).toBeGreaterThan(0.1);
  expect(marked).toBeLessThan(0.35);
});

test("a scan that was stored with OCR off is read once OCR is on", async () => {
  const { carrel, drop } = await startLab({ model: null, env: { CARREL_OCR: "false" } });
  const scan = await withScannedPage(undefined, await textPdf([[SCANNED, ...SAMPLE.limitations]]));
  expect((await drop("scan.pdf", scan)).filter(isNote)).toEqual([]);
  await carrel.restart({ CARREL_OCR: "true" });
  expect((await drop("scan.pdf", scan)).find(isNote)?.text).toContain("read by OCR");
});

test("an owner's password stops nothing; a user's is asked for, used once, and opens the file for no one else", async () => {
  const { carrel, drop, say, command, dm, colleague, rows } = await startLab();
  const open = await drop("restricted.pdf", await passwordPdf(""));
  expect(open.filter(isNote)).toHaveLength(1);
  expect(open.flatMap(({ files }) => files.map(({ name }) => name))).toContain("figure-1.png");

  const locked = await passwordPdf(PASSWORD);
  const [card] = await drop("locked.pdf", locked);
  expect(card.text).toContain("locked.pdf needs a password. Send me unlock PASSWORD in a direct message");
  expect(textOf(await say(`unlock ${PASSWORD}`, dm(colleague)))).toContain("No file of yours");
  expect(textOf(await say(`${PASSWORD}x`, dm()))).toContain("does not open locked.pdf");
  const opened = await say(PASSWORD, dm());
  expect(textOf(opened)).toContain("Opened locked.pdf");
  expect(opened.find(isNote).thread).toBe(card.id);
  expect(await rows("lockedUploads")).toEqual([]);
  expect(textOf(await say("show figure 1", { thread: card.id }))).toContain("needs its password, which I don't keep");

  expect(textOf(await drop("same.pdf", locked, dm(colleague)))).toContain("needs a password");
  const bySlash = await command("unlock", PASSWORD, { user: colleague });
  expect(bySlash.find(({ text }) => text.startsWith("Opened")).privateTo).toBe(colleague);

  const everything = await everythingIn(carrel.services.db);
  expect(everything).toContain("locked.pdf");
  expect(everything).not.toContain(PASSWORD);
  expect(JSON.stringify(carrel.model.requests)).not.toContain(PASSWORD);
});

test("`carrel read` takes a password from standard input, and neither the log nor the database keeps it", async () => {
  const cwd = await tempFolder();
  await writeFile(join(cwd, "locked.pdf"), await passwordPdf(PASSWORD));
  const papers = await startPaperServices();
  const env = { ...papers.env, MONGODB_URI: await emptyDatabaseUri(), CARREL_LOG_LEVEL: "debug" };
  const client = new MongoClient(env.MONGODB_URI);
  onTestFinished(() => Promise.all([papers.close(), client.close()]));
  const read = (input, ...flags) => runCarrel(["read", "locked.pdf", "--json", ...flags], { env, cwd, input });

  expect(await read("")).toMatchObject({
    status: 1,
    lines: [{ error: { code: "file_password", message: expect.stringContaining("--password") } }],
  });
  expect(await read(`${PASSWORD}x\n`, "--password")).toMatchObject({
    status: 1,
    lines: [{ error: { code: "wrong_password" } }],
  });
  const opened = await read(`\ufeff${PASSWORD}\r\n`, "--password");
  expect(opened).toMatchObject({ status: 0, lines: [{ paper: { title: SAMPLE.title } }] });

  const log = await readFile(join(cwd, "data", "carrel.log"), "utf8");
  expect(log).toContain("file parsed");
  expect(log + opened.stderr + (await everythingIn(client.db()))).not.toContain(PASSWORD);
});
