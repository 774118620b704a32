import { HOUSE_STYLES, startVolume } from "./binder.ts";
import { SAMPLE } from "./pdf-fixtures.ts";

export const ARTICLES = [
  { title: "Sparse Routing for Small Transformers", authors: ["First Author"], subject: "routers" },
  { title: "Tides and the Growth of Kelp Forests", authors: ["Second Author", "Third Author"], subject: "kelp" },
  { title: "A Census of Hedgerow Birds in Winter", authors: ["Fourth Author"], subject: "wrens" },
  { title: "Glaze Chemistry in Early Kilns", authors: ["Fifth Author"], subject: "kilns" },
];
const PROSE = [...SAMPLE.introduction, ...SAMPLE.method].join(" ");

/** Two pages of text, whose second says "We counted 417 SUBJECT in the final season". */
export function articleText({ title, authors, subject }) {
  const filler = (count) => Array.from({ length: count }, () => PROSE);
  return {
    title,
    authors,
    abstract: `We study ${subject} over three seasons. ${SAMPLE.abstract.join(" ")}`,
    sections: [
      { heading: "Introduction", paragraphs: filler(4) },
      { heading: "Method", paragraphs: filler(4) },
      { heading: "Results", paragraphs: [`We counted 417 ${subject} in the final season, twice as many as before.`] },
    ],
    references: SAMPLE.references.map((text) => text.replace("Author.", `Author. On ${subject}.`)),
  };
}

/** A cover, any contents, the articles and an index. The printed numbers start at 101 on the first article's page. */
export async function sampleVolume({
  articles = ARTICLES.slice(0, 3),
  style = HOUSE_STYLES.modern,
  guide = "",
  cover = "Volume 7, 1994",
  head = (_article) => "",
} = {}) {
  const volume = await startVolume();
  const { pdf } = volume;
  const front = guide === "contents" ? 2 : 1;
  const bound = articles.map((article) => {
    const first = pdf.getPageCount() + front + 1;
    const pages = volume.typeset(articleText(article), article.style ?? style, () => head(article));
    return { ...article, first, last: first + pages - 1, printed: 100 + first - front };
  });
  for (const [at, page] of pdf.getPages().entries()) volume.stampFoot(page, String(101 + at), 36);
  const coverLines = [
    ["Journal of Examples", 26],
    [cover, 14],
  ];
  volume.addDisplayPage(coverLines, 0);
  if (guide === "contents") volume.addContents(bound, 1);
  if (guide === "bookmarks") volume.addBookmarks(bound.map(({ first }, at) => ({ title: `${at}.pdf`, page: first })));
  const names = { heading: "A to Z", paragraphs: articles.flatMap(({ authors }) => authors) };
  volume.typeset(
    { title: "Author Index", authors: [], sections: [names], references: [] },
    { titleSize: 16, titleFace: "B" },
  );
  return { bytes: await volume.save(), spans: bound.map(({ first, last }) => ({ first, last })) };
}
