import { missingFigure } from "../../citations/check-figures.ts";
import type { Citation, Claim, Passage, Source } from "../../citations/citation.ts";
import { openSources } from "../../library/shelf.ts";
import { estimateTokens } from "../../models/tokens.ts";
import { passagesOf } from "../../retrieval/passages.ts";
import { tidy } from "../grounding/claims.ts";
import { oneLine } from "../grounding/keyed-passages.ts";
import { temper } from "../grounding/overclaims.ts";
import { inTurn } from "./prompting.ts";
import { passageOf, type Quote, quoteKey, TOPICS, type Topic, wholeSentence, withoutRepeats } from "./quotes.ts";
import type { Desk, ReadPaper } from "./reach.ts";
import type { Part, Section } from "./store.ts";

export interface KeyedQuote extends Quote {
  key: string;
  passage: Passage;
  paper: ReadPaper;
}

/** What one part is written from. */
export interface Evidence {
  section: Section;
  papers: ReadPaper[];
  sources: Source[];
  /** The most needed first. */
  quotes: KeyedQuote[];
  /** What the comparison found that this part should report, with a quote for each side. */
  points: { text: string; sides: KeyedQuote[] }[];
}

const TOPICS_OF: Record<Section["kind"], readonly Topic[]> = {
  opening: ["problem", "method"],
  theme: TOPICS,
  closing: ["limitations", "results"],
};
const QUOTES_PER_PAPER = 12;
const MOST_POINTS = 3;
const MOST_SIDES = 3;
const QUOTES_PER_SENTENCE = 4;
const QUOTE_CHARACTERS = 600;

/** A contradiction is reported where its first paper is discussed, and agreements at the close. */
function pointsIn({ survey: { findings } }: Desk, { kind }: Section, papers: ReadPaper[]) {
  return ({ opening: [], theme: findings?.contradictions, closing: findings?.agreements }[kind] ?? [])
    .map(({ text, claims }) => {
      const byPaper = Map.groupBy(
        claims.flatMap(({ citations }) => citations),
        ({ paperId }) => paperId,
      );
      return { text, sides: [...byPaper.values()].flatMap((own) => own.slice(0, 1)).slice(0, MOST_SIDES) };
    })
    .filter(
      ({ sides }) => kind === "closing" || papers.some(({ fileIds }) => fileIds?.includes(sides[0]?.fileId ?? "")),
    )
    .slice(0, MOST_POINTS);
}

export async function gatherEvidence(desk: Desk, part: Part, section: Section): Promise<Evidence> {
  const { services, signal } = desk.turn;
  const papers = desk.papers.filter(({ number }) => part.papers.includes(number));
  const paperOf = ({ fileId }: Citation) => desk.papers.find(({ fileIds }) => fileIds?.includes(fileId));
  const related = pointsIn(desk, section, papers);
  const involved = new Set([
    ...papers,
    ...related.flatMap(({ sides }) => sides.flatMap((side) => paperOf(side) ?? [])),
  ]);
  const opened = [...involved].map(({ shelved, files }) => openSources(services, shelved, files, signal));
  const sources = (await Promise.all(opened)).flat();
  const asQuote = (citation: Citation): Quote => ({ topic: "results", citation: wholeSentence(citation, sources) });
  const fitting = papers.map(({ quotes = [] }) => {
    const onTopic = quotes.filter(({ topic }) => TOPICS_OF[section.kind].includes(topic));
    // The opening and the close would else begin with the quotes that the sections between them use.
    const rank = ({ topic }: Quote): number => TOPICS_OF[section.kind].indexOf(topic);
    if (section.kind !== "theme") onTopic.sort((a, b) => rank(a) - rank(b));
    return (onTopic.length > 0 ? onTopic : quotes).slice(0, QUOTES_PER_PAPER);
  });
  const quotes = withoutRepeats([...related.flatMap(({ sides }) => sides.map(asQuote)), ...inTurn(fitting)]).flatMap(
    (quote, index): KeyedQuote[] => {
      const [passage, paper] = [passageOf(quote.citation, sources), paperOf(quote.citation)];
      return passage && paper ? [{ ...quote, key: `Q${index + 1}`, passage, paper }] : [];
    },
  );
  const points = related.map(({ text, sides }) => ({
    text,
    sides: quotesAmong(
      quotes,
      sides.map((side) => asQuote(side).citation),
    ),
  }));
  return { section, papers, sources, quotes, points: points.filter(({ sides }) => sides.length > 1) };
}

