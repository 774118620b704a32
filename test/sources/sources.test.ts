import pino from "pino";
import { beforeEach, describe, expect, test } from "vitest";
import { loadSettings } from "../../src/settings/settings.ts";
import { createSources } from "../../src/sources/sources.ts";
import { testDatabase } from "../support/database.ts";
import { startPaperServices } from "../support/paper-services.ts";

const pdf = Buffer.from("%PDF-1.7 a paper");
const id = "2001.00001";
const doi = "10.1000/a(1)#b";
const title = "Sparse Mixtures for Long Documents";
const { signal } = new AbortController();
const CATALOGUES = ["crossref", "openalex", "unpaywall", "semantic-scholar"];
let services;
let db;

beforeEach(async () => {
  ({ db } = await testDatabase());
  services = await startPaperServices();
  return () => services.close();
});

function sources(env = {}) {
  const settings = loadSettings({ ...services.env, CARREL_RETRY_MS: "1", ...env });
  return createSources({ settings, db, log: pino({ level: "silent" }) });
}
const arxiv = (more = {}, env = {}) => sources(env).fetchPaper({ kind: "arxiv", id, ...more }, signal);
const byDoi = (name = doi) => sources().fetchPaper({ kind: "doi", doi: name }, signal);
const byLink = (url) => sources().fetchPaper({ kind: "url", url }, signal);
const asked = (service) => services.requests.filter((request) => request.service === service);
const failure = (code, text, temporary = false) => ({ code, temporary, message: expect.stringContaining(text) });

describe("arXiv", () => {
  beforeEach(() => services.addArxiv({ id, title, pdf, abstract: "We mix." }));

  test("one turn gives the PDF, its version and its record", async () => {
    services.addArxiv({ id, version: 2, title, pdf });
    expect(await arxiv({}, { CARREL_ARXIV_INTERVAL_MS: "3000" })).toMatchObject({
      record: { title, arxivId: id, arxivVersion: 2, url: `https://arxiv.org/abs/${id}` },
      pdf: { bytes: pdf, url: `${services.url}/arxiv/pdf/${id}v2` },
    });
    expect([asked("arxiv").length, asked("arxiv-api").length]).toEqual([1, 0]);
  });

  test("a read survives silent metadata, which can be had later", async () => {
    services.fail("semantic-scholar", "hang");
    services.fail("arxiv-api", 429);
    expect(await arxiv()).toEqual({ pdf: expect.objectContaining({ bytes: pdf }) });
    services.fail("arxiv-api", 429, 0);
    expect(await sources().fetchRecord({ kind: "arxiv", id }, signal)).toMatchObject({ title, abstract: "We mix." });
  });

  test("a second process waits for its turn", async () => {
    const slow = { CARREL_ARXIV_INTERVAL_MS: "60000" };
    await arxiv({}, slow);
    await expect(sources(slow).fetchPaper({ kind: "arxiv", id }, AbortSignal.timeout(300))).rejects.toThrow(/abort/i);
    expect(asked("arxiv")).toHaveLength(1);
  });

  test("unknown ids, unknown versions and withdrawals say what to try", async () => {
    services.addArxiv({ id, version: 2, title, withdrawn: "Error in Lemma 2" });
    await expect(arxiv({ id: "2001.99999" })).rejects.toMatchObject(failure("unknown_paper", "arXiv:2001.99999"));
    await expect(arxiv({ version: 7 })).rejects.toMatchObject(failure("unknown_paper", `${id}v2`));
    await expect(arxiv()).rejects.toThrow(/withdrawn.*Error in Lemma 2.*2001.00001v1/);
    expect((await arxiv({ version: 1 })).pdf.bytes).toEqual(pdf);
  });

  test.each([
    [429, "source_rate_limited"],
    [500, "source_unavailable"],
    [200, "source_unavailable"],
  ])("a page with status %i in place of the PDF is temporary", async (status, code) => {
    services.fail("arxiv", status);
    await expect(arxiv()).rejects.toMatchObject(failure(code, "arXiv", true));
  });
});

