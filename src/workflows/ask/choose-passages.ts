import type { Passage } from "../../citations/citation.ts";
import type { Reranker } from "../../models/encoder.ts";
import type { Search } from "../../retrieval/search.ts";
import { type SectionKind, sectionKindOf } from "../grounding/section-kinds.ts";
import { sentencePicker } from "../grounding/topic-extracts.ts";
import type { Part } from "./parts.ts";
import { backgroundOf, type Question } from "./question.ts";

/** The passages that match, best first. */
export type Ranker = (passages: Passage[], search: Search) => Promise<Passage[]>;

export interface Material {
  passages: Passage[];
  /** Those that the question names, and those that the turns before it named. */
  parts: Part[];
  earlierParts: Part[];
  rank: Ranker;
  /** Chooses among sentences, when there is no model. */
  reranker?: Reranker | undefined;
  signal?: AbortSignal | undefined;
  /** The question is put to each paper, so each gets its share. */
  inEach: boolean;
  /** Words that steer the search: the reader's notes and objections. */
  hints: string;
}

const TOPIC_SENTENCES = 5;
const EARLIER_PART_PASSAGES = 2;
const FILL_ORDER: SectionKind[] = ["abstract", "conclusion", "limitations", "results", "method", "setup", "body"];

/** The first of each list, then the second of each, and so on. */
export function inTurn<Item>(lists: Item[][]): Item[] {
  const longest = Math.max(0, ...lists.map(({ length }) => length));
  return Array.from({ length: longest }, (_, rank) => lists.flatMap((list) => list.slice(rank, rank + 1))).flat();
}

export function groupsOf({ passages, inEach }: Pick<Material, "passages" | "inEach">): Passage[][] {
  return inEach ? [...Map.groupBy(passages, ({ source }) => source.paperId).values()] : [passages];
}

function fillers(passages: Passage[]): Passage[] {
  const byKind = Map.groupBy(passages, sectionKindOf);
  return [...FILL_ORDER.flatMap((kind) => byKind.get(kind) ?? []), ...passages];
}

/** What was named, then what matches, then the rest, since a question in other words may match little. */
export async function byPromise(
  material: Material,
  question: Question,
): Promise<{ wanted: Passage[]; matched: boolean }> {
  const { text, topic, follows } = question;
  const search = { text, background: `${backgroundOf(follows)} ${material.hints}` };
  const groups = groupsOf(material);
  const hits = await Promise.all(
    groups.map(async (passages) => {
      const onTopic = topic ? sentencePicker(passages).pick(topic, TOPIC_SENTENCES) : [];
      return [...onTopic.map(({ passage }) => passage), ...(await material.rank(passages, search))];
    }),
  );
  const best = inTurn(hits);
  const place = new Map(best.toReversed().map((passage, at) => [passage, -at - 1]));
  // A long section may not fit, so what matches in it goes first.
  const inOrder = ({ name, own, mentions }: Part): Passage[] =>
    name.kind === "section" ? own.toSorted((a, b) => (place.get(a) ?? 0) - (place.get(b) ?? 0)) : [...own, ...mentions];
  const named = [
    ...inTurn(material.parts.map(inOrder)),
    ...material.earlierParts.flatMap((part) => inOrder(part).slice(0, EARLIER_PART_PASSAGES)),
  ];
  const all = [...named, ...best, ...inTurn(groups.map(fillers))];
  const identity = ({ source, text }: Passage): string => `${source.fileId} ${text}`;
  const wanted = [...Map.groupBy(all, identity).values()].flatMap((same) => same.slice(0, 1));
  return { wanted, matched: named.length + best.length > 0 };
}
