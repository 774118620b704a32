export interface TextSpan {
  start: number;
  end: number;
}

const ENDING = /[.!?]+["'”’)\]]*(?:\^\{[\d,\s–-]+\})?(?=\s)|[。！？]+[”’）」]*|．(?!\d)|\.(?=\p{Script=Han})|\n/gu;
const ABBREVIATION =
  /(?:^|[\s([])(?:e\.g|i\.e|et al|cf|vs|viz|figs?|eqs?|eqn|sec|sect|tab|refs?|nos?|pp?|vol|ch|approx|ca|resp|dr|prof|mr|st|inc|w\.r\.t|u\.s|spp?)$/i;
const INITIAL = /(?:^|[\s(.])\p{Lu}$/u;
const OPENS_SENTENCE = /^\s*(?:$|[^\p{Ll}\s,;])/u;
const LONGEST_SCRIPT = 200;

function endsSentence(text: string, at: number, mark: string): boolean {
  if (!mark.startsWith(".")) return true;
  const before = text.slice(Math.max(0, at - 12), at);
  const after = text.slice(at + mark.length, at + mark.length + 12);
  if (ABBREVIATION.test(before) || !OPENS_SENTENCE.test(after)) return false;
  // "J. Smith" goes on, but "in appendix B. The" does not.
  return !INITIAL.test(before) || /^\s*(?:The|This|These|We|In|It|For|If|Our|A)\s/.test(after);
}

/** Whether an exponent or a subscript is still open here. */
function insideScript(text: string, at: number): boolean {
  const open: boolean[] = [];
  for (const [token] of text.slice(Math.max(0, at - LONGEST_SCRIPT), at).matchAll(/[_^]?\{|\}|\n/g)) {
    if (token === "\n") open.length = 0;
    else if (token === "}") open.pop();
    else open.push(token !== "{");
  }
  return open.includes(true) && text.slice(at, at + LONGEST_SCRIPT).includes("}");
}

/** Where each sentence stands, without the space around it. A line break ends one too. */
export function sentencesOf(text: string): TextSpan[] {
  const ends = [...text.matchAll(ENDING)]
    .filter(
      (match) => match[0] === "\n" || (endsSentence(text, match.index, match[0]) && !insideScript(text, match.index)),
    )
    .map((match) => match.index + match[0].length);
  return [...ends, text.length]
    .map((end, index) => {
      const start = ends[index - 1] ?? 0;
      const piece = text.slice(start, end);
      return { start: end - piece.trimStart().length, end: start + piece.trimEnd().length };
    })
    .filter(({ start, end }) => start < end);
}
