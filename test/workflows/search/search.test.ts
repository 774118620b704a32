import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Turn } from "../../../src/chat/turn.ts";
import { findLiterature } from "../../../src/workflows/search/find.ts";
import { runCarrel, tempFolder } from "../../support/cli.ts";
import { runHere } from "../../support/cli-here.ts";
import { emptyDatabaseUri } from "../../support/database.ts";
import { ARXIV_ID, isNote, startLab, textOf } from "../../support/lab.ts";
import { startPaperServices } from "../../support/paper-services.ts";
import { SAMPLE, samplePaper } from "../../support/pdf-fixtures.ts";
import { honestReply } from "../../support/scripted-model.ts";
import { hasShared, SHARED } from "../../support/shared.ts";

const SERVICES = {
  "arxiv-api": "arXiv",
  "semantic-scholar": "Semantic Scholar",
  openalex: "OpenAlex",
  crossref: "Crossref",
};
const sentTo = ({ requests }) => requests.map(({ path, query }) => decodeURIComponent(path + query)).join("\n");
const titlesIn = ({ text }) => [...text.matchAll(/^\d+\. (?:RETRACTED )?(.*?) ·/gm)].map(([, title]) => title);

function addRoutingPapers(papers) {
  for (let year = 2015; year <= 2025; year++) {
    const id = `${year - 2000}03.00001`;
    papers.addArxiv({
      id,
      title: `Sparse Routing in ${year}`,
      published: `${year}-03-01`,
      authors: [`Writer Of${year}`],
    });
  }
  const printed = { published: "2024-11-01", venue: "Journal of Examples", citationCount: 1234, retracted: true };
  papers.addDoi({ doi: "10.1000/r", title: "Sparse Routing in 2024", authors: ["Writer Of2024"], ...printed });
}

test("with no model: the library first, one line a paper, Read, and amendments", async () => {
  const { carrel, chat, command, say, press, colleague } = await startLab({ model: null });
  addRoutingPapers(carrel.papers);
  const [found] = await command("search", "papers on sparse routing <!channel>");
  expect(found.buttons).toEqual([...[1, 2, 3, 4, 5, 6, 7, 8].map((number) => `Read ${number}`), "More"]);
  expect(found.text).toContain(
    "RETRACTED Sparse Routing in 2024 · Writer Of2024 · Journal of Examples · 2024 · also on arXiv · 1,234 citations",
  );
  expect(titlesIn(found).filter((title) => title.endsWith("2024"))).toHaveLength(1);
  expect(chat.pings()).toEqual([]);

  const [rest] = await press(found, "More", colleague);
  expect(new Set([...titlesIn(found), ...titlesIn(rest)]).size).toBe(12);
  expect(rest.buttons).not.toContain("More");
  const holding = [found, rest].find((card) => titlesIn(card).includes(SAMPLE.title));
  expect((await press(holding, `Read ${titlesIn(holding).indexOf(SAMPLE.title) + 1}`)).some(isNote)).toBe(true);

  const [again] = await command("search", "3 papers on sparse routing before 2023");
  expect(again.text).toContain(`On the shelf\n1. ${SAMPLE.title}`);
  const [later] = await say("More, but after 2023", { thread: again.id });
  expect(later.thread).toBe(again.id);
  expect(titlesIn(later).sort()).toEqual(["Sparse Routing in 2024", "Sparse Routing in 2025"]);
  expect(sentTo(carrel.papers)).toContain("all:sparse+AND+all:routing+AND+submittedDate:[202401010000+TO+");
  expect(textOf(await say("read 7", { thread: again.id, mention: true }))).toContain("Pick one from 1 to 2");

  expect(await say("more", { thread: again.id, user: colleague })).toEqual([]);
  expect(await say("more papers")).toEqual([]);
});

test("with no model: Chinese, bad input, a second query, and being forgotten", async () => {
  const { carrel, command, say, rows, dm } = await startLab({ model: null });
  addRoutingPapers(carrel.papers);
  expect(textOf(await command("search", "more", dm()))).toContain("no search here");
  const [chinese] = await say("找一下2025年关于稀疏 routing 的论文", dm());
  expect(chinese.text).toMatch(/1\. Sparse Routing in 2025.*小词表/s);
  const [vague] = await command("search", "稀疏的敦煌壁画");
  expect(vague.text).toMatch(/仅部分相关\n1\. .*Sparse.*没有“敦煌壁画”/s);
  expect(textOf(await command("search", ""))).toContain("What shall I search for?");
  expect(textOf(await command("search", "routing after 2024 before 2020"))).toContain("Check the dates");
  const [loosened] = await command("search", "sparse routing zebra quagga okapi");
  expect(loosened.text).toMatch(/then “.*”.*Only loosely related/s);

  expect(await rows("searches")).toHaveLength(3);
  await command("forget", "me confirm", dm());
  expect(await rows("searches")).toEqual([]);
});

