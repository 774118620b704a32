import { expect, test } from "vitest";
import { ARXIV_ID, isNote, startLab, textOf } from "../support/lab.ts";
import { passwordPdf, samplePaper, textPdf } from "../support/pdf-fixtures.ts";
import { honestReply } from "../support/scripted-model.ts";

const REMOTE = { env: { CARREL_MODEL_REMOTE: "true" } };
const draft = () => samplePaper({ title: "An Unreleased Zebrafish Draft" });

async function everythingStored({ services }) {
  const collections = await services.db.collections();
  return JSON.stringify(await Promise.all(collections.map((collection) => collection.find().toArray())));
}

test("a reused note does not carry the first reader's private link", async () => {
  const { carrel, command, drop, dm, colleague } = await startLab();
  const pdf = await draft();
  const first = await command("read", carrel.papers.addFile("/share-SECRET/d.pdf", pdf), dm());
  expect(first.flatMap(({ links }) => links).join()).toContain("share-SECRET/d.pdf#page=");
  const second = await drop("d.pdf", pdf, { user: colleague });
  expect(second.filter(isNote)).toHaveLength(1);
  expect(second.flatMap(({ links }) => links)).toEqual([]);
});

test("a file called an appendix is still guarded, and goes without its paper", async () => {
  const { carrel, command, drop, say } = await startLab(REMOTE);
  const [card] = await command("read", ARXIV_ID);
  const bill = await textPdf([["Invoice", "The amount due for the microscope repair is 480 euros in total."]]);
  const [question] = await drop("Appendix B invoice.pdf", bill, { thread: card.id });
  expect(question.text).toContain("Appendix B invoice.pdf does not look like a paper");
  expect(carrel.model.calls.map(({ prompt }) => prompt).join()).not.toContain("microscope");
  await say("remove Appendix B invoice.pdf", { thread: card.id, mention: true });
  expect(textOf(await command("library"))).toContain("1 paper");
});

test("each sender of the same bytes decides for their own copy", async () => {
  const { drop, press, command, dm, admin, colleague } = await startLab(REMOTE);
  const pdf = await draft();
  await drop("confidential.pdf", pdf);
  const [question] = await drop("confidential.pdf", pdf, { user: colleague });
  expect((await press(question, question.buttons[0], colleague)).filter(isNote)).toHaveLength(1);
  expect(textOf(await command("remove", "confidential.pdf", { user: admin }))).toContain("stays in its sender's");
  await command("remove", "confidential.pdf", dm());
  expect(textOf(await command("library", "", dm(colleague)))).toContain("Zebrafish");
});

test("a file that is removed while the model writes leaves no note behind", async () => {
  const gate = Promise.withResolvers();
  const { chat, carrel, dm } = await startLab({ model: (call) => gate.promise.then(() => honestReply(call)) });
  await chat.say({ ...dm(), files: [{ name: "d.pdf", bytes: await draft() }] });
  await expect.poll(() => carrel.model.calls.length).toBe(1);
  await chat.command({ ...dm(), name: "remove", text: "d.pdf" });
  await chat.waitFor("Erased");
  gate.resolve();
  await carrel.idle();
  expect(chat.messages().filter(isNote)).toEqual([]);
  expect(await everythingStored(carrel)).not.toMatch(/zebrafish|BLEU/i);
});

test("a password opens its sender's file, is never stored, and opens nothing for anyone else", async () => {
  const { carrel, drop, say, dm, colleague } = await startLab();
  const pdf = await passwordPdf("hunter2-open");
  const [card] = await drop("locked.pdf", pdf);
  expect(card.text).toMatch(/needs a password.*direct message/);
  expect(textOf(await say("unlock hunter2-wrong", dm()))).toContain("does not open locked.pdf");
  const said = await say("hunter2-open", dm());
  expect(said.find(isNote).thread).toBe(card.id);
  expect(await everythingStored(carrel)).not.toContain("hunter2");
  expect(textOf(await drop("locked.pdf", pdf, dm(colleague)))).toContain("needs a password");
});

test("a password that is typed in the card's thread, without a mention, is used and not stored", async () => {
  const { carrel, drop, say } = await startLab();
  const [card] = await drop("locked.pdf", await passwordPdf("hunter2-open"));
  const said = await say("unlock hunter2-open", { thread: card.thread ?? card.id });
  expect(textOf(said)).toMatch(/delete/i);
  expect(await everythingStored(carrel)).not.toContain("hunter2");
});
