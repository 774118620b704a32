import { expect, test } from "vitest";
import { ARXIV_ID, isNote, startLab, textOf } from "../support/lab.ts";
import { SAMPLE } from "../support/pdf-fixtures.ts";

async function withNote(options) {
  const lab = await startLab(options);
  const note = (await lab.command("read", ARXIV_ID)).find(isNote);
  return { ...lab, note, inThread: { thread: note.thread } };
}

test("a note is unreviewed until saved, and an edit that was awaited across a restart stays private", async () => {
  const { carrel, note, inThread, command, press, say, dm, colleague } = await withNote();
  expect(textOf(await command("note", ARXIV_ID, dm()))).toContain("Unreviewed");
  const [saved] = await press(note, "Save", colleague);
  expect(textOf(await command("library", "", dm(colleague)))).toContain(SAMPLE.title);
  expect(textOf(await command("note", "sparse routing", dm(colleague)))).toContain("You saved this note");

  await press(saved, "Edit", colleague);
  await carrel.restart();
  await say("Worth trying on our $where {data}.", { ...inThread, user: colleague });
  expect(textOf(await command("note", ARXIV_ID, dm(colleague)))).toContain("Worth trying on our $where {data}.");
  expect(textOf(await command("note", ARXIV_ID, dm()))).not.toContain("Worth trying");
  expect(textOf(await command("note", ARXIV_ID, { user: colleague }))).not.toContain("Worth trying");
});

test("a rejection keeps its reason, which steers the redo", async () => {
  const { carrel, note, inThread, command, press, say, dm, colleague } = await withNote();
  const [why] = await press(note, "Reject");
  expect(textOf(await press(why, "Too long", colleague))).toContain("person who asked");
  await press(why, "Something else");
  const [kept] = await say("It skips the balancing loss", inThread);
  expect(textOf(await command("note", ARXIV_ID, dm()))).toContain(
    "You rejected this note: It skips the balancing loss",
  );

  const [which] = await press(kept, "Redo");
  const calls = carrel.model.calls.length;
  const said = await press(which, "All");
  expect(said.filter(isNote)).toHaveLength(1);
  expect(textOf(said)).not.toContain("Rewriting");
  expect(carrel.model.calls[calls].prompt).toContain("It skips the balancing loss");
});

test("a colleague's redo of one part is their own copy", async () => {
  const { note, press, colleague, rows } = await withNote();
  const [first] = await rows("notes");
  const [which] = await press(note, "Redo", colleague);
  await press(which, "Results", colleague);
  const [original, copy] = await rows("notes");
  expect(original).toEqual(first);
  expect(copy.askedBy).not.toBe(first.askedBy);
  expect(copy.note.parts.method).toEqual(first.note.parts.method);
});

test("a translation keeps the paper's quotes", async () => {
  const { note, press, rows } = await withNote();
  const [which] = await press(note, "Translate");
  expect(textOf(await press(which, "中文"))).toContain("方法");
  const [original, translated] = (await rows("notes")).map((row) =>
    row.note.parts.method.map((claim) => claim.citations),
  );
  expect(translated).toEqual(original);
});

test.each(["Translate to Chinese, please.", "翻译成中文"])("“%s” in the note's thread translates it", async (words) => {
  const { note, say, rows } = await withNote();
  expect(textOf(await say(words, { thread: note.thread }))).toContain("方法");
  expect([(await rows("notes")).length, await rows("turns")]).toEqual([2, []]);
});

test("with no model the note is labelled extracts, and Redo says what it needs", async () => {
  const { note, press, chat } = await withNote({ model: null });
  expect(textOf(chat.messages())).toMatch(/Extracts/);
  expect(textOf(await press(note, "Redo"))).toContain("OPENAI_BASE_URL");
});

test("follow-ups are cited or declined; thanks and muted threads get nothing", async () => {
  const { inThread, say } = await withNote();
  expect(textOf(await say("What batch size do they train with?", inThread))).toMatch(/256.*p\. 2/s);
  expect(textOf(await say("Which volcano erupted?", inThread))).toContain("does not say");
  expect(await say("Thanks!", inThread)).toEqual([]);
  await say("mute", { ...inThread, mention: true });
  expect(await say("What batch size do they train with?", inThread)).toEqual([]);
  await say("unmute", { ...inThread, mention: true });
  expect(textOf(await say("这篇论文的 batch size 是多少？", inThread))).toMatch(/页|论文/);
});

test("Ask gets an answer in a thread where two people talk, and each has a graph thread", async () => {
  const { note, inThread, say, press, colleague, rows } = await withNote();
  await say("What batch size do they train with?", inThread);
  await say("I doubt that number", { ...inThread, user: colleague });
  expect(await say("Why do you doubt it?", inThread)).toEqual([]);
  await press(note, "Ask", colleague);
  expect(textOf(await say("How long does inference take per sentence?", { ...inThread, user: colleague }))).toContain(
    "18 ms",
  );
  const threads = new Set(
    (await rows("checkpoints")).map((row) => row.thread_id).filter((id) => id.split("|").length === 2),
  );
  expect(threads.size).toBe(2);
});

test("a person's language beats the channel's, which only an admin sets", async () => {
  const { command, admin, colleague } = await startLab();
  expect(textOf(await command("language", "zh channel"))).toContain("admins");
  await command("language", "zh channel", { user: admin });
  await command("language", "en");
  expect(textOf(await command("library", "", { user: colleague }))).toContain("还没有论文");
  expect(textOf(await command("library"))).toContain("No papers");
});

test("plain sentences are not mistaken for commands, and a cancelled edit swallows nothing", async () => {
  const { note, inThread, command, say, press, drop, dm } = await withNote();
  const [saved] = await press(note, "Save");
  await press(saved, "Edit");
  expect(textOf(await command("cancel"))).toBe("Cancelled.");
  expect(textOf(await say("What batch size do they train with?", inThread))).toContain("256");
  for (const text of [
    "read the method and tell me about the balancing loss",
    "remove the balancing loss and what happens?",
  ]) {
    expect(textOf(await say(text, { ...inThread, mention: true }))).not.toMatch(/no (such )?paper/);
  }
  expect(textOf(await say("hi!", dm()))).toContain("I read papers");
  expect(textOf(await drop("a.docx", Buffer.from("PK"), { ...dm(), text: "summarise this" }))).toContain(
    "only read PDFs",
  );
});

test("a colleague who speaks first in the asker's thread is a second person", async () => {
  const { inThread, say, colleague } = await withNote();
  expect(textOf(await say("Nice find, we should try this", { ...inThread, user: colleague }))).toContain(
    "leave you to talk",
  );
});