test("each source fails in turn, and then all: an outage is never an empty result", async () => {
  const { carrel, command, press } = await startLab({ model: null });
  const { papers, services } = carrel;
  addRoutingPapers(papers);
  const cache = services.db.collection("searchAnswers");
  const down = (...names) => {
    for (const name of Object.keys(SERVICES)) papers.fail(name, 503, names.includes(name) ? Infinity : 0);
  };
  for (const names of [
    ["arxiv-api"],
    ["semantic-scholar"],
    ["openalex"],
    ["arxiv-api", "semantic-scholar", "openalex"],
  ]) {
    await cache.deleteMany({});
    down(...names);
    const [card] = await command("search", "sparse routing in 2024");
    expect(titlesIn(card)).toEqual(["Sparse Routing in 2024"]);
    for (const name of names) expect(card.text).toMatch(new RegExp(`${SERVICES[name]}.* did not answer`));
    expect(card.text.includes("could not check for retractions")).toBe(names.includes("openalex"));
  }
  down("crossref");
  expect(textOf(await command("search", "zebras"))).toMatch(/search is incomplete.*Crossref did not answer/s);

  down(...Object.keys(SERVICES));
  await cache.updateMany({}, { $set: { at: new Date(2026, 0, 5) } });
  const [saved] = await command("search", "sparse routing since 2024");
  expect(saved.text).toMatch(/1\. Sparse Routing in 2024.*results saved on 2026-01-05/s);
  const [failed] = await command("search", "routing");
  expect(failed.text).toMatch(/^I could not finish the search: .*Crossref did not answer/);
  down();
  expect(titlesIn((await press(failed, "Try again"))[0])).toHaveLength(8);
  expect(textOf(await command("search", "zebras"))).toContain("I found no such paper");

  // A survey asks for more than one page holds.
  for (let at = 100; at < 310; at++) papers.addDoi({ doi: `10.1000/${at}`, title: `Gates ${at}`, authors: [] });
  const place = { platform: "slack", channel: "anywhere", direct: true };
  const turn = new Turn(services, { id: "survey", personId: "someone", place, origin: place, language: "en" });
  const many = await findLiterature(turn, { question: "gates", limit: 200 });
  expect(new Set(many.papers.map(({ target }) => target.ref.doi)).size).toBe(200);
  const exclude = many.papers.flatMap(({ keys }) => keys);
  expect((await findLiterature(turn, { question: "gates", limit: 50, exclude })).papers).toHaveLength(10);
});

test("a model translates, sorts and refines once; it sees nothing of the library, and may fail", async () => {
  const replies = {
    search_plan: () => ({ queries: ["cat:hep-th OR routing"] }),
    search_triage: ({ prompt }) => ({
      relevant: [...prompt.matchAll(/^(\d+)\. Mixtures/gm)].map(([, number]) => Number(number)),
      betterQuery: "mixtures experts",
    }),
  };
  const { carrel, command, drop, dm } = await startLab({
    model: (call) => (replies[call.purpose] ?? honestReply)(call),
  });
  carrel.papers.addArxiv({ id: "2301.00001", title: "Routing a Cat through a Maze" });
  carrel.papers.addArxiv({ id: "2301.00002", title: "Mixtures of Experts" });
  await drop("mine.pdf", await samplePaper({ title: "Quokka Cat Routing, hep-th" }), dm());
  const [card] = await command("search", "稀疏专家模型", dm());
  expect(card.text).toMatch(/随后改搜“mixtures experts”.*1\. Quokka.*2\. Mixtures of Experts.*仅部分相关/s);
  expect(sentTo(carrel.papers)).toContain("all:cat+AND+all:hep+AND+all:th+AND+all:routing");
  const calls = carrel.model.calls.filter(({ purpose }) => purpose in replies);
  expect(calls.map(({ purpose }) => purpose)).toEqual(["search_plan", "search_triage", "search_triage"]);
  expect(calls.map(({ prompt }) => prompt) + sentTo(carrel.papers)).not.toMatch(/quokka/i);

  replies.search_plan = () => ({ raw: { content: "{" } });
  const inChannel = textOf(await command("search", "cat routing"));
  expect(inChannel).toMatch(/1\. Routing a Cat.*searched without it/s);
  expect(inChannel).not.toContain("Quokka");
});

const STATEMENT = "expert layers were studied only in models with billions of parameters";

