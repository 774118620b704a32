import { execFile, spawnSync } from "node:child_process";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { parse as parseCsv } from "csv-parse/sync";
import * as fc from "fast-check";
import { XMLValidator } from "fast-xml-parser";
import { strFromU8, unzipSync } from "fflate";
import { DomUtils, parseDocument } from "htmlparser2";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { writeCsv } from "../../src/publishing/csv.ts";
import { printable } from "../../src/publishing/layout.ts";
import { publish } from "../../src/publishing/manuscript.ts";
import { tempFolder } from "../support/cli.ts";

const MARKUP = [
  ..."\\{}$&#^_%~<>|*`[]()!\"'-+=:.,1a α≤⁴éж😀\n\t\0\u200d\u0301\uffff\ud800",
  ...[
    "\\end{document}",
    "\\input{x}",
    "^^5c",
    "<b>",
    "</w:t>",
    "&amp;",
    "---",
    "1. ",
    "![a](b)",
    "http://a.b/c_d%20#e",
  ],
];
const textWith = (...more) =>
  fc.oneof(
    {
      weight: 4,
      arbitrary: fc.array(fc.constantFrom(...MARKUP, ...more), { maxLength: 12 }).map((all) => all.join("")),
    },
    {
      weight: 1,
      arbitrary: fc.string({ unit: "binary", maxLength: 4 }).map((text) => text.replace(/[\u3000-\uffff]/g, "")),
    },
  );
const anyText = textWith("中文", "。");

const citing = (text, paperId, quote = "the quoted words", page = 3) => ({
  text,
  standing: "cited",
  citations: [{ paperId, fileId: paperId, page, pageLabel: null, quote, role: "paper" }],
});
const paper = (_id, title, more = {}) => ({ _id, title, authors: ["First Author"], year: 2020, ...more });

const everywhere = (texts, language = "en") => ({
  title: texts[0],
  language,
  papers: texts.slice(0, 8).map((text, at) => paper(`p${at}`, `T ${text}`, { authors: [`A ${text}`], venue: text })),
  sections: texts.map((text, at) => ({
    heading: text,
    paragraphs: [[text], [citing(text, `p${at % 8}`, text)]],
    tables: [{ caption: text, header: [text, "b"], rows: [[[text], [text]]] }],
  })),
});
const decoded = ({ data }) => Buffer.from(data).toString();
const textsOf = (root, pattern) =>
  DomUtils.findAll(({ name }) => pattern.test(name), root.children).map(DomUtils.textContent);

test("any text is the same text in Markdown and in Word", async () => {
  const reader = new MarkdownIt({ html: true });
  const property = fc.asyncProperty(anyText.filter(printable), async (text) => {
    const wanted = printable(text);
    const [markdown, word] = await publish(everywhere([text]), { style: "ieee", formats: ["markdown", "word"] });
    const page = parseDocument(reader.render(decoded(markdown)));
    expect(textsOf(page, /^(?:h1|th|td)$/)).toEqual([wanted, wanted, "b", wanted, wanted]);
    expect([textsOf(page, /^h2$/)[0], textsOf(page, /^p$/)[0], textsOf(page, /^p$/)[2]]).toEqual([
      wanted,
      wanted,
      wanted,
    ]);
    expect(textsOf(page, /^(?:a|img|code|hr|ol|blockquote|s)$/)).toEqual([]);

    const xml = strFromU8(unzipSync(word.data)["word/document.xml"]);
    expect(XMLValidator.validate(xml)).toBe(true);
    expect(xml).not.toMatch(/[\p{Cc}\uffff]/u);
    const paragraphs = textsOf(parseDocument(xml, { xmlMode: true }), /^w:p$/);
    expect([...paragraphs.slice(0, 3), ...paragraphs.slice(4, 9)]).toEqual([
      ...Array(5).fill(wanted),
      "b",
      wanted,
      wanted,
    ]);
  });
  await fc.assert(property, { seed: 7, numRuns: 60 });
});

