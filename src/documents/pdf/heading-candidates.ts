/** Gathers, generously, the blocks that could be headings, and describes how each is set. */
import { type Block, inCapitals, isEmphasised, isProse } from "./blocks.ts";
import { endsSentence, IDEOGRAPH, lettersOf, withoutScripts, wordCount } from "./characters.ts";
import { type BodyStyle, sameSize } from "./measure.ts";
import { readNumber, type SectionNumber } from "./numbering.ts";
import { KEYWORDS_LABEL, namesReferences } from "./vocabulary.ts";

export interface Candidate {
  block: Block;
  index: number;
  number: SectionNumber | undefined;
  title: string;
  style: string;
  /** How far its type sets it apart from the body: 0 for not at all. */
  prominence: number;
  aboveProse: boolean;
}

const LONGEST_HEADING = 200;
const NOT_A_HEADING =
  /^(theorem|lemma|proof|definition|corollary|proposition|remark|example|algorithm|listing|step|case) ?[\d.:]/i;

export function candidateOf(block: Block, index: number, flow: Block[], body: BodyStyle): Candidate | undefined {
  const text = withoutScripts(block.text);
  if (block.lines.length > 3 || text.length > LONGEST_HEADING) return undefined;
  const number = readNumber(text);
  const title = number?.title ?? text;
  const inContents = /(\. ?){4}/.test(text) || (block.last.wideGaps > 0 && / \d+$/.test(text));
  const gapsAllowed = (number ? 1 + 3 * (block.lines.length - 1) : 0) + Number(IDEOGRAPH.test(text));
  if (inContents || (block.first.wideGaps > gapsAllowed && !namesReferences(title))) return undefined;
  if (wordCount(title) === 0 || lettersOf(title).length < 0.55 * title.length || /[=,;，。；]$| = |^\[/.test(title))
    return undefined;
  if (block.text.startsWith("^{") || NOT_A_HEADING.test(text) || KEYWORDS_LABEL.test(text)) return undefined;

  const prose = proseBelow(block, flow.slice(index + 1, index + 4), body);
  const aboveProse = prose !== undefined;
  const capitals = inCapitals(title);
  const prominence =
    prominenceOf(block, capitals, prose, body) || (aboveProse && standsAlone(block, flow[index - 1], body) ? 0.5 : 0);
  const style = `${block.font.name} ${Math.round(block.size * 2)} ${capitals}`;
  return { block, index, number, title, style, prominence, aboveProse };
}

/** The running text that a block leads into, past any subheadings. */
function proseBelow(block: Block, following: Block[], body: BodyStyle): Block | undefined {
  let above = block;
  for (const next of following) {
    const drop = next.column === above.column ? next.first.y - above.last.y : 0;
    if (drop > (2.8 + body.leading) * Math.max(above.size, body.size)) return undefined;
    if (isProse(next, body) && !next.font.bold) return next;
    if (next.lines.length > 3 || (endsSentence(next.text) && !isEmphasised(next.first, body))) return undefined;
    if (!isEmphasised(next.first, body) && (next.first.wideGaps > 1 || next.left > next.column.left + 2 * next.size))
      return undefined;
    above = next;
  }
  return undefined;
}

function prominenceOf(block: Block, capitals: boolean, prose: Block | undefined, body: BodyStyle): number {
  const larger = block.size > body.size && !sameSize(block.size, body.size, body);
  const emphasised = block.lines.every((line) => isEmphasised(line, body));
  // Methods are often set small, and their headings with them.
  const overSmallProse = prose && prose.lines.length > 2 && prose.font.name !== block.font.name;
  const small = block.size < 0.88 * Math.min(body.size, overSmallProse ? prose.size : Infinity);
  return (
    2 * Number(larger) + (emphasised ? 1 + Number(block.font.bold) / 2 : 0) + Number(capitals) - 1.5 * Number(small)
  );
}

/** A few words in the body's own type, set apart by space alone. */
function standsAlone(block: Block, above: Block | undefined, body: BodyStyle): boolean {
  const spaced = above?.column !== block.column || block.first.y - above.last.y > (body.leading + 0.7) * body.size;
  const atMargin = Math.abs(block.left - block.column.left) < 0.5 * block.size;
  const opens = !above || endsSentence(above.text) || isEmphasised(above.last, body);
  const wording = /^[\p{Lu}\d]/u.test(block.text) && !endsSentence(block.text) && wordCount(block.text) <= 12;
  return (
    spaced &&
    atMargin &&
    opens &&
    wording &&
    sameSize(block.size, body.size, body) &&
    block.last.right < block.column.right - 2 * block.size
  );
}
