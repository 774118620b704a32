import { expect, test } from "vitest";
import { storeAbstract } from "../../src/library/files.ts";
import { hold } from "../../src/library/holdings.ts";
import { saveOwnNote } from "../../src/library/note-search.ts";
import { catalogue } from "../../src/library/papers.ts";
import { papersByKey } from "../../src/library/shelf.ts";
import { indexFile } from "../../src/retrieval/index/library-search.ts";
import { ARXIV_ID, isNote, startLab, textOf } from "../support/lab.ts";
import { SAMPLE, samplePaper } from "../support/pdf-fixtures.ts";
import { honestReply } from "../support/scripted-model.ts";

const DAY_MS = 86_400_000;
const TEMPERATURE = "We train the student with a softmax temperature of 4 on public text.";
const OLD_PAPERS = [
  ["PocketBERT: a distilled version of BERT", `${TEMPERATURE} The student keeps six layers of the teacher model.`],
  ["Patient Distillation of BERT", "The student learns from every second one of twelve layers of the teacher."],
  ["Annealing Speech Models", "We train the speech decoder with a sampling temperature of 9 throughout."],
  ...["Soil", "River", "Forest", "Glacier", "Desert"].map((land) => [
    `Mapping ${land} Change`,
    `We train a small network on pictures of ${land} regions taken from orbit.`,
  ]),
];

test("months later, a direct chat finds the paper that is meant, or asks", async () => {
  const { carrel, command, say, press, dm, rows } = await startLab();
  const { services } = carrel;
  await command("read", ARXIV_ID, dm());
  const [{ owner, addedBy: personId }] = await rows("holdings");
  for (const [title, abstract] of OLD_PAPERS) {
    const fileId = await storeAbstract(services, title, ["First Author"], abstract);
    const paperId = await catalogue(services, { record: { title, authors: ["First Author"], abstract } });
    await hold(services.db, owner, {
      paperId,
      personId,
      files: [{ fileId, role: "abstract", addedBy: personId, private: false }],
    });
    await indexFile(services, fileId);
  }
  const ask = async (question) => (await say(question, dm())).at(-1);
  const fallSilent = () =>
    services.db.collection("conversations").updateMany({}, { $set: { activeAt: new Date(Date.now() - 90 * DAY_MS) } });

  expect((await ask("What are the limitations?")).text).not.toContain("Which paper");
  await fallSilent();
  expect((await ask("What are the limitations?")).text).toContain("Which paper do you mean?");

  const found = await ask("what temperature did that BERT distillation paper train with?");
  expect(found.text).toContain(TEMPERATURE);
  expect(found.text).toContain("From PocketBERT");
  expect((await rows("turns")).at(-1).openedIds).toHaveLength(1);
  expect((await ask("how many layers does it keep?")).text).toContain("six layers");
  expect((await ask("what sampling does the speech decoder need?")).text).toContain("temperature of 9");

  await fallSilent();
  const choice = await ask("how many layers did that BERT distillation paper have?");
  expect(choice.buttons).toHaveLength(3);
  const both = textOf(await press(choice, "All of these"));
  expect(both).toContain("six layers");
  expect(both).toContain("twelve layers");
  expect((await ask("what did the quantum gravity paper find?")).text).toContain("no paper here that fits");
  // Each of the two papers in focus has one of these words.
  expect((await ask("what did that softmax twelve paper find?")).text).toContain("No paper here plainly fits");
  expect((await ask("note the speech decoder paper")).text).not.toContain("no such paper");

  const { paperId } = (await rows("turns")).find(({ question }) => question.includes("temperature did")).answer
    .claims[0].citations[0];
  const scope = { personId, library: owner, home: owner, owners: [owner] };
  const [shelved] = await papersByKey(services.db, scope, [paperId]);
  await saveOwnNote(services.db, scope, { key: "own", shelved, text: "A temperature of 2 trained better for us." });
  const noted = await ask("what temperature did the PocketBERT paper train with?");
  expect(noted.text).toMatch(/Your own note[^\n]*\n.*temperature of 2/);
  expect(JSON.stringify((await rows("turns")).at(-1).answer)).not.toContain("for us");
});

