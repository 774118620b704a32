/** From `from`, up to but not including `to`. Days begin in the time zone where Carrel runs. */
export interface Period {
  from?: Date;
  to?: Date;
}

/** As YYYY-MM-DD. */
export const dayOf = (date: Date): string => date.toLocaleDateString("sv-SE");

type Unit = "day" | "week" | "month" | "year";

const MONTHS = "january february march april may june july august september october november december".split(" ");
const MONTH = `(${MONTHS.map((name) => `${name.slice(0, 3)}(?:${name.slice(3)})?`).join("|")})`;
const WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split(" ");
const NUMBERS = "one two three four five six seven eight nine ten eleven twelve".split(" ");
const AMOUNT = `(\\d{1,3}|an?|few|couple of|${NUMBERS.join("|")})`;
const HAN_AMOUNT = "(\\d{1,3}|十[一二]|[一二两三四五六七八九十几])";
const HAN_UNIT = "个?(天|日|周|星期|礼拜|月|年)";
const HAN_UNITS: Record<string, Unit> = { 天: "day", 日: "day", 月: "month", 年: "year" };
const RECENT_DAYS = 30;

function amountOf(word = "1"): number {
  const named = { a: 1, an: 1, few: 3, "couple of": 2, 两: 2, 几: 3, 十一: 11, 十二: 12 }[word];
  return named ?? (Number(word) || NUMBERS.indexOf(word) + 1 || "一二三四五六七八九十".indexOf(word) + 1);
}

const unitOf = (word = ""): Unit =>
  (["day", "week", "month", "year"] as const).find((unit) => unit === word) ?? HAN_UNITS[word] ?? "week";

/** The calendar day, week, month or year that lies `offset` of them from the one that holds `at`. */
function calendar(at: Date, unit: Unit, offset = 0): Required<Period> {
  const [year, month, day] = [at.getFullYear(), at.getMonth(), at.getDate()];
  const start = (by: number): Date =>
    ({
      day: new Date(year, month, day + by),
      week: new Date(year, month, day - ((at.getDay() + 6) % 7) + 7 * by),
      month: new Date(year, month + by, 1),
      year: new Date(year + by, 0, 1),
    })[unit];
  return { from: start(offset), to: start(offset + 1) };
}

function past(now: Date, amount: number, unit: Unit): Period {
  const days = { day: 1, week: 7, month: 30, year: 365 }[unit];
  return { from: calendar(now, "day", -amount * days).from };
}

/** With no year, the latest such month or day that has begun. */
function dated(now: Date, year: string | undefined, month: number, day?: string): Period | undefined {
  const inYear = (number: number): Date => new Date(number, month - 1, Number(day ?? 1));
  const date = inYear(year ? Number(year) : now.getFullYear() - Number(inYear(now.getFullYear()) > now));
  return date.getMonth() === month - 1 ? calendar(date, day ? "day" : "month") : undefined;
}

const monthOf = (name = ""): number => MONTHS.findIndex((month) => month.startsWith(name)) + 1;

type Rule = [pattern: string, read: (groups: (string | undefined)[], now: Date) => Period | undefined];