describe("DOIs", () => {
  test.each(CATALOGUES)("an open paper is fetched while %s is down", async (service) => {
    services.addDoi({ doi, title, pdf, abstract: "We mix a < b." });
    services.fail(service, 503);
    expect(await byDoi()).toMatchObject({ record: { doi, title, abstract: "We mix a < b." }, pdf: { bytes: pdf } });
  });

  test("a silent catalogue is not waited for", async () => {
    services.addDoi({ doi, title, pdf });
    services.fail("crossref", "hang");
    expect((await byDoi()).pdf.bytes).toEqual(pdf);
  });

  test("a paper on arXiv has both ids", async () => {
    services.addArxiv({ id, title, pdf });
    services.addDoi({ doi, title, arxivId: id });
    expect(await byDoi()).toMatchObject({ record: { doi, arxivId: id, arxivVersion: 1 }, pdf: { bytes: pdf } });
  });

  test("a paywall gives the record alone, from the cache until that expires", async () => {
    services.addDoi({ doi, title, abstract: "We mix." });
    expect(await byDoi()).toEqual({ record: expect.objectContaining({ title, abstract: "We mix.", pdfUrls: [] }) });
    await byDoi();
    expect(asked("crossref")).toHaveLength(1);
    await db.collection("sourceAnswers").updateMany({}, { $set: { expiresAt: new Date(0) } });
    await byDoi();
    expect(asked("crossref")).toHaveLength(2);
  });

  test("an outage is neither a paywall nor an unknown DOI, and is not remembered", async () => {
    services.addDoi({ doi, title, pdf });
    await expect(byDoi("10.1000/none")).rejects.toMatchObject(failure("unknown_paper", "10.1000/none"));
    for (const service of CATALOGUES.slice(1)) services.fail(service, 500);
    await expect(byDoi()).rejects.toMatchObject(failure("source_unavailable", "OpenAlex", true));
    await expect(byDoi("10.1000/none")).rejects.toMatchObject({ temporary: true });
    services.fail("openalex", 500, 0);
    services.fail("files", 503, 2);
    await expect(byDoi()).rejects.toMatchObject({ temporary: true });
    expect((await byDoi()).pdf.bytes).toEqual(pdf);
  });

  test("a copy at a private address is not fetched", async () => {
    services.addDoi({ doi, title, pdf });
    const paper = await sources({ CARREL_ALLOWED_HOSTS: "" }).fetchPaper({ kind: "doi", doi }, signal);
    expect([paper.record.title, paper.pdf, asked("files")]).toEqual([title, undefined, []]);
  });

  test("a preprint that only bioRxiv knows", async () => {
    services.addDoi({ doi: "10.64898/2026.07.13.738145", title, pdf });
    for (const service of CATALOGUES) services.fail(service, 404);
    expect(await byDoi("10.64898/2026.07.13.738145")).toMatchObject({
      record: { venue: "bioRxiv" },
      pdf: { bytes: pdf },
    });
  });
});

describe("links", () => {
  const page = (head) => services.addFile("page", `<html><head>${head}</head></html>`, "text/html");

  test("a landing page leads to its PDF, or else to its DOI", async () => {
    const url = services.addFile("a&b.pdf", pdf, "application/octet-stream");
    expect(await byLink(page(`<META content='a&amp;b.pdf' name="citation_pdf_url"/>`))).toEqual({
      pdf: { bytes: pdf, url },
    });
    services.addDoi({ doi: "10.1000/x", title });
    expect((await byLink(page('<meta name="citation_doi" content="doi:10.1000/X">'))).record.title).toBe(title);
  });

  test("what is no PDF is named", async () => {
    await expect(byLink(services.addFile("a.pdf", "<!DOCTYPE html>"))).rejects.toMatchObject(
      failure("file_not_pdf", "web page"),
    );
    await expect(byLink(services.addFile("b.pdf", ""))).rejects.toMatchObject({ code: "file_empty" });
    await expect(byLink(`${services.url}/files/c.pdf`)).rejects.toMatchObject({ code: "link_not_found" });
    services.fail("files", 403);
    await expect(byLink(`${services.url}/files/c.pdf`)).rejects.toMatchObject(failure("link_refused", "login"));
  });
});

describe("titles", () => {
  const find = (words) => sources().findByTitle(words, signal);

  test("an exact title is certain, listed once, and costs no turn at arXiv", async () => {
    services.addArxiv({ id, title, pdf });
    services.addDoi({ doi, title });
    services.addDoi({ doi: "10.1000/other", title: `${title} Revisited` });
    const { candidates, certain } = await find("sparse mixtures, for long documents.");
    expect(candidates).toMatchObject([{ arxivId: id, doi }, { doi: "10.1000/other" }]);
    expect([certain, asked("arxiv-api")]).toEqual([true, []]);
  });

  test("part of a title, or one that two papers share, is a choice", async () => {
    services.addArxiv({ id, title, pdf });
    services.addArxiv({ id: "2001.00002", title, pdf, authors: ["Another Writer"] });
    expect(await find(title)).toMatchObject({ certain: false, candidates: { length: 2 } });
    expect(await find("sparse mixtures")).toMatchObject({ certain: false, candidates: { length: 2 } });
  });

  test("nothing found differs from nothing answering", async () => {
    expect(await find(title)).toEqual({ candidates: [], certain: false });
    for (const service of CATALOGUES) services.fail(service, 500);
    await expect(find(title)).rejects.toMatchObject({ temporary: true });
    services.addArxiv({ id, title, pdf });
    expect(await find(title)).toMatchObject({ certain: true, candidates: [{ arxivId: id }] });
  });
});
