import { expect, test } from "vitest";
import { PARSER_VERSION } from "../../src/documents/parser.ts";
import { readBlob, writeBlob } from "../../src/storage/blobs.ts";
import { packJson, unpackJson } from "../../src/storage/compression.ts";
import { ARXIV_ID, isNote, startLab, textOf } from "../support/lab.ts";
import { SAMPLE } from "../support/pdf-fixtures.ts";
import { looksOf } from "../support/scans.ts";

const picturesIn = (messages) => messages.flatMap(({ files }) => files);
const namesIn = (messages) => picturesIn(messages).map(({ name }) => name);
const hasSource = ({ buttons }) => buttons.includes("Source");

test("a note comes with its key figure, and figures, tables and equations are shown by name", async () => {
  const { carrel, command, say, dm, colleague } = await startLab();
  const read = await command("read", ARXIV_ID);
  const { thread } = read.find(isNote);
  expect(read.find(({ text }) => text.startsWith("Key figure"))).toMatchObject({
    thread,
    text: expect.stringContaining(SAMPLE.figureCaption),
  });
  const keyFigure = picturesIn(read).find(({ name }) => name === "figure-1.png");
  // Four black bars are far more ink than their caption alone.
  expect((await looksOf(keyFigure.bytes)).ink).toBeGreaterThan(0.15);
  const calls = carrel.model.calls.length;

  const both = await say("Can you show me table I and eq. (1)?", { thread });
  expect(namesIn(both)).toEqual(["table-1.png", "equation-1.png"]);
  expect(textOf(both)).toContain(`${SAMPLE.tableCaption}\n${SAMPLE.title} (p. 2)`);
  const [table, equation] = await Promise.all(picturesIn(both).map(({ bytes }) => looksOf(bytes)));
  expect([table.inkOnEdge, equation.inkOnEdge]).toEqual([false, false]);
  expect(equation.width / equation.height).toBeGreaterThan(7);

  for (const words of ["显示图1", "图一"]) {
    const shown = await say(words, { thread });
    expect(textOf(shown)).toContain("第 2 页");
    expect(picturesIn(shown)).toEqual([keyFigure]);
  }
  expect(textOf(await say("图3", { thread }))).toBe("没有在这篇论文中找到图 3。 可以显示：图 1；表 1；公式 1。");
  expect(carrel.model.calls).toHaveLength(calls);

  expect(namesIn(await say("What does table 1 show about latency?", { thread }))).toEqual([]);
  expect(namesIn(await command("show", "figure 1 of Sparse Routing", dm()))).toEqual(["figure-1.png"]);
  expect(textOf(await command("show", "figure 1", dm(colleague)))).toMatch(/which paper/i);
});

test("Source marks the quote on its page, outlives a new parser, and stays within its scope", async () => {
  const { chat, carrel, pdf, drop, say, press, command, rows, dm, colleague } = await startLab();
  const note = (await drop("draft.pdf", pdf)).find(isNote);
  const { thread } = note;
  await press(note, "Save");
  const [choice] = await press(note, "Source");
  expect(choice.buttons).toEqual(["p. 1", "p. 2", "p. 3"]);

  const answer = (await say("What batch size do they train with?", { thread })).find(hasSource);
  const shown = await press(answer, "Source");
  expect(textOf(shown)).toContain(`“${SAMPLE.experiments[0]}” (p. 2)`);
  const [picture] = picturesIn(shown);
  const { marked, width, height } = await looksOf(picture.bytes);
  // A line and a half, among about seven.
  expect(marked).toBeGreaterThan(0.1);
  expect(marked).toBeLessThan(0.3);
  expect(width / height).toBeLessThan(4);

  // What an earlier parser might have stored: no boxes, no exhibits, and one paragraph a section.
  const db = () => carrel.services.db;
  const [{ _id: fileId }] = await rows("files");
  const stored = async () => unpackJson(await readBlob(db(), `parse/${fileId}`));
  const { sections, exhibits, ...rest } = await stored();
  const earlier = sections.map(({ paragraphs, ...section }) => ({
    ...section,
    paragraphs: [{ text: paragraphs.map(({ text }) => text).join(" "), page: section.page, breaks: [], boxes: [] }],
  }));
  const parserVersion = PARSER_VERSION - 1;
  await writeBlob(db(), `parse/${fileId}`, await packJson({ ...rest, sections: earlier, parserVersion }));
  await db().collection("files").updateOne({ _id: fileId }, { $set: { parserVersion } });
  const saved = await rows("notes");
  await carrel.restart();
  expect(picturesIn(await press(answer, "Source", colleague))).toEqual([picture]);
  expect(await stored()).toMatchObject({ parserVersion: PARSER_VERSION, exhibits });
  expect(await rows("notes")).toEqual(saved);
  expect(textOf(await command("note", "Sparse Routing", dm()))).toMatch(/“[^”]+” \(p\. 2\)/);

  for (const where of [dm(colleague), { channel: chat.otherChannel }]) {
    const refused = await command("show", "figure 1 of Sparse Routing", where);
    expect([namesIn(refused), textOf(refused)]).toEqual([[], expect.not.stringContaining("expert")]);
  }
  // The file is still in its sender's library, but no longer on this channel's shelf.
  await db()
    .collection("holdings")
    .deleteMany({ owner: /^channel:/ });
  expect(await rows("holdings")).toHaveLength(1);
  const gone = await press(answer, "Source");
  expect([namesIn(gone), textOf(gone)]).toEqual([[], expect.stringMatching(/removed/)]);
});
