import { z } from "zod";
import { type Block, bold, context, list, paragraph } from "../../../chat/cards.ts";
import type { Passage, Source } from "../../../citations/citation.ts";
import { citeSpan } from "../../../citations/cite.ts";
import { placeSpans, readable } from "../../../citations/render.ts";
import type { Section } from "../../../documents/document.ts";
import { CarrelError } from "../../../errors.ts";
import { filesToRead, openSources, type Shelved } from "../../../library/shelf.ts";
import { passagesOf } from "../../../retrieval/passages.ts";
import { termsOf } from "../../../retrieval/terms.ts";
import { agentWords } from "../../../wording/agent.ts";
import { citationWords } from "../../../wording/notes.ts";
import { readWords } from "../../../wording/read.ts";
import { type SectionKind, sectionKindOf } from "../../grounding/section-kinds.ts";
import { titleSpan } from "../../read/paper-card.ts";
import { citationJson } from "../../review/post-note.ts";
import { nameIn, paperArgument, paperCalled } from "../papers.ts";
import { defineTool, type ToolUse } from "../tool.ts";

const MOST_HEADINGS = 60;
/** Chat has room for the start of a long section; an editor takes more. */
const CHAT_CHARACTERS = 3000;
const EDITOR_CHARACTERS = 30_000;

const KINDS: [SectionKind[], RegExp][] = [
  [["abstract"], /abstract|摘要/i],
  [["introduction"], /intro|引言|前言/i],
  [["related"], /related work|相关工作/i],
  [["method", "body"], /method|approach|方法/i],
  [["setup", "results"], /experiment|实验/i],
  [["results"], /results?|结果/i],
  [["discussion"], /discussion|讨论/i],
  [["limitations"], /limitation|局限/i],
  [["conclusion"], /conclusion|结论/i],
];

const OUTLINE =
  /^(?:(?:show|give|list|display|what(?:'s| is| are))(?: me| us)? )?(?:the |its |an )?(?:outline|table of contents|toc|sections|section headings)(?: (?:of|for|in) (.+))?$|^(?:列出|显示|给出|看看|看一?下)?(.*?)的?(?:大纲|目录|章节结构)(?:是什么)?$/i;
const SHOWING =
  /^(?:(?:read|show|open|display|print|give)(?: me| us| out)? (?:the |its )?|阅读|读一?下|读|显示|打开|看看|看一?下)/i;
const SECTION = [
  /^(?:section|§) ?([\d.]*\d|[A-Z]\b|[IVX]+\b)(?: again)?(?: (?:of|in|from) (.+))?$/i,
  /^(.+?) section(?: again)?(?: (?:of|in|from) (.+))?$/i,
  /^(abstract|introduction|conclusions?|discussion|related work)(?: again)?(?: (?:of|in|from) (.+))?$/i,
  /^第\s*([\d.]+)\s*[节章]/,
  /^(.{1,8}?)(?:部分|一节|章节)$/,
];

async function mainText({ turn }: ToolUse, shelved: Shelved): Promise<Source> {
  const [source] = await openSources(turn.services, shelved, filesToRead(shelved).slice(0, 1), turn.signal);
  if (!source) throw new CarrelError("paywalled", readWords.nothingOpen);
  return source;
}

/** The section with this number or these words in its heading, with its subsections; else the sections of that kind. */
function passagesIn(source: Source, name: string): Passage[] {
  const { sections } = source.document;
  const text = passagesOf(source).filter(({ kind }) => kind === "text");
  const wanted = name.replace(/^(?:section|§)\s*/i, "").toLowerCase();
  const terms = termsOf(wanted);
  const hasWords = ({ heading }: Section): boolean =>
    /\p{L}{2}/u.test(wanted) && terms.length > 0 && terms.every((term) => termsOf(heading).includes(term));
  const first = sections.find(({ number }) => number?.toLowerCase() === wanted) ?? sections.find(hasWords);
  if (!first) {
    const [kinds = []] = KINDS.find(([, words]) => words.test(name)) ?? [];
    return text.filter((passage) => kinds.includes(sectionKindOf(passage)));
  }
  const after = sections.slice(sections.indexOf(first) + 1);
  const end = after.findIndex(({ level }) => level <= first.level);
  const headings = [first, ...(end < 0 ? after : after.slice(0, end))].map(({ heading }) => heading);
  return text.filter(({ section }) => headings.includes(section));
}

export const showOutline = defineTool({
  name: "show_outline",
  description: "Lists the section headings of a paper in the library, with their pages.",
  schema: z.object({ paper: paperArgument }),
  rule(clause) {
    const match = OUTLINE.exec(clause);
    return match ? { paper: nameIn(match[1] ?? match[2]) } : undefined;
  },
  async run(use, { paper }) {
    const { turn } = use;
    const shelved = await paperCalled(use, paper);
    const sections = (await mainText(use, shelved)).document.sections
      .filter(({ heading }) => heading !== "")
      .map(({ heading, level, page }) => ({ heading, level, page }));
    const shown = sections.length > MOST_HEADINGS ? sections.filter(({ level }) => level === 1) : sections;
    const items = shown.map(({ heading, level, page }) => [
      level === 1 ? bold(heading) : heading,
      ` (${turn.say(citationWords.page(page))})`,
    ]);
    const blocks = [paragraph(titleSpan(shelved)), items[0] ? list(items) : paragraph(turn.say(agentWords.noHeadings))];
    const result = { paper: { id: shelved.paper._id, title: shelved.title }, sections };
    return { card: { blocks, result }, papers: [shelved] };
  },
});

export const readSection = defineTool({
  name: "read_section",
  description: "Shows one section of a paper in the library, in the paper's own words.",
  schema: z.object({
    paper: paperArgument,
    section: z.string().trim().min(1).max(200).describe('Its number or heading, such as "4.1" or "conclusion"'),
  }),
  rule(clause) {
    const what = SHOWING.test(clause) ? clause.replace(SHOWING, "") : "";
    const [, section, paper] = SECTION.map((form) => form.exec(what)).find(Boolean) ?? [];
    if (section) return { section, paper: nameIn(paper) };
    return /^(?:摘要|引言|结论)$/.test(what) ? { section: what } : undefined;
  },
  async run(use, { paper, section }) {
    const { turn } = use;
    const shelved = await paperCalled(use, paper);
    const passages = passagesIn(await mainText(use, shelved), section);
    if (passages.length === 0) throw new CarrelError("not_found", agentWords.noSection);
    let room = use.message === undefined ? EDITOR_CHARACTERS : CHAT_CHARACTERS;
    const shown = passages.filter(({ text }, at) => {
      room -= text.length;
      return at === 0 || room >= 0;
    });
    const quotes = shown.map((passage) => ({ heading: passage.section, ...citeSpan(passage, 0, passage.text.length) }));
    const body = quotes.flatMap((quote, at): Block[] => [
      ...(quote.heading && quote.heading !== quotes[at - 1]?.heading ? [paragraph(bold(quote.heading))] : []),
      { kind: "quote", spans: [readable(quote.quote), " ", ...placeSpans(quote, turn.request.language)] },
    ]);
    const next = passages[shown.length];
    const blocks = [paragraph(titleSpan(shelved)), ...body];
    if (next) blocks.push(context(turn.say(agentWords.sectionGoesOn(next.page))));
    const result = { complete: !next, citations: quotes.map(citationJson) };
    return { card: { blocks, result, collapsed: true }, papers: [shelved] };
  },
});
