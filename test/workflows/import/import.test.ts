import * as fc from "fast-check";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { expect, test, vi } from "vitest";
import { readBibliography } from "../../../src/library/bibliography/read.ts";
import { FORMATS } from "../../../src/library/bibliography/write.ts";
import { anyEntry } from "../../support/entries.ts";
import { ARXIV_ID, startLab, textOf } from "../../support/lab.ts";
import { SAMPLE, samplePaper } from "../../support/pdf-fixtures.ts";
import { madeUpRecord, screenReply } from "../../support/scripted-screener.ts";

const ENV = { CARREL_REQUESTS_PER_MINUTE: "500" };
const filesOf = (messages) => messages.flatMap(({ files }) => files);
const entriesOf = ({ bytes, name }) => [...readBibliography(bytes, name)].map(({ record }) => record);
const file = (name, text) => ({ name, bytes: strToU8(text) });

/** fflate writes names in UTF-8, so the bytes of another encoding are put in afterwards. */
function zipOf(members, renamed = {}) {
  let raw = Buffer.from(zipSync(members)).toString("latin1");
  for (const [name, hex] of Object.entries(renamed))
    raw = raw.replaceAll(name, Buffer.from(hex, "hex").toString("latin1"));
  return Buffer.from(raw, "latin1");
}

const REFS = `@misc{preprint, title = {${SAMPLE.title}}, author = {Author, First}, year = 2020, eprint = {${ARXIV_ID}},
  keywords = {routing}, annote = {Check the latency.}}
@article{printed, title = {${SAMPLE.title}}, author = {Author, F.}, year = 2021, journal = {Examples}, volume = 7,
  pages = {10--19}}
@article{closed, title = {The Cost of Routing}, doi = {10.1234/closed}, abstract = {Zeppelins are costly to route.}}
@article{slip, title = {Soil Fungi of the Andes}, author = {Other, An}, doi = {10.1234/open}}
@article{own, title = {Balanced Experts on Small Phones}, author = {Author, First}, year = 2018, journal = {Notes}}
@book{untitled, year = 2014}`;

