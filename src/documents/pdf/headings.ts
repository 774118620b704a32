/** Finds headings: numbered ones by their sequence, the others by a style that recurs above running text. */
import type { Block } from "./blocks.ts";
import { endsSentence, IDEOGRAPH, wordCount } from "./characters.ts";
import { type Candidate, candidateOf } from "./heading-candidates.ts";
import type { BodyStyle } from "./measure.ts";
import { bestSequence, type Reading } from "./numbering.ts";
import { commonest, greatest } from "./tally.ts";
import { namesBackMatter, namesMainPart, namesReferences } from "./vocabulary.ts";

export interface Heading {
  level: number;
  number?: string;
}

export function markHeadings(blocks: Block[], body: BodyStyle): Map<Block, Heading> {
  const flow = blocks.filter((block) => block.role === "body");
  const candidates = withoutEntries(
    flow.flatMap((block, index) => candidateOf(block, index, flow, body) ?? []),
    body,
  );
  const found = numberedHeadings(candidates);
  addUnnumbered(candidates, found);
  for (const { block } of found.keys()) block.role = "heading";
  return new Map([...found].map(([{ block }, heading]) => [block, heading]));
}

/** References in a font of their own count upwards and stand out, much as headings do. */
function withoutEntries(candidates: Candidate[], body: BodyStyle): Candidate[] {
  const start = candidates.findLast((item) => namesReferences(item.title))?.index ?? Infinity;
  const isEntry = ({ block }: Candidate): boolean =>
    block.size < 1.02 * body.size && /^\d+\.? |(19|20)\d\d[a-z]?[).,;:]/.test(block.text);
  return candidates.filter((item) => item.index <= start || !isEntry(item));
}

function weightOf({ block, title, prominence, aboveProse, number }: Candidate): number {
  const sentence = /[.:]$/.test(title) || /[a-z]{3}\. [A-Z]|[，。]/.test(title);
  const fillsColumn = block.right > block.column.right - 2 * block.size;
  if (prominence > 0) return 0.5 + Math.min(prominence, 3) / 2 + Number(aboveProse) / 2 - Number(sentence) * 0.8;
  const nested = number?.printed.includes(".") || IDEOGRAPH.test(title) || namesMainPart(title);
  const plausible = prominence === 0 && !sentence && !/^\p{Ll}/u.test(title) && aboveProse && block.lines.length === 1;
  if (!plausible || fillsColumn) return 0;
  return nested ? 0.8 : 0.3;
}

function sequenceOf(candidates: Candidate[], system: Reading["system"]): Map<Candidate, number[]> {
  const items = candidates.flatMap((item) => {
    const path = item.number?.readings.find((reading) => reading.system === system)?.path;
    const weight = weightOf(item);
    return path && weight > 0 ? [{ item, path, weight }] : [];
  });
  // Headings of one depth share a style; a list item that happens to fit the count does not.
  const first = [...bestSequence(items)];
  const usual = new Map(
    [...Map.groupBy(first, ([, path]) => path.length)].map(([depth, group]) => [
      depth,
      commonest(
        group,
        ([item]) => item.prominence,
        ([item]) => weightOf(item),
      ) ?? 0,
    ]),
  );
  return bestSequence(
    items.filter(
      ({ item, path }) => item.prominence >= (usual.get(path.length) ?? 0) - 1.4 || namesMainPart(item.title),
    ),
  );
}

function numberedHeadings(candidates: Candidate[]): Map<Candidate, Heading> {
  const found = new Map<Candidate, Heading>();
  const add = (sequence: Map<Candidate, number[]>, depth: number): void => {
    for (const [item, path] of sequence)
      found.set(item, { level: depth + path.length, number: item.number?.printed ?? "" });
  };
  const strength = (sequence: Map<Candidate, number[]>): number =>
    sequence.keys().reduce((total, item) => total + weightOf(item), 0);
  const [arabic, roman, chinese] = [
    sequenceOf(candidates, "arabic"),
    sequenceOf(candidates, "roman"),
    sequenceOf(candidates, "chinese"),
  ];
  const main = [arabic, roman, chinese].reduce((a, b) => (strength(b) > strength(a) ? b : a));
  if (main.size < 2 ? !main.keys().some((item) => namesMainPart(item.title)) : strength(main) < 1.5) return found;
  if (isOnlyAList([...main.keys()], candidates)) return found;
  add(main, 0);

  const starts = [...main.keys()].map((item) => item.index);
  const end = candidates.find((item) => item.index > (starts.at(-1) ?? 0) && namesReferences(item.title))?.index;
  const free = (from: number, to = Infinity): Candidate[] =>
    candidates.filter((item) => item.index > from && item.index < to && !found.has(item) && item.prominence > 0);
  if (main !== arabic) {
    for (const [at, start] of starts.entries()) {
      const lettered = sequenceOf(free(start, starts[at + 1] ?? end), "letter");
      add(lettered, 1);
      // The third level counts afresh under each letter.
      const bounds = [start, ...lettered.keys().map((item) => item.index), starts[at + 1] ?? end];
      for (const [part, from] of bounds.slice(0, -1).entries()) {
        const inside = free(from ?? start, bounds[part + 1]).filter((item) => item.aboveProse);
        add(sequenceOf(inside, "arabic"), part > 0 ? 2 : 1);
      }
    }
  }
  const [first] = main.keys();
  const appendices = free(starts.at(-1) ?? 0).filter(
    (item) => item.prominence > 1 || item.number?.printed.includes(".") || item.style === first?.style,
  );
  add(sequenceOf(appendices, "letter"), 0);
  return found;
}

