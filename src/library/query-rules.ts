import { hasChinese } from "../retrieval/terms.ts";
import type { Status } from "./holdings.ts";
import { type Period, takePeriod } from "./periods.ts";

/** Every field that is set must hold. */
export interface LibraryQuery {
  /** "mine" is what the asker read, and "lab" what is on shelves. Unset is all that the scope may see. */
  whose?: "mine" | "lab";
  /** When it was read. */
  period?: Period;
  /** When it was published. */
  year?: number;
  author?: string;
  tag?: string;
  status?: Status;
  starred?: boolean;
  /** Words that stand in its title, abstract, venue or tags. */
  topic?: string;
  /** Only this many, the latest read. */
  latest?: number;
}

const LONGEST_QUESTION = 200;

type Rule = [pattern: RegExp, read: (value: string) => LibraryQuery];

const NAME_END = "(?= (?:on|about|that|which|have|has|did|do|are|is|in|I|we)\\b| *$)";
const FILTERS: Rule[] = [
  [
    /\b(?:published in|from) ((?:19|20)\d\d)\b(?!-)|((?:19|20)\d\d) ?年(?:发表|出版)/i,
    (year) => ({ year: Number(year) }),
  ],
  [/\b(?:tagged(?: as| with)?|(?:with )?(?:the )?tag:?) ?(?:["“]([^"”]+)["”]|(\S+))|#([^\s的]+)/i, (tag) => ({ tag })],
  [/(?:标签[为是]|标记为)\s*["“]?([^\s"”的]+)["”]?|(?:带有?|打了)\s*["“]?([^\s"”]+?)["”]?\s*标签/, (tag) => ({ tag })],
  [/\b(?:starred|star(?= *$| on | about )|favou?rites?)\b|加了?星标?|星标|标星|收藏/i, () => ({ starred: true })],
  [
    /\b(?:unread|to-read|(?:still |yet |left )?to read|reading list|not (?:yet )?read)\b|待读|未读|还?没有?[读看]|想读/i,
    () => ({ status: "to-read" }),
  ],
  [/(?<=\b(?:am I|I am|I'm) )(?:currently |still )?reading\b|正?在[读看]/i, () => ({ status: "reading" })],
  [/\b(?:finish(?:ed)?(?: reading)?|marked (?:as )?done)\b|已?[读看]完/i, () => ({ status: "done" })],
  [/\b(?:last|latest) (\d{1,3})(?= papers)|最近的?(\d{1,3}) ?篇/i, (amount) => ({ latest: Number(amount) })],
];
const AUTHOR = new RegExp(`\\b(?:written |authored )?by (?!(?:me|us|the|my|our)\\b)(.+?)(?: et al)?${NAME_END}`, "i");
const HAN_AUTHOR = /作者[是为]\s*(.+?)\s*(?:的|$)/;

const LAB =
  /\b(we|us|our|lab|team|group|channel|anyone|anybody|colleagues|who|shelf)\b|我们|实验室|团队|课题组|组里|大家|频道|书架|谁|有人/i;
const MINE = /\b(I|my)\b|我/i;
/** A question is about the library only if, beside its filters, it has no words but these. */
const FRAME = new Set(
  `what which who show list give tell me us all the any a how many papers paper articles ones did do have has had i we
  my our lab team group this channel anyone anybody colleagues read reading been saved added add save am are is was were
  there in on from of by library shelf that so far already please can you got recent latest else here now right s ve m
  currently still with at looked`.split(/\s+/),
);
const HELD = /\b(read|reading|saved?|add(ed)?|library|shelf|(my|our) (\w+ )?papers|(I|we) (have|got))\b/i;
const HAN_FRAME =
  /请问?|帮我|给我|列出|列一下|显示|看看|一下|我们|我|实验室|团队|课题组|组里|大家|本?频道|书架上?|文库[里中]?|有人|谁|已经|一共|总共|所有|全部|阅读|[读看][过了]?|保存|添加|哪些|哪几篇|什么|啥|多少篇?|几篇|论文|文章|文献|有没有|[都还有的了过些吗呢里是]/g;
const HAN_HELD = /[读看][过了的]|阅读|保存|添加|文库|书架|我们?的(?:论文|文献)|我们?有/;
/** These ask for a paper's content or for more work, which no list gives. */
const BEYOND_A_LIST =
  /\b(says?|said|uses?|used|reports?|finds?|found|shows?|claims?|conclude|mean|differ|agree|compare|summari[sz]e|explain|save|write|then|what|how|why|it|this|that|them|figure|table|page)\b|[,;?，；？]|说|讲|用了|如何|怎么|为什么|总结|比较|解释|然后|并|这篇|那篇|结论|多少/i;

function readEnglish(text: string, isFiltered: boolean): LibraryQuery | undefined {
  const whoRead = /^who(?: else)?(?: here| in the \w+)?(?: has| have|'s)?(?: already)? read (?:about |on )?(.+)/i.exec(
    text,
  );
  const [, head = text, tail] =
    /^(.*?)\b(?:on(?! (?:my|our|the|this) (?:\w+'s )?(?:shelf|library|$))|about|regarding|related to) (.+)$/i.exec(
      text,
    ) ?? [];
  const frame = whoRead ? "who read" : head;
  const words = frame.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  // "Which LoRA papers have I read?"
  const before = /\b(?:which|what|my|our|many|any) (.+?) papers\b/i.exec(frame)?.[1]?.split(" ") ?? [];
  const modifiers = before.filter((word) => !FRAME.has(word.toLowerCase()));
  const modifying =
    modifiers
      .join(" ")
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? ([] as string[]);
  if (words.some((word) => !FRAME.has(word) && !modifying.includes(word))) return undefined;
  const [subject = "", trailing = ""] = (whoRead?.[1] ?? tail ?? "").split(
    / (?=(?:have|has|did|do) (?:I|we|the)\b|(?:are )?in (?:my|our|the) (?:library|shelf))/i,
  );
  const topic = [...modifiers, subject.replace(/^the | papers?$/gi, "")].join(" ").trim();
  const asked = `${frame} ${trailing}`;
  if (BEYOND_A_LIST.test(topic) || /\bdo (my|our|the)\b|\b(this|that|the) paper\b/i.test(asked)) return undefined;
  const whose = LAB.test(asked) ? "lab" : MINE.test(asked) ? "mine" : undefined;
  const asks = /\b(what|which|who|show|list|many|papers|any(one|body))\b/i.test(asked);
  const isHeld = isFiltered || (HELD.test(asked) && (whose !== undefined || /library/i.test(asked)));
  if (/^who\b/i.test(asked) && topic === "") return undefined;
  return asks && isHeld ? { whose, topic: topic || undefined } : undefined;
}

function readChinese(text: string, isFiltered: boolean): LibraryQuery | undefined {
  const about = /(?:关于|有关)\s*(.+?)\s*(?:方面)?(?:的|$)/.exec(text);
  const frame = about ? text.replace(about[0], " ") : text;
  const left = frame
    .replace(HAN_FRAME, "\n")
    .split("\n")
    .map((piece) => piece.trim())
    .filter(Boolean);
  if (left.length > 1 || !(isFiltered || HAN_HELD.test(frame))) return undefined;
  if (!/哪|什么|啥|多少|几篇|列|显示|谁|有没有|吗|论文\s*$|文献\s*$/.test(frame)) return undefined;
  const [extra = ""] = left;
  // Only what stands before "论文" says which papers. What follows it asks about their content.
  const noun = frame.search(/论文|文章|文献/);
  if (extra && !/谁|有人/.test(frame) && frame.indexOf(extra) > noun) return undefined;
  const author = /^(.+?)\s*(?:写|发表)$/.exec(extra)?.[1];
  const topic = [about?.[1], !author && extra.replace(/^在|(方面|相关|领域)$/g, "")].filter(Boolean).join(" ").trim();
  if (BEYOND_A_LIST.test(topic) || /[这那]篇/.test(frame)) return undefined;
  const asker = frame.replace(/[帮给]我/g, "");
  return { whose: LAB.test(asker) ? "lab" : MINE.test(asker) ? "mine" : undefined, author, topic: topic || undefined };
}

const defined = (query: LibraryQuery): LibraryQuery =>
  Object.fromEntries(Object.entries(query).filter(([, value]) => value !== undefined));

function takeFilters(text: string, now: Date): { query: LibraryQuery; rest: string } {
  let rest = text
    .replaceAll("’", "'")
    .replace(/\bon (my|our|the) reading list/i, "in $1 reading list")
    .replace(/\bhaven't (I|we) read/i, "have $1 not read")
    .replace(/[\s?？.。!！]+$/, "");
  const query: LibraryQuery = {};
  const take = ([pattern, read]: Rule): void => {
    const match = pattern.exec(rest);
    if (!match) return;
    Object.assign(query, read(match.slice(1).find(Boolean) ?? ""));
    rest = rest.replace(pattern, " ");
  };
  FILTERS.forEach(take);
  const dated = takePeriod(rest, now);
  rest = (dated?.rest ?? rest).replace(/\s+/g, " ");
  for (const pattern of [AUTHOR, HAN_AUTHOR]) take([pattern, (author) => ({ author })]);
  return { query: defined({ ...query, period: dated?.period }), rest: rest.replace(/\s+/g, " ").trim() };
}

/** The query that a question such as "what did I read last month on detection?" asks. Undefined for any other text. */
export function readLibraryQuery(text: string, now: Date): LibraryQuery | undefined {
  if (text.length > LONGEST_QUESTION) return undefined;
  const { query, rest } = takeFilters(text, now);
  const isFiltered = Boolean(query.tag ?? query.starred ?? query.status);
  const isChinese = hasChinese(rest) && !/^(what|which|who|show|list|how|has|have)\b/i.test(rest);
  const framed = (isChinese ? readChinese : readEnglish)(rest, isFiltered);
  if (!framed || BEYOND_A_LIST.test(query.author ?? "")) return undefined;
  return { ...query, ...defined(framed) };
}

const KEYWORDS: Record<string, LibraryQuery> = {
  mine: { whose: "mine" },
  lab: { whose: "lab" },
  reading: { status: "reading" },
  done: { status: "done" },
  我的: { whose: "mine" },
  实验室: { whose: "lab" },
};

/** For text that is known to be a filter, such as "starred by Hinton last month". Other words are the topic. */
export function readFilters(text: string, now: Date): LibraryQuery {
  const asked = readLibraryQuery(text, now);
  if (asked) return asked;
  const { query, rest } = takeFilters(text.slice(0, LONGEST_QUESTION), now);
  const words = rest.split(" ");
  while (Object.hasOwn(KEYWORDS, words[0]?.toLowerCase() ?? ""))
    Object.assign(query, KEYWORDS[words.shift()?.toLowerCase() ?? ""]);
  const topic = words.join(" ").replace(/^(papers\b ?)?((on|about) |关于)?|的?(论文)?$/gi, "");
  return defined({ ...query, topic: topic || undefined });
}
