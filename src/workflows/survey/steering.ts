/** Reads the words that steer a survey, after the command or alone in its thread. */
import { conversationKey } from "../../chat/events.ts";
import type { Turn } from "../../chat/turn.ts";
import { type Move, moves, ownSurveys } from "./steer.ts";
import type { Survey } from "./store.ts";

export interface Steering {
  move: Move;
  name: string | undefined;
  rest: string;
}

const VERBS: Record<Move, string> = {
  continue: "continue|resume|proceed|go on|go ahead|next|finish|继续|开始阅读|撰写草稿|完成",
  show: "show|status|查看|进度",
  stop: "stop|cancel|停止|取消",
  add: "add|添加|加入",
  drop: "drop|去掉|删除|删掉",
  outline: "outline|(?:修改)?提纲",
  redo: "redo|rewrite|重写",
};
const GAP = String.raw`(?:[\s:：]+|(?<=\p{sc=Han})(?=[\d第])|[.!。！]?$)`;
const PATTERNS = (Object.entries(VERBS) as [Move, string][]).map(([move, verbs]) => ({
  move,
  pattern: new RegExp(String.raw`^(?:${verbs})${GAP}(?:([0-9a-f]{6})(?:\s+|$))?(.*)$`, "isu"),
}));
const NUMBERED = /^(?:(?:papers?|sections?|numbers?|no\.)\s*|[#第]\s*)?\d/i;

/** "stop words" and "drop out in 2020" are topics, while "stop" and "drop 3" steer a survey. */
export function steeringIn(words: string): Steering | undefined {
  for (const { move, pattern } of PATTERNS) {
    const [whole, name, rest = ""] = pattern.exec(words) ?? [];
    const fits = move === "add" || move === "outline" || ((move === "drop" || move === "redo") && NUMBERED.test(rest));
    if (whole && (name || rest === "" || fits)) return { move, name: name?.toLowerCase(), rest };
  }
  return undefined;
}

/** Without the command's name, words steer only if the survey stands where they make sense. */
function isExpected(move: Move, { status, pause }: Survey): boolean {
  const at = status === "working" ? undefined : pause?.at;
  return {
    continue: status === "waiting" || status === "stopped",
    show: false,
    stop: status === "waiting" || status === "working",
    add: at === "papers",
    drop: at === "papers",
    outline: at === "outline",
    redo: at === "draft",
  }[move];
}

/** What to do about "drop 2 5" or "continue", said by the asker in the survey's own thread. */
export async function surveyFollowUp(turn: Turn, text: string): Promise<(() => Promise<unknown>) | undefined> {
  const steering = steeringIn(text);
  if (!steering) return undefined;
  const here = conversationKey(turn.request.place);
  const survey = (await ownSurveys(turn, steering.name)).find(({ request }) => conversationKey(request.place) === here);
  if (!survey) return undefined;
  const isRepeat = survey.decision?.requestId === turn.request.id;
  return isRepeat || isExpected(steering.move, survey)
    ? () => moves[steering.move](turn, survey, steering.rest)
    : undefined;
}
