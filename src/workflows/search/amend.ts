import type { Page } from "./last-search.ts";
import { readWish, type Wish } from "./wish.ts";

export interface Amendment {
  /** Papers that have been shown are not wanted again. */
  more: boolean;
  anyDate: boolean;
  /** Its topic narrows the last one. */
  change: Wish;
}

const LONGEST = 200;
const MORE =
  /^(?:(?:ok|thanks|great|please|now|and|show|give|find|get|me|any|some|a few|(?<count>\d\d?))[\s,]+)*(?:more|next(?: page)?)\b(?: (?:papers?|results?|like (?:this|these|that)|of (?:these|those|them)|please))*|^(?:更多|再多?[来找给搜]一?[些点几]?篇?|还有吗|下一页)(?:论文|结果)?/i;
const LINK =
  /^(?:[\s,;:，；：]+|(?:(?:what|how) about|and|now|but|only|just|same|again|ones|those|sort(?:ed)?(?: by(?= [mn]))?)\b|但是?|不过|只要|只看|仅限|要)+/i;
const NARROWING = /^(?:on|about|for|with|in|using|without|excluding|except|not?)\s|^(?:关于|不要|排除|不含)/i;
const ANY_DATE = /\b(?:from |in |of )?(?:any|all) (?:time|years?|dates?)\b|不限(?:时间|年份)/i;
const WITHOUT = /(?:^|[\s,])(?:without|excluding|except|not?(?: (?:about|on))?)\s+(.+)|(?:不要|排除|不含)(.+)/i;

/** "More, but after 2023". Nothing for a text that stands alone, such as "more efficient attention". */
export function readAmendment(text: string, now: Date): Amendment | undefined {
  if (text.length > LONGEST) return undefined;
  const more = MORE.exec(text);
  const afterMore = text.slice(more?.[0].length);
  const [link = ""] = LINK.exec(afterMore) ?? [];
  const rest = afterMore.slice(link.length).replace(ANY_DATE, " ").trim();
  const [unwanted = "", english, chinese] = WITHOUT.exec(rest) ?? [];
  const without = (english ?? chinese)?.split(/,| or | and |[、，和或]/).map((words) => readWish(words, now).topic);
  const change = readWish(rest.replace(unwanted, ""), now);
  const isLinked = more !== null || /\p{L}/u.test(link);
  const narrows =
    /but only|只/i.test(link) || (more !== null && /but|但/i.test(link)) || (isLinked && NARROWING.test(rest));
  if ((change.topic && !narrows) || (!isLinked && /^not?\b/i.test(rest))) return undefined;
  const anyDate = ANY_DATE.test(text);
  const { topic, authors, from, until, order } = change;
  if (!(more || anyDate || without || topic || authors.length > 0 || from || until || order)) return undefined;
  const count = Number(more?.groups?.count);
  return {
    more: more !== null,
    anyDate,
    change: { ...change, ...(without && { without: without.filter(Boolean) }), ...(count > 0 && { count }) },
  };
}

export function amended({ wish, exclude }: Page, { more, anyDate, change }: Amendment): Page {
  const { from, until, ...undated } = wish;
  const [first, last] = [change.from ?? from, change.until ?? until];
  const keepsDates = !anyDate && !(first && last && first > last);
  const without = [...(wish.without ?? []), ...(change.without ?? [])];
  return {
    wish: {
      ...(keepsDates ? wish : undated),
      ...change,
      topic: `${wish.topic} ${change.topic}`.trim(),
      authors: change.authors.length > 0 ? change.authors : wish.authors,
      ...(without.length > 0 && { without }),
    },
    exclude: more ? exclude : [],
  };
}
