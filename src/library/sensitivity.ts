import { type Document, spanOf } from "../documents/document.ts";
import type { Sensitivity } from "./holdings.ts";

const CONFIDENTIAL =
  /\bconfidential\b|do not (distribute|circulate|share|copy)|not for (public )?(distribution|circulation|release)|internal use only|under embargo|机密|绝密|保密|内部资料|请勿外传/i;
const UNDER_REVIEW =
  /under (double[- ]blind |peer )?review|for (peer )?review only|for peer review|anonymous (authors?|\S+ submission|submission)|review copy|manuscript (number|draft)|submitted to\b.{0,80}\b(conference|journal|transactions)|审稿|送审|盲审/i;
const PAPERWORK =
  /\b(invoice|receipt|purchase order|pay ?slip|bank statement|curriculum vitae|r[ée]sum[ée]|work experience|employment history|amount due|bill to)\b|发票|简历|收据|工资单/i;
const SCHOLARLY_HEADING =
  /introduction|method|results|discussion|conclusion|related work|experiment|background|theorem|引言|方法|实验|结论|结束语/i;

/** Stamps and notices are short. A sentence of the body may speak of confidential data without being it. */
const LONGEST_NOTICE = 160;

function noticesOf(document: Document): string[] {
  const { first } = spanOf(document);
  const opening = [...document.sections.flatMap((section) => section.paragraphs), ...document.footnotes];
  const headings = document.sections.filter(({ page }) => page === first).map(({ heading }) => heading);
  const short = opening
    .filter(({ page, text }) => page === first && text.length <= LONGEST_NOTICE)
    .map(({ text }) => text);
  // A paper called "Confidential Computing…" repeats those words in its title block and running heads.
  const isTitle = (text: string): boolean => text.length > 24 && document.title.includes(text);
  const furniture = document.furniture.map(({ text }) => text).filter((text) => !isTitle(text));
  const title =
    document.title.length <= 24 || /^(strictly )?confidential\s*[:–—-]/i.test(document.title) ? [document.title] : [];
  return [...furniture, ...title, ...headings, ...short, ...document.authors];
}

/** Letters and reports have long paragraphs and a "Background" too. What sets a paper apart is its apparatus. */
function looksLikePaper(document: Document, notices: string[]): boolean {
  const headings = document.sections.map(({ heading }) => heading);
  const hasReferences = document.references.length >= 2;
  const hasAbstract = headings.some((heading) => /^(abstract|摘\s*要)/i.test(heading));
  const hasSections = headings.filter((heading) => SCHOLARLY_HEADING.test(heading)).length >= 2;
  const prose = document.sections.flatMap((section) => section.paragraphs.map(({ text }) => text));
  const hasProse = prose.filter((text) => Buffer.byteLength(text) > 400).length >= 4;
  // A CV has a list of publications, but no abstract.
  if ([document.title, ...notices].some((text) => PAPERWORK.test(text))) return hasReferences && hasAbstract;
  return hasReferences ? hasAbstract || hasSections || hasProse : hasAbstract && (hasSections || hasProse);
}

export function stampIn(notices: string[]): Exclude<Sensitivity, "not_a_paper"> | undefined {
  if (notices.some((text) => CONFIDENTIAL.test(text))) return "confidential";
  return notices.some((text) => UNDER_REVIEW.test(text)) ? "under_review" : undefined;
}

/** Why a file should not leave this machine unasked, if there is a reason. */
export function sensitivityOf(document: Document, fileName: string): Sensitivity | undefined {
  const notices = [...noticesOf(document), fileName.replace(/[_.-]+/g, " ")];
  return stampIn(notices) ?? (looksLikePaper(document, notices) ? undefined : "not_a_paper");
}