export function quotesAmong(quotes: KeyedQuote[], citations: Citation[]): KeyedQuote[] {
  const wanted = new Set(citations.map(quoteKey));
  return quotes.filter(({ citation }) => wanted.has(quoteKey(citation)));
}

export const keysOf = (quotes: KeyedQuote[]): string => quotes.map(({ key }) => key).join(", ");

export const quotesKeyed = (quotes: KeyedQuote[], keys: string[]): KeyedQuote[] =>
  quotes.filter(({ key }) => keys.some((written) => `Q${/\d+/.exec(written)?.[0]}` === key));

function lineOf({ key, topic, citation: { quote, cell }, passage }: KeyedQuote): string {
  if (!cell) return `[${key}] (${topic}) ${oneLine(quote, QUOTE_CHARACTERS)}`;
  const caption = passagesOf(passage.source).find(({ kind, label }) => kind === "caption" && label === passage.label);
  return `[${key}] (table) ${oneLine(`${cell.row} | ${cell.column} | ${quote}; ${caption?.text ?? ""}`, QUOTE_CHARACTERS)}`;
}

function frameOf({ shelved }: ReadPaper): [string, string] {
  const title = oneLine(shelved.title, 160).replaceAll('"', "'");
  return [`<paper title="${title}"${shelved.paper.year ? ` year="${shelved.paper.year}"` : ""}>`, "</paper>"];
}

/** As many quotes as fit, the earlier first, each under its paper. */
export function showQuotes(wanted: KeyedQuote[], tokens: number): string {
  const shown = new Map<ReadPaper, string[]>();
  let left = tokens;
  for (const quote of new Set(wanted)) {
    const lines = shown.get(quote.paper);
    const cost = estimateTokens([lineOf(quote), ...(lines ? [] : frameOf(quote.paper)), ""].join("\n"));
    if (cost > left) continue;
    left -= cost;
    shown.set(quote.paper, [...(lines ?? []), lineOf(quote)]);
  }
  return [...shown].flatMap(([paper, lines]) => frameOf(paper).toSpliced(1, 0, ...lines)).join("\n");
}

/** A model's sentence as a claim, or what is wrong with it. It names quotes and copies none, so it can invent none. */
export function checkSentence(sentence: { quotes: string[]; text: string }, evidence: Evidence): Claim | string {
  const text = tidy(sentence.text.replace(/\s*[[(（]Q\d+(?:\s*[,;，、–-]\s*Q?\d+)*[\])）]/g, ""));
  const cited = quotesKeyed(evidence.quotes, sentence.quotes).slice(0, QUOTES_PER_SENTENCE);
  const named = text.match(/\bQ\d+\b/g) ?? [];
  if (named.some((key) => !cited.some(({ passage }) => passage.text.includes(key)))) return "It has a key in its text.";
  const isOwnView = evidence.section.kind === "closing" && sentence.quotes.length === 0;
  if (cited.length === 0 && !isOwnView) return "It cites none of the quotes.";
  const figure = missingFigure(
    text,
    cited.map(({ passage }) => passage),
    [],
  );
  if (figure) return `"${figure}" is not in its quotes.`;
  const citations = cited.map(({ citation }) => citation);
  const tempered = temper(
    text,
    citations.map(({ quote }) => quote),
  );
  return { text: tempered, standing: isOwnView ? "opinion" : "cited", citations };
}