test("related and a trace follow citations, and nothing of a private file goes out", async () => {
  const { carrel, command, say, drop, dm, pdf } = await startLab({ model: null });
  const { papers } = carrel;
  const context = "Expert layers have been studied in models with billions of parameters (Origin, 2017).";
  const abstract = "We begin here. Expert layers give models billions of parameters.";
  papers.addArxiv({ ...SAMPLE, abstract: "", id: ARXIV_ID, version: 2, pdf, cites: ["10.1000/load", "10.1000/scale"] });
  papers.addDoi({ doi: "10.1000/load", title: "Balancing the Load of Routed Networks", published: "2016-02-01" });
  papers.addDoi({ doi: "10.1000/scale", title: "Expert Layers at Scale", cites: [{ id: "10.1000/origin", context }] });
  papers.addDoi({ doi: "10.1000/origin", title: "Gates", abstract, published: "2017-02-01", cites: ["10.1000/load"] });
  papers.addArxiv({ id: "2501.00001", title: "A Reply", cites: [ARXIV_ID] });

  const [paper] = await command("read", ARXIV_ID);
  const thread = { thread: paper.id };
  const [related] = await say("related", { ...thread, mention: true });
  expect(related.text).toMatch(/references \(2\).*Balancing.*cite it \(1\).*3\. A Reply/s);
  const [traced] = await say(`who first claimed that ${STATEMENT}?`, thread);
  expect(titlesIn(traced)).toEqual([SAMPLE.title, "Expert Layers at Scale", "Gates"]);
  expect(traced.text).toContain("could trace: Gates (2017)");
  expect(traced.text).toContain(`“${SAMPLE.introduction[2]}” (p. 1)`);
  expect(traced.text).toContain("“Expert layers give models billions of parameters.” (from its abstract)");
  await say("What did earlier work on expert layers study?", thread);
  expect(titlesIn((await say("who first claimed this?", thread))[0])).toEqual(titlesIn(traced));

  await drop("mine.pdf", await samplePaper({ title: "Quokka Routing" }), dm());
  papers.requests.length = 0;
  expect(textOf(await command("related", "", dm()))).toMatch(/as printed.*Expert layers at scale.*is private/s);
  await say("What did earlier work on expert layers study?", dm());
  expect(textOf(await say("who first claimed this?", dm()))).toMatch(/That sentence cites: \[1\].*is private/s);
  expect(papers.requests).toEqual([]);
  expect(textOf(await say(`who first claimed that ${STATEMENT}?`, dm()))).toContain("could trace: Gates");
  expect(sentTo(papers)).not.toMatch(/quokka|earlier/i);

  await carrel.services.db.collection("searchAnswers").deleteMany({});
  papers.fail("semantic-scholar", 429);
  expect(textOf(await command("related", "10.1000/scale citers"))).toMatch(/1\. Sparse.*Semantic Scholar did not/s);
  papers.fail("openalex", 500);
  expect(textOf(await command("related", "10.1000/origin"))).toContain("could not finish");
  expect(textOf(await say(`who first claimed that ${STATEMENT}?`, thread))).toContain("may go further back");
});

test.skipIf(!hasShared)("the command line reads the services' recorded responses", async () => {
  const papers = await startPaperServices();
  onTestFinished(() => papers.close());
  const replay = (service, pattern, file) =>
    papers.replay(service, pattern, readFileSync(join(SHARED, "corpus", "responses", file)));
  papers.addDoi({ doi: "10.1016/j.neucom.2021.03.091", title: "A review on the attention mechanism" });
  replay("arxiv-api", /search_query/, "arxiv/api_search_100.xml");
  replay("semantic-scholar", /search\?/, "semanticscholar/search_with_abstracts.json");
  replay("semantic-scholar", /citations\?/, "semanticscholar/citations_page1.json");
  replay("semantic-scholar", /references\?/, "semanticscholar/references_page1.json");
  replay("openalex", /works\?/, "openalex/search.json");
  replay("crossref", /works\?/, "crossref/search.json");
  const place = {
    cwd: await tempFolder(),
    env: { ...papers.env, CARREL_RETRY_MS: "5", MONGODB_URI: await emptyDatabaseUri() },
  };
  const run = (...args) => runHere(args, { ...place, json: true });

  const [{ papers: found, unanswered }] = (await runCarrel(["search", "attention mechanism", "--json"], place)).lines;
  expect(unanswered).toEqual([]);
  expect(found[0]).toMatchObject({ doi: "10.1016/j.neucom.2021.03.091", venue: "Neurocomputing", citationCount: 3087 });
  expect(found).toContainEqual(expect.objectContaining({ arxivId: "2406.10581", venue: "Information Fusion" }));

  const [related] = (await run("related", "1")).lines;
  expect([related.paper.doi, related.references.length, related.citers.length]).toEqual([found[0].doi, 5, 5]);

  for (const service of ["arxiv-api", "semantic-scholar", "openalex"]) papers.fail(service, 429);
  const [fallback] = (await run("search", "ecology")).lines;
  expect([fallback.papers[0].sources, fallback.unanswered.length]).toEqual([["Crossref"], 3]);
  papers.replay("crossref", /works\?/, "<html>Log in to the network</html>");
  const failed = await run("search", "turing");
  expect([failed.status, failed.lines[0].error.code]).toEqual([1, "source_unavailable"]);
});