/** A numbered list in a paper whose real headings, which stand out more or frame it, have no numbers. */
function isOnlyAList(sequence: Candidate[], candidates: Candidate[]): boolean {
  if (
    sequence.some(
      (item) => /introduction|conclu|method|result|引言|结论/i.test(item.title) && wordCount(item.title) < 6,
    )
  )
    return false;
  const unnumbered = candidates.filter((item) => !item.number && item.aboveProse && item.prominence > 0);
  if (unnumbered.filter((item) => namesMainPart(item.title)).length >= 2) return true;
  const onOnePage = sequence.every((item) => item.block.page === sequence[0]?.block.page);
  const stronger = unnumbered.filter((item) => item.prominence > greatest(sequence, (other) => other.prominence));
  return (
    stronger.length > 3 && (onOnePage || sequence.filter((item) => item.aboveProse).length < 0.7 * sequence.length)
  );
}

function addUnnumbered(candidates: Candidate[], found: Map<Candidate, Heading>): void {
  const numbered = [...found];
  const levels = new Map(numbered.toReversed().map(([{ style }, { level }]) => [style, level]));
  const isNamed = ({ title, prominence, aboveProse, block }: Candidate): boolean => {
    if (/^\p{Ll}/u.test(title) && prominence <= 0) return false;
    if (namesReferences(title)) return block.first.wideGaps === 0 || IDEOGRAPH.test(title) || prominence > 0;
    if (namesBackMatter(title) || /^appendix [A-Z\d]\b/i.test(block.text)) return prominence > 0;
    return numbered.length === 0 && namesMainPart(title) && (aboveProse || prominence > 2);
  };
  const isPlausible = ({ block, title, prominence }: Candidate): boolean =>
    prominence > 0 &&
    wordCount(title) <= 22 &&
    !/[a-z]{3}\. [A-Z]|^\d+\. /.test(block.text) &&
    !/[.:：]$/.test(title) &&
    !/^[•(]/.test(title) &&
    (prominence > 2 || !/^\p{Ll}+(?! \p{Lu})\b/u.test(block.text));

  const rest = candidates.filter((item) => !found.has(item));
  const styles = [...Map.groupBy(rest.filter(isPlausible), (item) => item.style)].filter(([style, members]) => {
    if (levels.has(style)) return levels.get(style) === 1 && (members[0]?.prominence ?? 0) > 1.5;
    if (members.some(isNamed) && numbered.length === 0) return true;
    const good = members.filter((item) => item.aboveProse && !endsSentence(item.title.replace(/\?$/, "")));
    const [{ prominence = 0 } = {}] = members;
    if (numbered.length === 0)
      return good.length >= 1 + Number(prominence <= 2) + Number(prominence < 1) && good.length >= 0.6 * members.length;
    const terse = good.filter((item) => item.block.lines.length === 1 && wordCount(item.title) <= 10);
    return prominence > 1 && terse.length >= 2 && terse.length >= 0.6 * members.length;
  });
  const rank = ([, [item]]: [string, Candidate[]]): number => (item ? item.block.size + item.prominence / 4 : 0);
  const top = styles.find(([, members]) => members.some((item) => namesMainPart(item.title)));
  const ranked = styles
    .filter((style) => rank(style) <= (top ? rank(top) : Infinity))
    .sort((a, b) => rank(b) - rank(a));
  // Styles that first appear after the references belong to forms, checklists and reviews.
  const end = rest.findLast((item) => namesReferences(item.title))?.index ?? Infinity;
  const deepest = greatest(numbered, ([, { level }]) => level);
  for (const style of styles) {
    const level =
      levels.get(style[0]) ?? (numbered.length > 0 ? deepest + 1 : Math.min(Math.max(ranked.indexOf(style), 0) + 1, 3));
    for (const item of style[1])
      if (
        item.aboveProse &&
        !isNamed(item) &&
        (item.index < end || style[1].some((other) => other.index < end && other.aboveProse))
      )
        found.set(item, { level });
  }
  for (const item of rest) if (!found.has(item) && isNamed(item)) found.set(item, { level: 1 });
}