test("a zip of records and PDFs is imported, merged, fetched, exported and forgotten", async () => {
  const { carrel, command, say, dm, press, rows, colleague } = await startLab({ env: ENV });
  const upload = await samplePaper({ title: "Balanced Experts on Small Phones" });
  carrel.papers.addDoi({ doi: "10.1234/closed", title: "The Cost of Routing" });
  carrel.papers.addDoi({ doi: "10.1234/open", title: "Queueing in Large Networks" });
  const members = {
    "../../refs.bib": strToU8(REFS),
    "XXXX.pdf": upload,
    "论文_supp.pdf": await samplePaper({ title: "Balanced Experts on Small Phones", extra: ["More trials."] }),
    "__MACOSX/._XXXX.pdf": strToU8("junk"),
    "README.txt": strToU8("Papers for the secret project"),
    "broken.pdf": strToU8("no PDF"),
  };
  const zip = { name: "papers.zip", bytes: zipOf(members, { XXXX: "c2dbcec4" }) };

  const report = await say("", { ...dm(), files: [zip] });
  expect(textOf(report)).toContain("Added 4 papers to your library. Merged 3 duplicates. 2 failed.");
  expect(textOf(report)).toContain("Full text: 2 · abstract only: 1 · reference only: 1");
  expect(textOf(report)).toMatch(/refs.bib, line 8: It has no title.*broken.pdf is not a PDF/s);
  expect(textOf(report)).toMatch(/a preprint and its published form.*论文.pdf · Balanced.*the same title/s);
  expect(textOf(report)).toMatch(/Soil Fungi.*names another paper, “Queueing.*Left out 1 file.*README/s);
  expect(strFromU8(filesOf(report)[0].bytes).trim().split("\n")).toHaveLength(10);
  expect(JSON.stringify(carrel.papers.requests)).not.toContain("secret");

  const [{ files }] = await rows("holdings", { "files.name": "论文.pdf" });
  expect(Object.fromEntries(files.map(({ name, role }) => [name, role]))).toEqual({
    "论文.pdf": "paper",
    "论文_supp.pdf": "supplement",
  });
  const shared = await rows("papers", { catalogued: true });
  expect(shared.map(({ title, venue }) => [title, venue]).sort()).toEqual([
    ["Queueing in Large Networks", undefined],
    [SAMPLE.title, undefined],
    ["The Cost of Routing", undefined],
  ]);
  expect(textOf(await command("library", "search zeppelins", dm()))).toContain("The Cost of Routing");
  expect(textOf(await command("library", "", dm(colleague)))).not.toContain("Routing");
  expect(textOf(await say("import", { ...dm(), files: [zip] }))).toContain("Added 0 papers to your library. Merged 7");

  expect(entriesOf(filesOf(await command("export", "ris", dm()))[0])).toMatchObject([
    { title: "Balanced Experts on Small Phones", year: 2018, venue: "Notes" },
    { title: "Soil Fungi of the Andes", doi: "10.1234/open" },
    {
      arxivId: ARXIV_ID,
      year: 2021,
      venue: "Examples",
      volume: "7",
      pages: "10-19",
      notes: [{ text: "Check the latency." }],
    },
    { abstract: "Zeppelins are costly to route." },
  ]);

  const vault = unzipSync(filesOf(await command("export", "--tag routing --format obsidian", dm()))[0].bytes);
  const article = strFromU8(vault[`routing/2021 Author - ${SAMPLE.title}.md`]);
  expect(article).toMatch(/^---\ntitle: "Sparse.*tags: \["routing"\]\n---.*Check the latency.*## 2 Method/s);
  const links = [...(article + strFromU8(vault["routing/Index.md"])).matchAll(/\]\((.+?)\)/g)];
  expect(links.length).toBeGreaterThan(1);
  for (const [, address] of links) expect(vault[`routing/${decodeURIComponent(address)}`].length).toBeGreaterThan(100);

  const question = (await command("forget", "me", dm())).find(({ buttons }) => buttons.length > 0);
  await press(
    question,
    question.buttons.find((label) => /delete/i.test(label)),
  );
  expect(await rows("papers", { catalogued: false })).toEqual([]);
  for (const name of ["imports", "importItems", "holdings", "ownNotes"]) expect(await rows(name)).toEqual([]);
  expect(await rows("files", { published: { $exists: false } })).toEqual([]);
});

