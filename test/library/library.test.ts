import { expect, test } from "vitest";
import { hold } from "../../src/library/holdings.ts";
import { searchNotes } from "../../src/library/note-search.ts";
import { catalogue } from "../../src/library/papers.ts";
import { scopeOf } from "../../src/library/scope.ts";
import { ARXIV_ID, isNote, startLab, textOf } from "../support/lab.ts";
import { SAMPLE, samplePaper } from "../support/pdf-fixtures.ts";

const ENV = { CARREL_REQUESTS_PER_MINUTE: "500" };
const DIRECT = { platform: "slack", channel: "D", direct: true };

test("a person marks, annotates, corrects, finds and removes papers", async () => {
  const { carrel, command, say, press, dm, rows, colleague, chat } = await startLab({ env: ENV });
  const library = async (text, where = dm()) => textOf(await command("library", text, where));
  const { db } = carrel.services;
  const note = (await command("read", ARXIV_ID, dm())).find(isNote);
  const [{ _id: personId }] = await rows("people");
  const now = new Date();
  for (let number = 1; number <= 11; number++) {
    const record = { title: `Detector ${number}`, authors: ["Ada Placeholder"], abstract: "We detect objects." };
    const paperId = await catalogue(carrel.services, { record });
    await hold(db, `person:${personId}`, { paperId, personId, files: [] });
    const readAt = new Date(now.getFullYear(), now.getMonth() - (number <= 2 ? 1 : 3), number);
    await db.collection("holdings").updateOne({ paperId }, { $set: { readAt } });
  }

  const [first] = await command("library", "", dm());
  expect(first.text).toMatch(/12 papers.*Sparse Routing.*1–10 of 12/s);
  expect(textOf(await press(first, "More"))).toMatch(/Detector 4.*Detector 3.*11–12 of 12/s);
  expect(await library("page 3")).toContain("only 2 pages");
  const calls = carrel.model.calls.length;
  expect(textOf(await say("what did I read last month on detection?", dm()))).toMatch(
    /^2 papers.*Detector 2.*Detector 1/s,
  );
  expect(carrel.model.calls).toHaveLength(calls);
  expect(await library("by A. Placeholder")).toContain("11 papers");
  expect(await library("by B. Placeholder")).toContain("No papers match");

  expect(await library("recent on softmax")).toMatch(/No papers match.*come closest.*Sparse Routing/s);

  await library("star");
  await library("status Detector 7 to read");
  await library("tag sparse routing: Thesis, mixture of experts");
  await library("tag Detector 7 $where");
  expect(await library("starred")).toMatch(/1 paper.*★ Sparse Routing.*#mixture of experts #thesis/s);
  expect(await library("unread #$where")).toMatch(/1 paper.*Detector 7.*to read/s);
  await library("untag Detector 7 #$where");
  expect(await library("tags")).toMatch(/^#mixture of experts \(1\) · #thesis \(1\)/);
  expect(await library("status sparse soon")).toContain("End with to-read");
  expect(await library("star Detector")).toContain("Several papers match");

  expect(await library("note Idea: try this router on wombat calls <!channel>")).toContain(SAMPLE.title);
  expect(await library("search wombat")).toMatch(/your own note.*Idea: try this router/);
  expect(chat.pings()).toEqual([]);
  expect(await library("search BLEU")).toMatch(/Sparse Routing.*BLEU.*\(p\. 2\).*Carrel's note, unreviewed/s);
  const feeding = async () => {
    const found = await searchNotes(db, await scopeOf(db, personId, DIRECT), "router", { savedOnly: true });
    return found.map(({ kind }) => kind).sort();
  };
  expect(await feeding()).toEqual(["own"]);
  await press(note, "Save");
  expect(await feeding()).toEqual(["own", "saved"]);
  expect(await library("notes")).toMatch(/2 notes.*your own note.*saved by you/s);

  expect(await library("correct sparse year=soon")).toContain("cannot use that value for year");
  await library("correct sparse title=Thin Routing authors=Doe, Jane; Roe, Richard year=2019");
  expect(await library("by Roe from 2019")).toContain("Thin Routing");
  // Neither a colleague, nor a channel where the person points to the paper, sees any of it.
  const elsewhere = [
    textOf(await command("read", ARXIV_ID, dm(colleague))),
    await library("search wombat", dm(colleague)),
    await library(`star ${ARXIV_ID}`, {}),
    await library(`notes ${ARXIV_ID}`, {}),
  ];
  expect(elsewhere[2]).toContain(SAMPLE.title);
  expect(elsewhere.join()).not.toMatch(/Thin|Roe|thesis|wombat|Already read/);
  expect(await library("correct Thin reset")).toContain(SAMPLE.title);

  const [question] = await command("remove", ARXIV_ID, dm());
  expect(question.text).toContain("and 1 note written on it");
  await press(question, "Remove");
  expect(await rows("ownNotes")).toEqual([]);
});

test("marks and notes outlive the merging of two papers, and of two people", async () => {
  const { carrel, command, drop, say, dm, colleague, pdf } = await startLab({ env: ENV });
  const library = async (text, who = undefined) => textOf(await command("library", text, dm(who)));
  const doi = "10.1000/sparse";
  carrel.papers.addDoi({ doi, title: SAMPLE.title });
  await command("read", doi, dm());
  for (const text of [`star ${doi}`, `tag ${doi} journal`, `note ${doi} from the journal's page`]) await library(text);
  await drop("copy.pdf", pdf, dm());
  for (const text of ["status reading", "tag upload", "note from my copy", "correct venue=Mine"]) await library(text);
  await command("read", ARXIV_ID, dm(colleague));
  await library("tag phone", colleague);
  await library("note from the phone", colleague);
  await catalogue(carrel.services, { record: { arxivId: ARXIV_ID, doi } });

  const [code] = /\w{5}-\w{5}/.exec(textOf(await say("link", dm(colleague))));
  await say(`link ${code}`, dm());
  expect(await library("")).toMatch(/1 paper.*★.*reading · #journal #phone #upload/s);
  expect(await library(`notes ${doi}`)).toMatch(/from the phone.*from my copy.*from the journal's page/s);
  expect(await library("on Mine")).toContain("1 paper");
});

test("a shared shelf reaches members' direct messages, and names who read what", async () => {
  const { carrel, chat, command, say, drop, press, dm, admin, user, colleague } = await startLab({ env: ENV });
  const guest = chat.users[3];
  chat.workspace.standing = { [guest]: { is_restricted: true } };
  const ask = (who) => say("what has the lab read on routing?", dm(who));
  const [card] = await command("read", ARXIV_ID);
  await drop("draft.pdf", await samplePaper({ title: "A Zebrafish Draft" }));
  await say("library note ask the authors for the quokka split", { thread: card.id, mention: true });
  expect(textOf(await ask(colleague))).toContain("No channel shares its shelf");
  expect(textOf(await command("read", ARXIV_ID, { user: admin, channel: chat.otherChannel }))).not.toContain("Already");
  expect(textOf(await command("library", "share"))).toContain("admins");

  const [warning] = await command("library", "share", { user: admin });
  expect(warning.text).toContain("1 uploaded file");
  await press(warning, "Share the shelf", admin);
  const [answer] = await ask(colleague);
  const thread = `archives/${chat.channel}/p${card.id.replace(".", "")}`;
  expect(answer.text).toMatch(/1 paper.*Sparse Routing.*read by User 2/s);
  expect(answer.links.join()).toContain(thread);
  expect(textOf(await command("library", "search quokka", dm(colleague)))).toContain("User 2's own note");
  const [again] = await command("read", ARXIV_ID, dm(colleague));
  expect(again.text).toMatch(/Already read by User 2 \(thread of [\d-]+\)$/m);
  expect(again.links.join()).toContain(thread);
  expect(chat.pings()).not.toContain(user);
  expect(textOf(await command("library", "mine", { user: colleague }))).toContain("No papers match");
  expect(textOf(await command("library", "", dm(guest)))).toContain("No papers here");

  // A star brings the record into a library, but never a colleague's file.
  await command("library", "star Zebrafish", dm(colleague));
  await command("remove", "draft.pdf", dm());
  expect(textOf(await command("library", "", dm(colleague)))).not.toContain("Zebrafish");

  chat.workspace.standing[colleague] = { deleted: true };
  const anHourAgo = { $set: { "memberships.$[].checkedAt": new Date(Date.now() - 3_600_000) } };
  await carrel.services.db.collection("people").updateMany({ memberships: { $exists: true } }, anHourAgo);
  expect(textOf(await ask(colleague))).toContain("No channel shares its shelf");
  expect(textOf(await ask(chat.users[4]))).toContain("Sparse Routing");
  await command("library", "unshare", { user: admin });
  expect(textOf(await ask(chat.users[4]))).toContain("No channel shares its shelf");
});
