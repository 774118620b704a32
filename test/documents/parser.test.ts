import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { deflateSync, gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { createParser, PARSER_VERSION } from "../../src/documents/parser.ts";
import { CarrelError } from "../../src/errors.ts";
import { loadSettings } from "../../src/settings/settings.ts";
import {
  imageOnlyPdf,
  longPaper,
  passwordPdf,
  SAMPLE,
  samplePaper,
  textPdf,
  typesetter,
} from "../support/pdf-fixtures.ts";
import { looksOf } from "../support/scans.ts";
import { ROOT } from "../support/shared.ts";

const parser = createParser(loadSettings({}));
afterAll(() => parser.close());
const parse = (bytes) => parser.parse(bytes, { name: "paper.pdf" });
const sample = Buffer.from(await samplePaper());

async function withLimits(limits, use) {
  const limited = createParser(loadSettings(limits));
  try {
    await use((bytes) => limited.parse(bytes, { name: "paper.pdf" }), limited);
  } finally {
    await limited.close();
  }
}

/** One page whose content is `operators` over and over, which compresses to almost nothing. */
async function repetitivePdf(operators, megabytes, times) {
  const pen = await typesetter();
  pen.newPage();
  const { context } = pen.pdf;
  const content = deflateSync(Buffer.alloc(megabytes * 2 ** 20, operators), { level: 1 });
  const stream = context.register(context.stream(content, { Filter: "FlateDecode" }));
  for (let time = 0; time < times; time++) pen.page.node.addContentStream(stream);
  return pen.save();
}

test("files as people save them parse like the clean one", async () => {
  const clean = await parse(sample);
  expect(clean).toMatchObject({ parserVersion: PARSER_VERSION, title: SAMPLE.title });
  const variants = [
    Buffer.concat([Buffer.from("\ufeffHTTP/1.1 200 OK\r\n\r\n"), sample]),
    Buffer.concat([Buffer.from(`<html><body>${"Warning ".repeat(500)}</body></html>`), sample]),
    Buffer.concat([sample, Buffer.alloc(5000)]),
    Buffer.concat([sample, Buffer.from("\n<!-- served in 3 ms -->")]),
    await passwordPdf(""),
  ];
  for (const parsed of await Promise.all(variants.map(parse))) expect(parsed).toEqual(clean);
  expect(sample.equals(await samplePaper())).toBe(true);
});

test.each([
  ["nothing", Buffer.alloc(0), "file_empty", /empty/],
  ["a web page", Buffer.from("<!DOCTYPE html><p>Files begin with %PDF-1.7"), "file_not_pdf", /web page/],
  ["a web page in UTF-16", Buffer.from("\ufeff<html><p>Sign in", "utf16le"), "file_not_pdf", /web page/],
  ["a Word file", Buffer.from("PK\x03\x04 word/document.xml"), "file_not_pdf", /Word/],
  ["a zip with a PDF in it", Buffer.concat([Buffer.from("PK\x03\x04"), sample]), "file_not_pdf", /zip/],
  ["a gzipped PDF", gzipSync(sample), "file_not_pdf", /Unpack/],
  ["plain text", Buffer.from("Dear editor"), "file_not_pdf", /not a PDF/],
  ["half a file", sample.subarray(0, sample.length / 2), "file_damaged", /cut off/],
  ["half an update", Buffer.concat([sample, Buffer.from("\n40 0 obj\n<< /Le")]), "file_damaged", /cut off/],
  ["a header and an end alone", Buffer.from("%PDF-1.7\nnothing\n%%EOF"), "file_damaged", /damaged/],
])("%s is refused by name", async (_, bytes, code, message) => {
  const error = await parse(bytes).catch((error) => error);
  expect(error).toBeInstanceOf(CarrelError);
  expect(error).toMatchObject({ code, message: expect.stringMatching(message) });
  expect(error.wording.en).toContain("paper.pdf");
  expect(error.wording.zh).toContain("paper.pdf");
});

test("a file that needs a password says so", async () => {
  await expect(parse(await passwordPdf())).rejects.toMatchObject({ code: "file_password" });
});

test("scans, garbled text and blank pages are told apart", async () => {
  const scan = await parse(await imageOnlyPdf());
  expect(scan.pages.map((page) => page.source)).toEqual(["unreadable", "unreadable"]);
  expect(scan.sections).toEqual([]);
  const mixed = await parse(await textPdf([SAMPLE.method, [], Array(8).fill('!"#$% &*+$# @!%&$ #"$%&* +<=>? ;:!#$')]));
  expect(mixed.pages.map((page) => page.source)).toEqual(["text", "blank", "unreadable"]);
  expect(JSON.stringify(mixed)).not.toContain("#$");
});

test("the limits on size and pages are named", async () => {
  await withLimits({ CARREL_MAX_PDF_MB: "1", CARREL_MAX_PDF_PAGES: "3" }, async (parse) => {
    await expect(parse(Buffer.concat([sample, Buffer.alloc(2 ** 20)]))).rejects.toMatchObject({
      code: "file_too_large",
      message: expect.stringContaining("1 MB"),
    });
    await expect(parse(await longPaper(4))).rejects.toMatchObject({
      code: "too_many_pages",
      message: expect.stringContaining("4 pages; the limit is 3"),
    });
    expect((await parse(sample)).pages).toHaveLength(3);
  });
});

test("a crop takes in a drawing that its box cuts, and leaves out the line above", async () => {
  const pen = await typesetter();
  pen.newPage();
  pen.put(SAMPLE.method[0], 54, 98);
  pen.page.drawRectangle({ x: 60, y: 792 - 170, width: 200, height: 50 });
  const box = { page: 1, x: 100, y: 99, width: 170, height: 80 };
  const bytes = await pen.save();
  const { width, height, inkOnEdge } = await looksOf(await parser.crop(bytes, { box }));
  expect(width / height).toBeCloseTo(211 / 61, 1);
  expect(inkOnEdge).toBe(false);
  await expect(parser.crop(bytes, { box: { ...box, page: 2 } })).rejects.toMatchObject({ code: "no_such_region" });
});

test("a parse or a picture that hangs is stopped", async () => {
  const endless = await repetitivePdf("q Q ", 16, 4);
  await withLimits({ CARREL_PARSE_MS_PER_PAGE: "20" }, async (parse, limited) => {
    await expect(parse(endless)).rejects.toMatchObject({ code: "parse_timeout" });
    const box = { page: 1, x: 0, y: 0, width: 99, height: 99 };
    await expect(limited.crop(endless, { box })).rejects.toMatchObject({ code: "parse_timeout" });
  });
});

test("a parse that eats memory outside the heap is stopped, and the next file is read", async () => {
  await withLimits({ CARREL_PARSE_MEMORY_MB: "300" }, async (parse) => {
    await expect(parse(await repetitivePdf(" ", 32, 40))).rejects.toMatchObject({ code: "parse_memory" });
    expect((await parse(sample)).title).toBe(SAMPLE.title);
  });
});

test("cancelling one parse leaves another alone", async () => {
  const cancel = new AbortController();
  const cancelled = parser.parse(await repetitivePdf("q Q ", 16, 4), { name: "slow.pdf", signal: cancel.signal });
  const other = parse(sample);
  setTimeout(() => cancel.abort(new Error("cancelled")), 20);
  await expect(cancelled).rejects.toThrow("cancelled");
  expect((await other).title).toBe(SAMPLE.title);
});

test("a program that never closes its parser gets its result and ends", () => {
  const script = `
    import { readFileSync } from "node:fs";
    import { createParser } from "${pathToFileURL(join(ROOT, "src/documents/parser.ts"))}";
    const parser = createParser({ CARREL_MAX_PDF_MB: 1, CARREL_MAX_PDF_PAGES: 9, CARREL_PARSE_MEMORY_MB: 1024, CARREL_PARSE_MS_PER_PAGE: 9000 });
    parser.warm();
    console.log((await parser.parse(readFileSync(0), { name: "paper.pdf" })).title);`;
  const run = spawnSync(process.execPath, ["--input-type=module", "-e", script], {
    input: sample,
    encoding: "utf8",
    timeout: 25_000,
  });
  expect(run).toMatchObject({ status: 0, stdout: `${SAMPLE.title}\n` });
});

const changesTo = (file) => {
  const change = fc.record({
    at: fc.noBias(fc.nat(file.length - 1)),
    byte: fc.nat(255),
    length: fc.integer({ min: 1, max: 40 }),
  });
  return fc.array(change, { minLength: 1, maxLength: 6 }).map((changes) => {
    const bytes = Buffer.from(file);
    for (const { at, byte, length } of changes) bytes.fill(byte, at, Math.min(at + length, bytes.length));
    return bytes;
  });
};

test.each([
  ["a paper", sample, 40],
  ["a locked paper", await passwordPdf("secret"), 15],
  ["a scan", await imageOnlyPdf(), 15],
])("%s with changed bytes gives a parse and a picture, or a named error", async (_, file, numRuns) => {
  const outcomes = new Set();
  const options = { name: "paper.pdf", password: "secret", ocr: false };
  const property = fc.asyncProperty(changesTo(file), async (bytes) => {
    const outcome = await parser
      .parse(bytes, options)
      .then(() => parser.crop(bytes, { ...options, box: { page: 1, x: 50, y: 60, width: 60, height: 20 } }))
      .then(
        () => "parsed",
        (error) => error.code,
      );
    expect(["parsed", "file_damaged", "file_not_pdf", "wrong_password", "no_such_region"]).toContain(outcome);
    outcomes.add(outcome);
  });
  await fc.assert(property, { seed: 4, numRuns });
  expect([...outcomes]).toEqual(expect.arrayContaining(["parsed", "file_damaged"]));
});
