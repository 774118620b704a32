import { describe, expect, test } from "vitest";
import { ARXIV_ID, isNote, startLab, textOf } from "../support/lab.ts";
import { imageOnlyPdf, passwordPdf, SAMPLE, samplePaper, textPdf } from "../support/pdf-fixtures.ts";
import { honestReply } from "../support/scripted-model.ts";

const DOI = "10.1234/sparse.1";

describe("one paper, however it comes", () => {
  test("five people at once make one download, one parse and one note's model calls", async () => {
    const { chat, carrel, channel, after, command, rows } = await startLab();
    const asked = chat.users
      .slice(0, 5)
      .map((user) => () => chat.command({ user, channel, name: "read", text: ARXIV_ID }));
    const said = await after(() => Promise.all(asked.map((ask) => ask())));
    expect(said.filter(isNote)).toHaveLength(5);
    expect(new Set((await rows("modelUsage")).map(({ requestId }) => requestId)).size).toBe(1);
    expect(carrel.papers.requests.filter(({ service }) => service === "arxiv")).toHaveLength(1);
    expect(await rows("blobs.files")).toHaveLength(2);
    expect(textOf(await command("library"))).toContain("1 paper");

    const calls = carrel.model.calls.length;
    expect((await command("read", `https://arxiv.org/abs/${ARXIV_ID}`)).filter(isNote)).toHaveLength(1);
    expect(carrel.model.calls).toHaveLength(calls);
  });

  test.each([
    ["upload", "doi", "arxiv"],
    ["arxiv", "doi", "upload"],
  ])("by %s, %s and %s it is listed once", async (...ways) => {
    const { carrel, pdf, command, drop, rows } = await startLab();
    carrel.papers.addDoi({ doi: DOI, title: SAMPLE.title, pdf });
    const read = {
      upload: () => drop("a.pdf", pdf),
      doi: () => command("read", DOI),
      arxiv: () => command("read", ARXIV_ID),
    };
    for (const way of ways) expect((await read[way]()).filter(isNote)).toHaveLength(1);
    expect(await rows("files")).toHaveLength(1);
    expect(await rows("papers")).toHaveLength(1);
    expect(textOf(await command("library"))).toContain("1 paper");
  });

  test("an id printed in an upload grants nothing and changes no shared record", async () => {
    const { command, drop, dm, colleague, rows } = await startLab();
    await command("read", ARXIV_ID, dm(colleague));
    const [record] = await rows("papers");
    await drop("fake.pdf", await samplePaper({ title: "A Forged Title", extra: [`arXiv:${ARXIV_ID}`] }), dm());
    expect(await rows("papers", { _id: record._id })).toEqual([record]);
    expect(textOf(await command("library", "", dm()))).not.toContain(SAMPLE.title);
  });
});

