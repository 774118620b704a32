import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { HOUSE_STYLES, startVolume } from "../../test/support/binder.ts";
import { draws } from "../support/draws.ts";
import { loadPapers } from "./corpus.ts";

export const ARTICLES_A_VOLUME = 12;
const FIRST_YEAR = 1990;
const JOURNAL = "Annals of Collected Research";
const GUIDES = ["bookmarks", "contents", "nothing"];
const TREES = "Alder Birch Cedar Elm Fir Hazel Juniper Larch Maple Oak Pine Rowan Spruce Willow Yew".split(" ");
const PLACES = "bay cape delta fjord glen heath isle lake marsh ridge shore vale wood".split(" ");
const WORKS = "survey trial census inquiry audit".split(" ");

/** Every third volume is typeset in one style throughout, and each kind comes with each guide in turn. */
function planOf(index) {
  const style = index % 3 === 2 ? Object.keys(HOUSE_STYLES)[Math.floor(index / 9) % 3] : undefined;
  return { style, guide: GUIDES[(index + Math.floor(index / 3)) % 3], year: FIRST_YEAR + index, number: index + 1 };
}

/** What sets one article apart from the others that are made of the same paper. */
function identityOf(serial) {
  const name = [TREES, PLACES, WORKS].map((words, at) => words[Math.floor(serial / [1, 15, 195][at]) % words.length]);
  const series = name.join(" ");
  return {
    series,
    sentence: `The ${series} repeated this work on ${100 + 7 * serial} cases.`,
    doi: `doi:10.5555/bulk.${serial + 1}`,
  };
}

/** The paper's own pages. Its title gains a first line in the same size, and its last page a sentence and a DOI. */
async function bindAsPrinted(volume, paper, identity) {
  const pages = await volume.pdf.copyPages(paper.pdf, paper.pdf.getPageIndices());
  for (const page of pages) volume.pdf.addPage(page);
  if (!identity) return;
  const { left = 72, y = 60, size = 14, font } = paper.titleLine ?? {};
  volume.print(pages[0], [
    { text: `${identity.series}:`, x: left, y: y - 1.15 * size, size, face: font?.bold ? "B" : "R" },
  ]);
  volume.stampFoot(pages.at(-1), `${identity.sentence} ${identity.doi}`, 26);
}

function bindTypeset(volume, { document, authors }, title, identity, { style, number, year }) {
  const sections = document.sections
    .filter(({ heading, paragraphs }) => heading && !/^abstract/i.test(heading) && paragraphs.length > 0)
    .map(({ heading, number, paragraphs }) => ({
      heading: heading.slice(number?.length ?? 0).replace(/^[. ]+/, ""),
      paragraphs: [identity?.sentence ?? "", ...paragraphs.map(({ text }) => text)],
    }));
  const abstract = `${document.abstract} ${identity?.sentence ?? ""} ${identity?.doi ?? ""}`;
  const references = document.references.map(({ text }) => text);
  const heads = [`${JOURNAL}, Vol. ${number} (${year})`, title.slice(0, 80)];
  volume.typeset({ title, authors, abstract, sections, references }, HOUSE_STYLES[style], (at) => heads[at % 2]);
}

function addMatter(volume, articles, { number, year, guide }) {
  const names = [...new Set(articles.flatMap(({ authors }) => authors))].toSorted().slice(0, 60);
  volume.addDisplayPage(
    [
      [JOURNAL, 26],
      [`Volume ${number}, ${year}`, 16],
      ["Example Press", 12],
    ],
    0,
  );
  volume.addDisplayPage([[`Copyright ${year} Example Press. All rights reserved.`, 9]], 1);
  if (guide === "contents")
    volume.addContents(
      articles.map((article) => ({ ...article, printed: article.first })),
      2,
    );
  const index = {
    title: "Author Index",
    authors: [],
    sections: [{ heading: "A to Z", paragraphs: names }],
    references: [],
  };
  if (number % 2 === 0) volume.typeset(index, { titleSize: 16, titleFace: "B" });
  return guide === "contents" ? 3 : 2;
}

/** Bookmarks bear titles with sections under them, or only the names of the files that were merged. */
function addBookmarks(volume, articles, { number }) {
  const marks = articles.map(({ title, first, sections }, at) =>
    number % 2
      ? {
          title,
          page: first,
          children: sections.map(({ heading, page }) => ({ title: heading, page: first + page - 1 })),
        }
      : { title: `v${number}a${at + 1}.pdf`, page: first },
  );
  volume.addBookmarks([{ title: "Front Matter", page: 1 }, ...marks]);
}

async function bindVolume(papers, index, { seed, untouched }) {
  const plan = planOf(index);
  const volume = await startVolume();
  const fit = papers.filter(
    ({ language, document }) => !plan.style || (language === "en" && document.sections.length > 2),
  );
  const random = draws(seed * 1000 + index);
  const chosen = random.several(fit, ARTICLES_A_VOLUME);
  const bound = [];
  while (chosen.length > 0) {
    const [paper] = chosen.splice(chosen.indexOf(random.one(chosen)), 1);
    const identity = untouched ? undefined : identityOf(index * ARTICLES_A_VOLUME + bound.length);
    const title = identity ? `${identity.series}: ${paper.title}` : paper.title;
    const first = volume.pdf.getPageCount() + 1;
    if (plan.style) bindTypeset(volume, paper, title, identity, plan);
    else await bindAsPrinted(volume, paper, identity);
    const sections = plan.style ? [] : paper.document.sections.filter(({ heading, level }) => heading && level === 1);
    bound.push({ id: paper.id, title, authors: paper.authors, sections, first, last: volume.pdf.getPageCount() });
  }
  if (plan.style || plan.guide === "contents")
    for (const [at, page] of volume.pdf.getPages().entries()) volume.stampFoot(page, String(at + 1));
  const front = addMatter(volume, bound, plan);
  const articles = bound.map((article) => ({ ...article, first: article.first + front, last: article.last + front }));
  if (plan.guide === "bookmarks") addBookmarks(volume, articles, plan);
  const truth = articles.map(({ id, title, first, last }) => ({ id, title, first, last }));
  return { ...plan, bytes: await volume.save(), pages: volume.pdf.getPageCount(), articles: truth };
}

/** Writes the volumes into a folder, and returns what each holds. */
export async function bindVolumes(data, folder, { count, ...options }) {
  const papers = await loadPapers(data);
  const volumes = [];
  for (let index = 0; index < count; index++) {
    const { bytes, ...volume } = await bindVolume(papers, index, options);
    const path = join(folder, `volume-${String(volume.number).padStart(2, "0")}.pdf`);
    await writeFile(path, bytes);
    volumes.push({ ...volume, path });
  }
  return volumes;
}
