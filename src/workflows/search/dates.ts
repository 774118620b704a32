import { dayOf, takePeriod } from "../../library/periods.ts";

/** The first and the last day, as YYYY-MM-DD. */
export interface Days {
  from?: string;
  until?: string;
}

/** "In the 2008 crisis" and "SemEval-2017" name things, and "2048 tokens" is no year. */
const YEAR = String.raw`(?<![\w.-])(19\d\d|20[0-3]\d)(?![\da-z]|\.\d|-\d\d\b)`;
const LAST_YEAR = String.raw`(19\d\d|20[0-3]\d)(?![\da-z])`;
const start = (year: number): string => `${year}-01-01`;
const end = (year: number): string => `${year}-12-31`;

const YEARS: [pattern: string, read: (first: number, second: number) => Days][] = [
  [
    String.raw`(?:\b(?:between|from|in|during) |[从在])?${YEAR} ?年? ?(?:-|–|~|to|and|through|到|至) ?${LAST_YEAR} ?年?(?:之?间)?`,
    (a, b) => ({ from: start(Math.min(a, b)), until: end(Math.max(a, b)) }),
  ],
  [String.raw`(?:\b(?:in|from|during) )?\bthe (19\d0|20[0-3]0)s\b`, (a) => ({ from: start(a), until: end(a + 9) })],
  [
    String.raw`(?:\bsince |自从?|从)${YEAR} ?年?(?:以来|起|开始)?(?! ?\d+ ?月)(?!年)|(?:\bfrom )?${YEAR}(?: onwards?\b| (?:or|and) (?:later|newer)\b|\+| ?年?(?:以来|至今|起|及以后))`,
    (a) => ({ from: start(a) }),
  ],
  [
    String.raw`\b(?:after|newer than|later than) ${YEAR}|\bpost-${LAST_YEAR}|${YEAR} ?年?[以之]?后`,
    (a) => ({ from: start(a + 1) }),
  ],
  [
    String.raw`\b(?:before|older than|earlier than|prior to) ${YEAR}|\bpre-${LAST_YEAR}|${YEAR} ?年?[以之]?前(?!沿)`,
    (a) => ({ until: end(a - 1) }),
  ],
  [String.raw`(?:\b(?:until|up to|through) |截[至止])${YEAR} ?年?`, (a) => ({ until: end(a) })],
  [
    String.raw`\b(?:in|from|during) ${YEAR}|\(${YEAR}\)|(?<=et al\.?,? )${YEAR}|(?:,| of|(?<=[a-z]s)|^) ?${YEAR}$|${YEAR}(?= papers\b)`,
    (a) => ({ from: start(a), until: end(a) }),
  ],
];

/** In a topic these are seldom dates: "the Monday effect", "recently proposed". */
const NO_DATE = /\b(?:\w{3,6}day|recently|lately)\b|(?:最近|近期)(?![\d一二两三四五六七八九十几半])/gi;
const HIDDEN = "\uE000";

function takeOtherPeriod(text: string, now: Date): { days: Days; rest: string } | undefined {
  const hidden = text.match(NO_DATE) ?? [];
  const taken = takePeriod(text.replace(NO_DATE, HIDDEN), now);
  if (!taken) return undefined;
  const { from, to } = taken.period;
  return {
    days: { ...(from && { from: dayOf(from) }), ...(to && { until: dayOf(new Date(to.getTime() - 1)) }) },
    rest: taken.rest.replaceAll(HIDDEN, () => hidden.shift() ?? ""),
  };
}

/** The dates that a question names, and the question without them. */
export function takeDays(text: string, now: Date): { days: Days; rest: string } {
  let [days, rest]: [Days, string] = [{}, text];
  for (const [pattern, read] of YEARS) {
    const match = new RegExp(pattern, "i").exec(rest);
    const [first, second = 0] = match?.slice(1).filter(Boolean).map(Number) ?? [];
    if (!match || !first) continue;
    days = { ...read(first, second), ...days };
    rest = `${rest.slice(0, match.index)} ${rest.slice(match.index + match[0].length)}`;
  }
  const other = takeOtherPeriod(rest, now);
  return other ? { days: { ...other.days, ...days }, rest: other.rest } : { days, rest };
}