const ENGLISH: Rule[] = [
  ["(\\d{4})-(\\d\\d)(?:-(\\d\\d))?", ([year, month, day], now) => dated(now, year, Number(month), day)],
  ["today|this (?:morning|afternoon)", (_, now) => calendar(now, "day")],
  ["yesterday", (_, now) => calendar(now, "day", -1)],
  [
    `(?:the (?:last|past)|past|last(?= ${AMOUNT} )) (?:${AMOUNT} )?(day|week|month|year)s?`,
    ([, amount, unit], now) => past(now, amountOf(amount), unitOf(unit)),
  ],
  ["(this|last) (week|month|year)", ([which, unit], now) => calendar(now, unitOf(unit), which === "last" ? -1 : 0)],
  [`${AMOUNT} (day|week|month|year)s? ago`, ([amount, unit], now) => calendar(now, unitOf(unit), -amountOf(amount))],
  [
    `(?:last )?(${WEEKDAYS.join("|")})`,
    ([name = ""], now) => calendar(now, "day", -((now.getDay() + 6 - WEEKDAYS.indexOf(name)) % 7 || 7)),
  ],
  [`(\\d\\d?) ${MONTH}(?: (\\d{4}))?`, ([day, month, year], now) => dated(now, year, monthOf(month), day)],
  [
    `(?<=(?:in|on|from|during|since|before|after|last) )${MONTH}(?: (\\d\\d?)(?:st|nd|rd|th)?\\b)?(?:,? (\\d{4}))?`,
    ([month, day, year], now) => dated(now, year, monthOf(month), day),
  ],
  ["(?<=(?:in|during|since|before|after) )(20\\d\\d)", ([year]) => calendar(new Date(Number(year), 0), "year")],
  ["recently|lately", (_, now) => past(now, RECENT_DAYS, "day")],
];

const CHINESE: Rule[] = [
  ["(今|昨|前)天", ([which = ""], now) => calendar(now, "day", -"今昨前".indexOf(which))],
  [`(?:最近|过去|近|这)${HAN_AMOUNT}${HAN_UNIT}`, ([amount, unit], now) => past(now, amountOf(amount), unitOf(unit))],
  ["(?:最近|过去|近)半年", (_, now) => past(now, 6, "month")],
  [
    `${HAN_AMOUNT}个?(天|周|星期|(?<=个)月|(?<!\\d{3})年)前`,
    ([n, unit], now) => calendar(now, unitOf(unit), -amountOf(n)),
  ],
  [
    `(?:(\\d{4}|今|去) ?年 ?)?${HAN_AMOUNT} ?月份?(?: ?(\\d\\d?) ?[日号])?`,
    ([year, month, day], now) => {
      const relative = { 今: now.getFullYear(), 去: now.getFullYear() - 1 }[year ?? ""];
      return dated(now, relative?.toString() ?? year, amountOf(month), day);
    },
  ],
  [
    "(上上|上|这|本)个?(周|星期|礼拜|月)",
    ([which = "", unit], now) => calendar(now, unitOf(unit), which.startsWith("上") ? -which.length : 0),
  ],
  ["(今|去|前)年", ([which = ""], now) => calendar(now, "year", -"今去前".indexOf(which))],
  ["(20\\d\\d) ?年", ([year]) => calendar(new Date(Number(year), 0), "year")],
  ["最近|近期", (_, now) => past(now, RECENT_DAYS, "day")],
];

const RULES = [
  ...ENGLISH.map(([body, read]) => ({
    pattern: new RegExp(`(?:\\b(?:in|on|from|during|over|within|since|before|after|last) )?\\b(?:${body})\\b`, "i"),
    read,
  })),
  ...CHINESE.map(([body, read]) => ({
    pattern: new RegExp(`(?:自从|[从在自])?(?:${body})(?:以来|[之以][前后]|[以之]?内|里)?`),
    read,
  })),
];

/** The first stretch of time that a text names, and the text without it. */
export function takePeriod(text: string, now: Date): { period: Period; rest: string } | undefined {
  for (const { pattern, read } of RULES) {
    const match = pattern.exec(text);
    const groups = match?.slice(1).map((group) => group?.toLowerCase());
    const named = groups && read(groups, now);
    if (!match || !named) continue;
    const rest = text.replace(pattern, " ");
    if (/^since|以来$/i.test(match[0])) return { period: { from: named.from }, rest };
    if (/^before|[之以]前$/i.test(match[0])) return { period: { to: named.from }, rest };
    if (/^after|[之以]后$/i.test(match[0])) return { period: { from: named.to ?? named.from }, rest };
    return { period: named, rest };
  }
  return undefined;
}