test("in CSV any text is one cell, and never a formula", async () => {
  const property = fc.property(fc.constantFrom("", "=", " +", "\t@", "-", "＝"), anyText, (start, rest) => {
    const text = (start + rest).toWellFormed().replaceAll("\0", "");
    const [[cell, number], ...more] = parseCsv(Buffer.from(writeCsv([[text, -1.5]])), { bom: true });
    expect([number, more]).toEqual(["-1.5", []]);
    expect([text, `'${text}`]).toContain(cell);
    expect(cell).not.toMatch(/^\s*[=+\-@＝]/);
  });
  await fc.assert(property, { seed: 7 });
});

test("the list holds the cited records in the style's order, and a citation without a record is refused", async () => {
  const papers = [paper("a", "Same Title"), paper("b", "Same Title", { venue: "Journal" }), paper("c", "Never Cited")];
  const sections = [{ heading: "One", paragraphs: [[citing("It is so.", "b"), citing("It is not.", "a", "q", 5)]] }];
  const manuscript = { title: "Draft", language: "en", papers, sections };
  const [ieee, tex, bib] = (await publish(manuscript, { style: "ieee", formats: ["markdown", "latex"] })).map(decoded);
  expect(ieee).toContain("It is so \\[1, p. 3\\]. It is not \\[2, p. 5\\].");
  expect(ieee).toContain("\\[1\\] F. Author, “Same Title,” *Journal*, 2020.");
  expect(ieee + tex + bib).not.toContain("Never Cited");
  expect(tex).toContain("\\cite[p. 3]{author2020same}. It is not \\cite[p. 5]{author2020same-2}.");
  expect(bib.match(/^@.*/gm)).toEqual(["@article{author2020same,", "@misc{author2020same-2,"]);
  const [apa] = (await publish(manuscript, { formats: ["markdown"] })).map(decoded);
  expect(apa).toMatch(/It is so \(Author, 2020[ab], p\. 3\)\. It is not \(Author, 2020[ab], p\. 5\)\./);
  await expect(publish({ ...manuscript, papers: [] })).rejects.toThrow("no record");
});

const run = promisify(execFile);
const lacks = (file) => !spawnSync("kpsewhich", [file], { encoding: "utf8" }).stdout?.trim();

test.for([
  ["pdflatex", "geometry.sty", "apa", "en", textWith(), "Costs 5% & #1_{a} <b> \\input{x}"],
  ["xelatex", "ctex.sty", "gb-t-7714", "zh", anyText, "轻量级模型的综述"],
])(
  "any text compiles with %s, and its .bib with BibTeX",
  async ([engine, needed, style, language, texts, title], { skip }) => {
    skip(
      lacks(needed) || spawnSync(engine, ["--version"]).error !== undefined,
      `${engine} with ${needed} is not installed`,
    );
    const cwd = await tempFolder();
    const manuscript = everywhere([title, ...(await fc.sample(texts, { seed: 7, numRuns: 80 }))], language);
    for (const { name, data } of await publish(manuscript, { style, formats: ["latex"] }))
      await writeFile(join(cwd, name), data);
    await run(engine, ["-interaction=batchmode", "-halt-on-error", "survey.tex"], { cwd }).catch(() => {});
    const log = await readFile(join(cwd, "survey.log"), "utf8");
    expect(log.match(/^(?:!|Missing character).*(?:\n.*){0,4}/gm) ?? []).toEqual([]);
    expect(log).toContain("Output written on survey.pdf");
    await writeFile(join(cwd, "all.aux"), "\\citation{*}\n\\bibstyle{plain}\n\\bibdata{survey}\n");
    await run("bibtex", ["all"], { cwd });
    expect((await readFile(join(cwd, "all.bbl"), "utf8")).match(/\\bibitem/g)).toHaveLength(8);
  },
);
