import { expect, test } from "vitest";
import { tools } from "../../../src/workflows/agent/tools.ts";
import { argumentsWith, startEditor } from "../../support/editor.ts";
import { SAMPLE, samplePaper } from "../../support/pdf-fixtures.ts";
import { form, startApi } from "../http/setup.ts";

const SENTENCE = "More experts do not always improve translation quality.";

test("an editor reads, asks, finds support, cites and saves, and sees a confidential file only by leave", async () => {
  const { carrel, me } = await startApi();
  const { CARREL_HTTP_PORT: _, ...env } = carrel.environment;
  carrel.papers.addArxiv({ id: "2401.00001", title: SAMPLE.title, authors: SAMPLE.authors, pdf: await samplePaper() });
  const asked = [];
  const confirm = (message) => ({ action: asked.push(message) === 1 ? "decline" : "accept", content: {} });
  const { call, faults, ...editor } = await startEditor({ env, args: ["--user", "one"], confirm });
  const names = editor.tools.map(({ name }) => name);
  expect(names).toEqual([
    "find_support",
    "format_citation",
    ...tools.filter(({ needsChat }) => !needsChat).map(({ name }) => name),
  ]);

  expect((await call("search_arxiv", { words: "sparse routing" })).text).toContain("arxiv.org/abs/2401.00001");
  expect((await call("read_paper", { paper: "2401.00001" })).structuredContent.citations[0].page).toBe(1);
  expect((await me.get("/v1/library")).total).toBe(1);
  const answer = await call("search_library", { question: "What batch size do they train with?" });
  expect(answer.structuredContent.citations[0]).toMatchObject({ page: 2, quote: expect.stringContaining("256") });
  const [support] = (await call("find_support", { sentence: SENTENCE })).structuredContent.quotes;
  expect(support).toMatchObject({ quote: SAMPLE.negated, page: 2 });
  expect(support.reference).toMatch(/^Author, F\., & Author, S\. \(2020\)\. Sparse Routing for Small Transformers/);
  expect((await call("format_citation", { style: "bibtex" })).text).toMatch(/^@misc\{.*author = \{Author, First and/s);
  for (const style of ["harvard", "vancouver"])
    expect((await call("format_citation", { style })).text).toMatch(/^Author,? F.*Sparse Routing/);

  const notes = () => carrel.services.db.collection("ownNotes").find().toArray();
  await call("save_note", { text: "Check the seeds." });
  expect([asked[0].includes("Check the seeds."), await notes()]).toEqual([true, []]);
  await call("save_note", { text: "Check the seeds." });
  expect(await notes()).toMatchObject([{ text: "Check the seeds." }]);

  const link = carrel.papers.addFile("/chosen.pdf", await samplePaper());
  expect(await call("read_paper", { paper: link })).toMatchObject({ isError: true });
  expect(carrel.papers.requests.filter(({ service }) => service === "files")).toEqual([]);
  expect(await call("read_paper", { paper: "2401.99999" })).toMatchObject({
    isError: true,
    text: expect.stringContaining("2401.99999"),
  });
  expect(await call("calculate", { expression: 5 })).toMatchObject({ isError: true });

  const draft = await samplePaper({ title: "Draft on Quokkas", extra: ["The hidden enzyme is called quokkase here."] });
  const { id } = (await me.run(form({ command: "read" }, ["confidential.pdf", draft]))).results[0].paper;
  for (const { name, inputSchema } of editor.tools) {
    for (const text of [id, "the hidden enzyme"]) {
      const { paper: _paper, ...unnamed } = argumentsWith(inputSchema, text);
      const result = await call(name, text === id ? argumentsWith(inputSchema, id) : unnamed);
      expect(JSON.stringify(result), name).not.toMatch(/quokka/i);
    }
  }
  expect(faults).toEqual([]);

  const trusted = await startEditor({ env, args: ["--user", "one", "--send"] });
  expect((await trusted.call("find_support", { sentence: "the hidden enzyme" })).text).toContain("quokkase");
  const unconfirmed = await trusted.call("save_note", { text: "Never confirmed." });
  expect(unconfirmed).toMatchObject({ isError: true, text: expect.stringContaining("cannot ask you to confirm") });
  expect(JSON.stringify(await notes())).not.toContain("Never confirmed");
}, 300_000);
