/** Finds the year of publication in a paper's imprint: its running heads, title block and first page's small print. */
import { type Document, spanOf } from "../document.ts";
import { commonest } from "../pdf/tally.ts";

/** Not the ends of a page range, nor part of an ISSN, a DOI, a postcode or a price. */
const YEAR = String.raw`(?<![\d–/:.$-]|\bpp?\. |\bpages? )(1[89]\d\d|20\d\d)(?![\d–]|[-/.]\d{3})`;
const MONTH = String.raw`\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|spring|summer|autumn|fall|winter)[a-z]*\.?`;
const after = (lead: string, gap: number): RegExp => new RegExp(`(?:${lead}).{0,${gap}}?${YEAR}`, "i");
const before = (tail: string): RegExp => new RegExp(`${YEAR}(?:${tail})`, "i");

/** The best evidence first: the issue, then the copyright, then the dates of the paper's way into print. */
const CLUES: { pattern: RegExp; inBody?: true }[] = [
  { pattern: after(String.raw`\bvol(?:ume)?\b\.? ?\d+`, 45) },
  { pattern: before(String.raw`[,;]? ?(?:vol(?:ume)?\b|\d+ ?[:(,] ?\d)|\) \d| ?年 ?第? ?\d+ ?(?:[卷期]|月$)`) },
  { pattern: after(String.raw`©|\(c\)|c ?[○⃝]|\bcopyright\b`, 25), inBody: true },
  {
    pattern: after(String.raw`\b(?:first )?published(?: online| on)?:?(?= \d| ${MONTH})|available online`, 20),
    inBody: true,
  },
  {
    pattern: after(
      String.raw`\b(?:proceedings|conference|symposium|workshop|journal|transactions|appear(?:s|ed|ing)? in)\b`,
      130,
    ),
  },
  { pattern: after(String.raw`\barxiv:\S+`, 30) },
  { pattern: after(String.raw`\baccepted\b`, 22), inBody: true },
  { pattern: after(String.raw`\breceived\b|收稿日期[:：]?`, 22), inBody: true },
  { pattern: new RegExp(String.raw`${MONTH} ?(?:\d{1,2}(?:[–-]\d{1,2})?(?:th|st|nd|rd)?)?,? ?${YEAR}`, "i") },
  { pattern: before(" ?年") },
];
/** A library's stamp tells when someone fetched the paper. */
const STAMP = /\b(downloaded|accessed|retrieved|authori[sz]ed licensed use|digiti[sz]ed)\b/i;
const CITES_EARLIER_WORK = /\b(earlier|preliminary|shorter) version\b|\bpresented (in part )?at\b|\b(see|cf)\b/i;
const NAMES_ISSUE = /^(proceedings of|in proc|journal of|appear(s|ing) in|to appear)|\bvol(ume|\.) ?\d/i;
const LONGEST_IMPRINT = 220;

function yearIn(imprint: string[], body: string[]): number | undefined {
  const latest = new Date().getFullYear() + 1;
  for (const { pattern, inBody } of CLUES) {
    const years = [...imprint, ...(inBody ? body : [])]
      .filter((text) => !STAMP.test(text))
      .map((text) => Number(pattern.exec(text.replace(/([:：])(?=\d{4})/g, "$1 "))?.[1]))
      .filter((year) => year <= latest);
    if (years.length > 0) return commonest(years, (year) => year);
  }
  return undefined;
}

export function yearOfPaper(document: Document): number | undefined {
  const { first } = spanOf(document);
  const opening = document.sections.flatMap(({ paragraphs }) => paragraphs).filter(({ page }) => page === first);
  const imprint = [
    ...document.furniture.filter(({ page, text }) => page <= first + 2 && !text.includes(document.title || "\0")),
    ...document.footnotes.filter(({ page, text }) => page === first && !CITES_EARLIER_WORK.test(text)),
  ];
  const isImprint = (text: string): boolean => text.length < LONGEST_IMPRINT && NAMES_ISSUE.test(text);
  const body = opening.map(({ text }) => text);
  return yearIn([...imprint.map(({ text }) => text), ...body.filter(isImprint)], body);
}

/** A cover may print the year on a line of its own. */
export function yearOfVolume(front: string[]): number | undefined {
  const alone = front.find((text) => /^(1[89]|20)\d\d$/.test(text));
  return yearIn(front, []) ?? (alone ? Number(alone) : undefined);
}
