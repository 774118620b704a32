import { type ExhibitName, exhibitsNamed, withoutExhibits } from "./named.ts";

export interface ShowRequest {
  names: ExhibitName[];
  /** The words that name the paper; empty for the one under discussion. */
  paper: string;
  inSupplement: boolean;
}

/** Phones and Slack turn two hyphens into a dash, and straight quotes into curly ones. */
const PAPER_OPTION = /(?:--|[–—])paper[\s=]+(?:["“]([^"”]+)["”]|(\S+))/;
const PAPER_AFTER = /\s(?:of|from|in)\s+(.+?)[\s.?!]*$/is;
const THIS_PAPER =
  /\b(?:of|from|in) (?:it|(?:the|this|that) (?:paper|pdf|article))\b|(?:这篇|该|本)?(?:论文|文章)[的中里]*/gi;
const SUPPLEMENT = /\b(?:(?:of|from|in) the )?(?:supplement(?:ary|al)?|suppl?\b\.?)|补充(?:材料)?[的中里]*/gi;
const SHOWING = /\b(?:show|display|see|view|post|send|(?:pull|bring) up)\b|显示|展示|查看|看|发|贴|打开/i;
/** "Show the figures" is answered with those that there are. */
const ALL_OF_A_KIND =
  /\b(?:all )?(?:the |its )?(?:figures|tables|equations)\b|(?:所有|全部)?的?(?:图表|插图|图片|表格)/i;
const COURTESY =
  /\b(?:show|display|see|view|post|send|(?:pull|bring) up|please|pls|can|could|would|may|let|you|i|me|us|the|and|also|again|now|here|thanks)\b|显示|展示|查看|看|发|贴|打开|一下|一眼|下|请|麻烦|帮|给|让|我们?|你|想|要|能不能|能否|能|可以|把|再|出来|和|与|及|吗|吧|谢谢|[^\p{L}\p{N}]/giu;

function split(text: string): ShowRequest & { rest: string } {
  const [option = "", quoted, bare] = PAPER_OPTION.exec(text) ?? [];
  const asked = text.replace(option, " ").replace(THIS_PAPER, " ");
  const [after = "", named] = PAPER_AFTER.exec(asked.replace(SUPPLEMENT, " ")) ?? [];
  const what = asked.replace(SUPPLEMENT, " ").replace(after, " ");
  return {
    names: exhibitsNamed(what),
    paper: quoted ?? bare ?? named ?? "",
    inSupplement: asked.search(SUPPLEMENT) >= 0,
    rest: withoutExhibits(what).trim(),
  };
}

/** What follows the `show` command. Words that name no exhibit name the paper. */
export function readShowCommand(text: string): ShowRequest {
  const { rest, ...request } = split(text);
  const onlyCourtesy =
    rest.replace(/\b(?:figures?|tables?|equations?)\b|[图表]|公式/gi, "").replace(COURTESY, "") === "";
  return { ...request, paper: request.paper || (onlyCourtesy ? "" : rest.replace(/^(?:me|us)\s+/i, "")) };
}

/** The request in a message that only names exhibits, or asks to see them. "What does table 2 show?" is a question. */
export function showRequestIn(text: string): ShowRequest | undefined {
  const { rest, ...request } = split(text);
  const isCourtesy = (words: string): boolean => SHOWING.test(words) && words.replace(COURTESY, "") === "";
  if (request.names.length > 0) return rest === "" || isCourtesy(rest) ? request : undefined;
  return ALL_OF_A_KIND.test(rest) && isCourtesy(rest.replace(ALL_OF_A_KIND, " ")) ? request : undefined;
}