test("lists, shelves, outages and limits", async () => {
  const limits = { CARREL_MAX_IMPORT_MB: "1", CARREL_MAX_IMPORT_FILES: "3", CARREL_MAX_IMPORT_RECORDS: "4" };
  const { carrel, chat, command, say, dm, rows } = await startLab({
    env: { ...ENV, ...limits, CARREL_IMPORT_FETCHES: "1" },
  });
  const send = async (sent, text = "import") => textOf(await say(text, { ...dm(), files: [sent] }));
  const zipped = (members) => ({ name: "a.zip", bytes: zipOf(members) });

  expect(await send(file("a.csv", "Title\nA\nB\nC\nD\nE"))).toContain("at most 4 records");
  expect(await send(zipped(Object.fromEntries([..."abcd"].map((name) => [`${name}.ris`, strToU8("x")]))))).toContain(
    "at most 3 files",
  );
  const big = zipped({ "a.txt": new Uint8Array(2 ** 21) });
  expect(await send(big)).toContain("at most 1 MB unpacked");
  big.bytes.writeUInt32LE(100, big.bytes.lastIndexOf("PK\x01\x02", undefined, "latin1") + 24);
  expect(await send(big)).toContain("The zip is damaged");
  expect(textOf(await command("import", import.meta.dirname, dm()))).toContain("Attach the files");
  expect(textOf(await command("import", "--fast", dm()))).toContain("I cannot use --fast");
  const two = file("a.csv", `Title,arXiv,Tags\n${SAMPLE.title},${ARXIV_ID},mine\nAnother,2401.00002,`);
  expect(await send(two, "import --dry-run")).toContain("2 records");
  expect(await rows("holdings")).toEqual([]);

  expect(await send(two)).toMatch(/Added 2 papers.*did not look for the PDFs of 2 records/s);
  expect(carrel.papers.requests).toEqual([]);
  carrel.papers.fail("arxiv", "hang");
  await chat.say({ ...dm(), text: "import --fetch", files: [two] });
  await vi.waitFor(() => expect(carrel.papers.requests).not.toEqual([]), { timeout: 20_000 });
  expect(textOf(await command("cancel", "", dm()))).toContain("What was imported so far stays");
  carrel.papers.fail("arxiv", 503);
  expect(await send(two, "import --fetch")).toMatch(/Merged 2.*No PDF was fetched.*arXiv/s);
  carrel.papers.fail("arxiv", 503, 0);
  await command("read", ARXIV_ID, dm());
  expect(textOf(await command("library", "", dm()))).toMatch(/: 2 papers.*Sparse Routing.*#mine/s);

  const listed = await command("import", `--tag "journal club" ${ARXIV_ID}; ${SAMPLE.title}; No Such Paper Anywhere`);
  expect(textOf(listed)).toMatch(
    /Added 1 paper to this channel's shelf. Merged 1 duplicate. 1 failed.*No catalogue has/s,
  );
  expect(entriesOf(filesOf(await command("export", "csv"))[0])).toMatchObject([
    { arxivId: ARXIV_ID, tags: ["journal club"] },
  ]);
});

test("a library that is exported in any format and imported by someone else is the same library", async () => {
  const { chat, command, say, dm } = await startLab({ env: ENV });
  const entries = (await fc.sample(anyEntry, { seed: 8, numRuns: 25 })).map(({ doi, arxivId, ...entry }, at) => ({
    ...entry,
    title: `${String.fromCharCode(97 + at)}x ${entry.title}`,
    ...(doi && { doi: `${doi}${at}` }),
    notes: entry.notes.sort((a, b) => a.writtenAt.localeCompare(b.writtenAt)),
  }));
  let sent = { name: "start.json", bytes: FORMATS.csl.write(entries) };
  for (const [at, format] of Object.keys(FORMATS).entries()) {
    await say("import --no-fetch", { ...dm(chat.users[at]), files: [sent] });
    [sent] = filesOf(await command("export", format, dm(chat.users[at])));
    expect(entriesOf(sent)).toEqual(entries);
  }
});

test("a run exports as a folder for each direction, with its index and the papers that it included", async () => {
  const { command, say, dm } = await startLab({ env: ENV, model: screenReply });
  const records = Array.from({ length: 8 }, (_, at) => ({ ...madeUpRecord(at), tags: [], notes: [] }));
  await say("import", { ...dm(), files: [{ name: "a.ris", bytes: FORMATS.ris.write(records) }] });
  await command("screen", '--criteria "reading lessons" --auto --style ieee', dm());
  const [bib, csv, zip] = filesOf(await command("export", "--run bibtex csv obsidian", dm()));
  const included = entriesOf(bib);
  expect([included.length, entriesOf(csv).length]).toEqual([6, 8]);
  const vault = Object.entries(unzipSync(zip.bytes)).map(([path, bytes]) => [path.split("/"), strFromU8(bytes)]);
  const inDirections = vault.filter(([path]) => path.length === 3);
  const [, page] = inDirections.find(([[, folder, name]]) => name === `${folder}.md`);
  expect(page).toMatch(/\(Urban, 1997\).*\(Island, 2018\).*## References.*## Papers\n\n- \[1997 Urban/s);
  for (const { abstract } of included)
    expect(inDirections.filter(([, text]) => text.includes(abstract))).toHaveLength(1);
});