test("several papers get a card each, the instruction reaches the model, and citations link to their page", async () => {
  const { carrel, command } = await startLab();
  carrel.papers.addArxiv({
    id: "2401.00002",
    title: "Second Paper",
    pdf: await samplePaper({ title: "Second Paper" }),
  });
  const said = await command("read", `${ARXIV_ID}, arXiv:2401.00002 focus on efficiency`);
  expect(said.filter(({ thread }) => !thread)).toHaveLength(2);
  expect(said.filter(isNote)).toHaveLength(2);
  expect(carrel.model.calls[0].prompt).toContain("focus on efficiency");
  expect(said.flatMap(({ links }) => links).some((url) => /2401\.00001v1#page=2$/.test(url))).toBe(true);
});

test("asked in Chinese, Carrel's own words are Chinese", async () => {
  const { command } = await startLab();
  const note = (await command("read", `${ARXIV_ID} in Chinese`)).find(isNote);
  expect(note.buttons).toEqual(["提问", "保存", "退回", "重写", "翻译", "出处"]);
});

test("an ambiguous title gives buttons, and the chosen paper takes over the same card", async () => {
  const { carrel, command, press } = await startLab();
  const title = "Sparse Routing for Large Transformers";
  carrel.papers.addArxiv({ id: "2401.00002", title, pdf: await samplePaper({ title }) });
  const [choice] = await command("read", "Sparse Routing Transformers");
  expect(choice.buttons).toEqual(["1", "2"]);
  const said = await press(choice, new RegExp(`(\\d)\\. ${title}`).exec(choice.text)[1]);
  expect(said.find(({ id }) => id === choice.id).text).toContain(title);
  expect(said.find(isNote).thread).toBe(choice.id);
});

test("a paywalled DOI gets its abstract; its PDF completes the record, and a supplement joins it", async () => {
  const { carrel, pdf, command, drop, say, dm, colleague } = await startLab();
  carrel.papers.addDoi({ doi: DOI, title: SAMPLE.title, abstract: SAMPLE.abstract.join(" ") });
  const [card] = await command("read", DOI);
  expect(card.text).toMatch(/Abstract only.*Drop the PDF/);
  const thread = { thread: card.id };

  expect(textOf(await drop("download.pdf", pdf, thread))).toContain("of 3");
  const supplement = await textPdf([
    ["Supplementary Material", "The dropout rate was fixed at 0.37 throughout every run we report."],
  ]);
  await drop("si.pdf", supplement, thread);
  expect(textOf(await say("What was the dropout rate?", thread))).toMatch(/0\.37.*supplement/is);
  expect(textOf(await command("library"))).toMatch(/1 paper(?!.*abstract only)/s);
  // The PDF was given to this channel, not to everyone who knows the DOI.
  expect(textOf(await command("read", DOI, dm(colleague)))).toContain("Abstract only");
});

test("a question typed while the paper is being read waits for it", async () => {
  const { chat, pdf, after, dm } = await startLab();
  const said = await after(async () => {
    await chat.say({ ...dm(), files: [{ name: "a.pdf", bytes: pdf }] });
    await chat.say({ ...dm(), text: "What batch size do they train with?" });
  });
  expect(said.at(-1).text).toContain("256");
});

describe("bad input names its cause", () => {
  test("files", async () => {
    const { pdf, drop, rows } = await startLab({ env: { CARREL_MAX_PDF_MB: "1" } });
    const cases = [
      [new Uint8Array(), /empty/],
      [pdf.slice(0, pdf.length / 2), /damaged|cut/],
      [await passwordPdf(), /password/],
      [Buffer.from("<!doctype html><html><body>Sign in</body></html>"), /web page|HTML/],
      [Buffer.concat([pdf, Buffer.alloc(1_100_000)]), /1 MB/],
    ];
    for (const [bytes, cause] of cases) {
      const said = await drop("paper.pdf", bytes);
      expect(said).toHaveLength(1);
      expect(said[0].text).toMatch(cause);
    }
    expect(await rows("files")).toEqual([]);
    const scan = await drop("scan.pdf", await imageOnlyPdf());
    expect(scan.filter(isNote)).toEqual([]);
    expect(textOf(scan)).toMatch(/text/);
  });

  test("ids and links", async () => {
    const { carrel, pdf, command } = await startLab({ env: { CARREL_ALLOWED_HOSTS: "" } });
    carrel.papers.addArxiv({ id: "2401.00003", version: 2, title: "Gone", withdrawn: "An error in the proof" });
    expect(textOf(await command("read", "2401.99999"))).toMatch(/2401\.99999.*[Cc]heck/s);
    expect(textOf(await command("read", "2401.00003"))).toMatch(/withdrawn/);
    expect(textOf(await command("read", carrel.papers.addFile("/a.pdf", pdf)))).toMatch(/private/);
    expect(textOf(await command("read"))).toMatch(/which paper/);
    expect(textOf(await command("raed"))).toMatch(/no command called "raed"/);
  });

  test("arXiv's 429 leaves a button that works once arXiv does", async () => {
    const { carrel, command, press } = await startLab();
    carrel.papers.fail("arxiv", 429);
    const [failure] = await command("read", ARXIV_ID);
    expect(failure.text).toMatch(/arXiv/);
    carrel.papers.fail("arxiv", 429, 0);
    expect((await press(failure, "Try again")).filter(isNote)).toHaveLength(1);
  });

  test.each([
    [503, undefined, /model/i],
    [429, { error: { code: "insufficient_quota", type: "insufficient_quota", message: "quota" } }, /quota|credit/i],
  ])("a model that answers %i loses neither the paper nor a question", async (status, body, cause) => {
    const { carrel, command, press, say } = await startLab();
    carrel.model.fail(status, undefined, body);
    const [failure] = await command("read", ARXIV_ID);
    expect(failure.text).toMatch(cause);
    expect(textOf(await command("library"))).toContain(SAMPLE.title);
    const [unanswered] = await say("What batch size do they train with?", { thread: failure.id });
    carrel.model.recover();
    expect((await press(failure, "Try again")).filter(isNote)).toHaveLength(1);
    expect(textOf(await press(unanswered, "Try again"))).toContain("256");
  });

  test("too many requests are told when to try again", async () => {
    const { command } = await startLab({ env: { CARREL_REQUESTS_PER_MINUTE: "1" } });
    await command("library");
    expect(textOf(await command("library"))).toMatch(/Try again in \d+ seconds/);
  });
});

describe("a read that is interrupted", () => {
  async function stalled() {
    const gate = Promise.withResolvers();
    const lab = await startLab({ model: (call) => gate.promise.then(() => honestReply(call)) });
    await lab.chat.command({ user: lab.user, channel: lab.channel, name: "read", text: ARXIV_ID });
    await expect.poll(() => lab.carrel.model.calls.length).toBeGreaterThan(0);
    return { ...lab, open: gate.resolve };
  }

  test("by a restart is finished afterwards, once", async () => {
    const { chat, carrel, open } = await stalled();
    await carrel.restart();
    open();
    await carrel.idle();
    expect(chat.messages().filter(({ thread }) => !thread)).toHaveLength(1);
    expect(chat.messages().filter(isNote)).toHaveLength(1);
  });

  test("by cancel says so on its card", async () => {
    const { chat, command, open } = await stalled();
    await command("cancel");
    open();
    expect(chat.messages()[0].text).toBe("Cancelled.");
    expect(chat.messages().filter(isNote)).toEqual([]);
  });
});
