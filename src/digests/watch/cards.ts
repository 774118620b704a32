import { bold, type Card, context, link, list, paragraph, prose, type Span } from "../../chat/cards.ts";
import { shortened } from "../../citations/render.ts";
import type { Language } from "../../wording/phrase.ts";
import { watchWords } from "../../wording/watch.ts";
import type { Change } from "./changes.ts";

/** What has happened to a paper on arXiv. */
export interface News {
  arxivId: string;
  version: number;
  title: string;
  comment: string;
}

export interface Comparison {
  since: number;
  changes: Change[];
}

const MOST_CHANGES = 12;
const LONGEST_COMMENT = 300;
const LONGEST_HEADING = 80;

const titleLink = ({ title, arxivId, version }: News): Span =>
  link(title, `https://arxiv.org/abs/${arxivId}v${version}`);

const commentBlocks = ({ comment }: News, language: Language) =>
  comment ? [paragraph(watchWords.comment(shortened(comment, LONGEST_COMMENT))[language])] : [];

export function withdrawalCard(news: News, language: Language): Card {
  return {
    blocks: [
      paragraph(bold(watchWords.withdrawn[language]), " ", titleLink(news)),
      ...commentBlocks(news, language),
      context(watchWords.afterWithdrawal[language]),
    ],
    result: { withdrawn: news },
  };
}

function changeBlocks(comparison: Comparison | undefined, language: Language): Card["blocks"] {
  if (!comparison) return [paragraph(watchWords.notCompared[language])];
  const { since, changes } = comparison;
  if (changes.length === 0) return [paragraph(watchWords.noChange(since)[language])];
  const size = ({ kind, sentencesAdded, sentencesRemoved }: Change): number =>
    kind === "table" ? 2 : sentencesAdded + sentencesRemoved;
  const largest = new Set(changes.toSorted((a, b) => size(b) - size(a)).slice(0, MOST_CHANGES));
  const lines = changes
    .filter((change) => largest.has(change))
    .map((change) => [watchWords.change({ ...change, part: shortened(change.part, LONGEST_HEADING) })[language]]);
  const more = changes.length - lines.length;
  return [
    paragraph(watchWords.changedSince(since)[language]),
    list(more > 0 ? [...lines, [watchWords.moreChanges(more)[language]]] : lines),
  ];
}

/** It never says who starred the paper, as stars are personal. */
export function versionCard(news: News, comparison: Comparison | undefined, read: string, language: Language): Card {
  return {
    blocks: [
      paragraph(bold(watchWords.newVersion(news.version)[language]), " ", titleLink(news)),
      ...commentBlocks(news, language),
      ...changeBlocks(comparison, language),
      context(...prose(watchWords.readIt(`${read} ${news.arxivId}v${news.version}`)[language])),
    ],
    result: { newVersion: { ...news, ...comparison } },
  };
}