test("ratings steer a redo and the thread, the cache keeps to its scope, and all of it is erased", async () => {
  const model = (call) =>
    call.purpose === "support" ? { verdicts: [{ id: 1, verdict: "not_enough" }] } : honestReply(call);
  const { chat, carrel, command, say, press, after, dm, rows, user, colleague } = await startLab({ model });
  const { db, registry } = carrel.services;
  const { thread } = (await command("read", ARXIV_ID)).find(isNote);
  const calls = () => carrel.model.calls.filter(({ purpose }) => purpose === "answer");
  const ask = async (question, where = { thread }) => (await say(question, where)).at(-1);

  const answer = await ask("What batch size did they use?");
  expect((await ask("what batch size did they use")).text).toBe(answer.text);
  expect(calls()).toHaveLength(1);
  await db.collection("answerCache").updateMany({}, { $set: { expiresAt: new Date(Date.now() - 1) } });
  await ask("What batch size did they use?");
  await ask("What batch size did they use?", dm());
  expect(calls()).toHaveLength(3);
  expect(textOf(await press(answer, "Verify"))).toContain("Not shown by its quote");
  const checked = await ask("verify note", { thread, mention: true });
  expect(checked.text).toContain("Not shown by its quote");
  expect(carrel.model.calls.at(-1).prompt.match(/The paper reports/g).length).toBeGreaterThan(1);

  const react = (added) => after(() => chat.react({ user: colleague, message: answer, emoji: "👍", added }));
  await react(true);
  expect(await rows("feedback")).toMatchObject([{ rating: "up" }]);
  await react(false);
  expect(await rows("feedback")).toEqual([]);

  const [asking] = await after(() => chat.react({ user, message: answer, emoji: "👎" }));
  const [noted] = await press(asking, "Wrong fact");
  expect(textOf(await press(noted, "Redo"))).toContain(SAMPLE.experiments[0]);
  expect(calls().at(-1).prompt).toMatch(/wrong fact[\s\S]*was rejected/);
  await press(noted, "Say why");
  await ask("give the steps too");
  await ask("How long does inference take?");
  expect(calls().at(-1).prompt).toContain("In their words: give the steps too");

  const exported = (await command("feedback")).flatMap(({ files }) => files)[0];
  expect(JSON.parse(Buffer.from(exported.bytes).toString())).toMatchObject({
    question: "What batch size did they use?",
    rating: "down",
    error: "wrong",
    citations: [{ page: 2, quote: SAMPLE.experiments[0] }],
  });
  expect(textOf(await command("feedback", "", dm(colleague)))).toContain("No answer has been rated");

  const [{ personId }] = await rows("turns");
  for (const merge of registry.personMergers) await merge(db, personId, "joined");
  expect(await rows("feedback", { personId: "joined" })).toHaveLength(1);
  for (const data of registry.personalData) await data.erase(db, "joined");
  for (const name of ["turns", "feedback", "answerCache"]) expect(await rows(name), name).toEqual([]);
});

test("an answer about a file that is removed meanwhile is neither posted nor kept", async () => {
  const lab = await startLab();
  await lab.drop("draft.pdf", lab.pdf, lab.dm());
  const { db, models } = lab.carrel.services;
  const { writer } = models;
  const ask = (call) => writer.ask(call).finally(() => db.collection("holdings").deleteMany({}));
  models.writerFor = () => ({ ...writer, ask });
  const said = textOf(await lab.say("What batch size did they use?", lab.dm()));
  expect(said).toContain("removed");
  expect(said).not.toContain("256");
  for (const name of ["turns", "answerCache"]) expect(await lab.rows(name), name).toEqual([]);
});

test("with no model, a redo gives other sentences or papers, a silent paper offers the library, and ratings go with their file", async () => {
  const { drop, say, press, command, dm, rows } = await startLab({ model: null });
  const enzymes = ["The hidden enzyme is called quokkase here.", "The hidden enzyme breaks down at forty degrees."];
  await drop("enzyme.pdf", await samplePaper({ title: "Enzymes at Work", extra: enzymes }), dm());
  await command("read", ARXIV_ID, dm());
  const ask = async (question) => (await say(question, dm())).at(-1);
  async function redo(answer, reason) {
    const [noted] = await press((await press(answer, "👎"))[0], reason);
    return (await press(noted, "Redo")).at(-1);
  }

  const silent = await ask("What is the hidden enzyme called in this paper?");
  expect(silent.text).not.toContain("quokkase");
  const [widened] = await press(silent, "Search the library");
  expect(widened.text).toContain(enzymes[0]);
  expect((await redo(widened, "Missed something")).text).not.toContain(enzymes[0]);

  const offer = await redo(await ask(`ask --paper ${ARXIV_ID} What batch size did they use?`), "Wrong paper");
  expect(offer.buttons).toEqual(["Enzymes at Work"]);
  expect(textOf(await press(offer, "Enzymes at Work"))).toMatch(/From Enzymes at Work[\s\S]*256/);

  expect((await ask("library search batch zebra")).text).not.toContain("unreviewed");

  expect(await rows("feedback")).toHaveLength(2);
  await command("remove", "enzyme.pdf", dm());
  expect(await rows("feedback")).toMatchObject([{ kind: "wrong_paper" }]);
  expect(JSON.stringify([await rows("turns"), await rows("intents")])).not.toMatch(/quokkase|Enzymes at Work/);
}, 180_000);
