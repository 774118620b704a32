import { expect, test } from "vitest";
import { isNote, startLab, textOf } from "../support/lab.ts";
import { VISION_MODEL } from "../support/model-server.ts";
import { LEFT, SAMPLE, samplePaper, typesetter } from "../support/pdf-fixtures.ts";
import { honestReply } from "../support/scripted-model.ts";

const MISREAD = "the gate is the ratio of walrus to penguin";

/** Equations 1 and 2 are fractions, which a text layer scrambles; equation 3 is one plain line. */
async function paperWithFractions() {
  const pen = await typesetter();
  pen.newPage(1);
  pen.centre("Gates Made of Fractions", 18, "bold");
  pen.section("Abstract", SAMPLE.abstract);
  pen.heading("1 Method");
  for (const [at, [left, above, below]] of [
    ["g =", "a + b", "c + d"],
    ["h =", "p + q", "r + s"],
    ["y = g + h"],
  ].entries()) {
    pen.paragraph(SAMPLE.method[at], { indent: 12 });
    const y = pen.y + 16;
    const x = pen.put(left, LEFT + 90, y, { font: "italic" }) + 4;
    if (above) pen.put(above, x, y - 7, { font: "italic" });
    if (below) pen.put(below, x, y + 7, { font: "italic" });
    pen.put(`(${at + 1})`, LEFT + 228, y);
    pen.y += 46;
  }
  pen.paragraph(SAMPLE.method[3], { indent: 12 });
  return pen.save();
}

test("hard formulas go to the vision model once, labelled, within a budget, and never as evidence", async () => {
  const model = (call) => {
    if (call.purpose === "transcribe_equation") return { tex: `g = \\frac{a+b}{c+d} \\text{${MISREAD}}` };
    if (call.purpose === "repair") return { repairs: [] };
    if (call.purpose !== "answer") return { ...honestReply(call), formulas: [] };
    return { claims: [{ text: "It is about a walrus.", evidence: [{ key: "P1", quote: MISREAD }] }] };
  };
  const env = { CARREL_VISION_MODEL: VISION_MODEL, CARREL_VISION_REGIONS: "1", CARREL_MODEL_REMOTE: "true" };
  const { carrel, drop, say, press, rows } = await startLab({ model, env });
  const picturesSent = () => carrel.model.calls.flatMap(({ images }) => images);
  const [question] = await drop("CONFIDENTIAL draft.pdf", await paperWithFractions());
  const inThread = { thread: (await press(question, "Extracts only")).find(isNote).thread };
  const withheld = await say("show equation 1", inThread);
  expect(withheld.flatMap(({ files }) => files)).toHaveLength(1);
  expect(carrel.model.requests).toEqual([]);

  const [again] = await drop("CONFIDENTIAL draft.pdf", await paperWithFractions());
  await press(again, again.buttons[0]);
  await say("show equation 3", inThread);
  expect(picturesSent()).toEqual([]);
  for (const _time of [1, 2]) {
    expect(textOf(await say("show equation 1", inThread))).toContain(`Transcribed by a model (${VISION_MODEL})`);
  }
  const spent = await say("show equation 2", inThread);
  expect(textOf(spent)).toContain("CARREL_VISION_REGIONS");
  expect(spent.flatMap(({ files }) => files)).toHaveLength(1);
  expect(picturesSent()).toEqual([Buffer.from(withheld.flatMap(({ files }) => files)[0].bytes)]);

  const answer = await say("What is the router's gate?", inThread);
  expect(carrel.model.calls.find(({ purpose }) => purpose === "answer").prompt).not.toContain("walrus");
  expect(textOf(answer)).not.toContain(MISREAD);
  expect(answer.flatMap(({ buttons }) => buttons)).not.toContain("Source");

  expect(await rows("transcriptions")).toHaveLength(1);
  await say("remove", { ...inThread, mention: true });
  expect(await rows("transcriptions")).toEqual([]);
});

const TEX = "y=g(x)\\,E(x)+h(x)\\,F(x)";
const latexml = (cells) => `<html><body>
  <table class="ltx_equation ltx_eqn_table"><tr>
    <td><math alttext="${TEX}"><mi>${SAMPLE.formula}</mi></math></td><td class="ltx_eqn_eqno">(1)</td>
  </tr></table>
  <figure class="ltx_table">
    <figcaption>${SAMPLE.tableCaption.replace("Table 1:", '<span class="ltx_tag_table">Table 1:</span>')}</figcaption>
    <table class="ltx_tabular">${cells
      .map((row) => `<tr class="ltx_tr">${row.map((cell) => `<td class="ltx_td">${cell}</td>`).join("")}</tr>`)
      .join("")}</table>
  </figure></body></html>`;

test("arXiv's HTML gives exact formulas and tables on the PDF's pages, and its absence costs nothing", async () => {
  const { carrel, command, say, rows } = await startLab();
  const otherFigures = SAMPLE.table.map((row) => row.map((cell) => cell.replace("31.4", "99.9")));
  const cases = [
    ["whole", latexml(SAMPLE.table), ["equation 1", "table 1"]],
    ["at odds with the PDF", latexml(otherFigures), ["equation 1"]],
    ["absent", undefined, []],
    [
      "broken",
      `<table class="ltx_eqn_table"><tr><td><math alttext="\0${"<div>".repeat(20_000)}">${"<b>".repeat(20_000)}`,
      [],
    ],
  ];
  for (const [at, [name, html, exact]] of cases.entries()) {
    const [id, title] = [`2402.0000${at}`, `Routing whose HTML is ${name}`];
    carrel.papers.addArxiv({ id, title, html, pdf: await samplePaper({ title }) });
    const { thread } = (await command("read", id)).find(isNote);
    for (const [exhibit, page] of [
      ["equation 1", 1],
      ["table 1", 2],
    ]) {
      const text = textOf(await say(`show ${exhibit}`, { thread }));
      expect(text).toContain(`${title} (p. ${page})`);
      expect(text.includes("From arXiv's HTML"), `${name}: ${exhibit}`).toBe(exact.includes(exhibit));
      expect(text).not.toContain("99.9");
      if (at === 0) expect(text).toContain(page === 1 ? TEX : "31.4");
    }
    if (exact.length === 0) await command("read", id);
  }
  const asked = carrel.papers.requests.filter(({ service }) => service === "arxiv-html").map(({ path }) => path);
  expect(asked).toEqual(cases.map((_, at) => `/2402.0000${at}v1`));
  expect((await rows("files")).map(({ html }) => html.found)).toEqual([true, true, false, false]);
});
