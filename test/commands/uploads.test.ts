import { expect, test } from "vitest";
import { ARXIV_ID, isNote, startLab, textOf } from "../support/lab.ts";
import { SAMPLE, samplePaper, textPdf } from "../support/pdf-fixtures.ts";

const REMOTE = { env: { CARREL_MODEL_REMOTE: "true" } };
const SECRET = "The unreleased zebrafish model reaches 77.7 BLEU on the hidden set.";
const draft = () => samplePaper({ title: "An Unreleased Zebrafish Draft", extra: [SECRET] });
const invoice = () =>
  textPdf([
    ["Invoice 1042", "Bill to: Example Lab", "The amount due for the microscope repair is 480 euros in total."],
  ]);

test("a channel can choose to be asked first, or to have PDFs ignored", async () => {
  const { chat, pdf, command, drop, press, admin, colleague } = await startLab();
  expect(textOf(await command("uploads", "ignore"))).toContain("admins");
  await command("uploads", "ignore", { user: admin });
  expect(await drop("a.pdf", pdf)).toEqual([]);
  expect((await drop("a.pdf", pdf, { mention: true })).filter(isNote)).toHaveLength(1);

  await command("uploads", "ask", { user: admin });
  const [offer, ...rest] = await drop("a.pdf", pdf);
  expect([offer.text, rest]).toEqual(["Shall I read a.pdf?", []]);
  expect((await press(offer, "Read", colleague)).filter(isNote)).toEqual([]);
  expect((await press(offer, "Read")).filter(isNote)).toHaveLength(1);
  expect(textOf(chat.messages())).not.toContain("Shall I read");
});

test("a file that is no paper reaches a remote model only after its sender presses the button that names it", async () => {
  const { carrel, drop, say, press, colleague } = await startLab(REMOTE);
  const [question] = await drop("scan.pdf", await invoice());
  expect(question.text).toContain("does not look like a paper");
  const [send] = question.buttons;
  expect(send).toBe(`Send to ${carrel.services.models.writer.provider}`);

  await press(question, send, colleague);
  expect(textOf(await say("What is the amount due for the repair?", { thread: question.id }))).toContain("480");
  await say("What is the amount due for the repair?", { mention: true });
  expect(carrel.model.calls).toEqual([]);
  await press(question, send);
  expect(carrel.model.calls[0].prompt).toContain("480");
});

test("extracts of a confidential paper, and their buttons, send nothing; an ordinary paper is not held up", async () => {
  const { carrel, pdf, drop, press } = await startLab(REMOTE);
  const [question] = await drop("draft CONFIDENTIAL.pdf", await draft());
  expect(question.text).toContain("marked confidential");
  const note = (await press(question, "Extracts only")).find(isNote);
  expect(textOf(await press(note, "Translate"))).toContain("has not cleared");
  expect(carrel.model.calls).toEqual([]);
  expect((await drop("a.pdf", pdf)).filter(isNote)).toHaveLength(1);
});

test("remove leaves no trace of an upload in the database or in Carrel's posts", async () => {
  const { chat, carrel, drop, say, press, colleague } = await startLab();
  const note = (await drop("draft.pdf", await draft())).find(isNote);
  const inThread = { thread: note.thread };
  expect(textOf(await say("What does the zebrafish model reach?", inThread))).toContain("77.7");
  await press(note, "Save", colleague);
  expect(textOf(await say("remove", { ...inThread, mention: true, user: colleague }))).toContain("Only whoever added");

  expect(textOf(await say("remove", { ...inThread, mention: true }))).toContain("Erased");
  expect(textOf(chat.messages())).not.toMatch(/zebrafish|BLEU/i);
  for (const collection of await carrel.services.db.collections()) {
    const rows = JSON.stringify(await collection.find().toArray());
    expect(rows, collection.collectionName).not.toMatch(/zebrafish|BLEU/i);
    if (/^(blobs|files|holdings|papers|notes)/.test(collection.collectionName)) expect(rows).toBe("[]");
  }
});

test("removing a file leaves someone else's copy of the same bytes", async () => {
  const { drop, say, command, press, dm, colleague } = await startLab();
  await drop("draft.pdf", await draft(), dm());
  await drop("draft.pdf", await draft(), dm(colleague));
  const [confirmation] = await command("remove", "zebrafish", dm());
  await press(confirmation, "Remove");
  expect(textOf(await command("library", "", dm()))).toContain("No papers");
  expect(textOf(await say("What does the zebrafish model reach?", dm(colleague)))).toContain("77.7");
});

test("a channel reaches the asker's public papers when pointed to, and never a private upload", async () => {
  const { chat, carrel, drop, command, dm, colleague, rows } = await startLab();
  await command("read", ARXIV_ID, dm());
  await drop("draft.pdf", await draft(), dm());
  const [{ _id: id }] = await rows("papers", { catalogued: false });
  const calls = carrel.model.calls.length;

  const attempts = [
    ["library", ""],
    ["note", id],
    ["remove", id],
    ["ask", `--paper ${id} What is reached?`],
    ["ask", "What is reached?"],
    ["note", "draft.pdf"],
  ];
  for (const where of [{}, { channel: chat.otherChannel }, dm(colleague)]) {
    for (const [name, text] of attempts)
      expect(textOf(await command(name, text, where))).toMatch(/no such paper|No papers|haven't read/);
  }
  expect(carrel.model.calls).toHaveLength(calls);
  expect(textOf(await command("ask", `What batch size does ${ARXIV_ID} train with?`))).toContain("256");
  expect(textOf(await command("library"))).not.toContain(SAMPLE.title);
});
