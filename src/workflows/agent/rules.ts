import { isQuestion } from "../../chat/language.ts";
import type { Call, Situation, Tool } from "./tool.ts";

const COURTESY =
  /^(?:(?:please|pls|hey|hi|ok|now|first|also|(?:can|could|would|will) you|i(?:'d| would) like (?:you )?to|i want (?:you )?to)\b|请你?|麻烦你?|帮我|给我|能不能|可以|先|[\s,，:：])+|(?:\b(?:please|for me|thanks)|吧|吗|[\s,.?!，。？！])+$/gi;
const VERBS =
  "find|search|look|read|summari[sz]e|show|list|give|save|write|make|note|tell|explain|calculate|compute|compare|what|which|how|why";
const CHINESE_VERBS = "找|搜|查|读|阅读|总结|列|显示|看|保存|存|写|记|告诉|解释|算|计算|比较";
const BETWEEN_CLAUSES = new RegExp(
  `(?:[,;.]\\s+(?:and\\s+)?(?:then\\s+)?|\\s+(?:and then|and|then)\\s+)(?=(?:${VERBS})\\b)|(?:[，；。、]\\s*(?:然后|并且?|再|接着)?|然后|并且?|接着)(?=(?:帮我)?(?:${CHINESE_VERBS}))`,
  "i",
);
/** Where a note's own text begins, which is never split. */
const DICTATION = /(?<=(?:\bnote\b|笔记|记一?下)[^:：]{0,80}?)(?:[:：](?!\/\/)|\sthat\s)/i;
/** Words of a job for the tools, as against a question that a paper answers. */
const TASK =
  /\b(?:arxiv|preprints?|(?:new|newest|latest|recent|more|other|some|find) papers|my (?:library|notes?))\b|^(?:save|note down|write down|remember|calculate|compute|work out)\b|^(?:保存|记|算|计算)|最新.*(?:论文|文献)|文库/i;
/** Beside a paper, these mostly ask for something in it: "find the learning rate". */
const SEEKING = /^(?:find|search|look (?:for|up)|read)\b|^(?:找|搜|查找|读|阅读)/i;
const OF_PAPERS = /\b(?:papers|literature)\b|几篇|文献|(?<![这那该]篇|本)论文/i;
/** Rules are for short requests, and their patterns stay quick. */
const LONGEST_CLAUSE = 300;

/** "rules": `calls` is the plan. "model": a model plans. "question": it is answered from the papers, with no agent. */
export type Triage = { by: "rules"; calls: Call[]; skipped: string[] } | { by: "model" } | { by: "question" };

function clausesOf(message: string): string[] {
  const at = DICTATION.exec(message.slice(0, LONGEST_CLAUSE))?.index ?? message.length;
  const clauses = message
    .slice(0, at)
    .replaceAll("’", "'")
    .split(BETWEEN_CLAUSES)
    .map((clause) => (clause.length > LONGEST_CLAUSE ? clause : clause.replace(COURTESY, "")));
  return [...clauses.slice(0, -1), `${clauses.at(-1)}${message.slice(at)}`].filter(Boolean);
}

function callFor(tools: Tool[], clause: string, situation: Situation): Call | undefined {
  if (clause.length > LONGEST_CLAUSE && !DICTATION.test(clause.slice(0, LONGEST_CLAUSE))) return undefined;
  for (const { name, rule } of tools) {
    const args = rule?.(clause, situation);
    if (args) return { tool: name, args };
  }
  return undefined;
}

/** Code plans a request whose every clause some tool's rule knows. */
export function triage(tools: Tool[], given: Omit<Situation, "earlier">): Triage {
  const clauses = clausesOf(given.message);
  const calls: Call[] = [];
  const skipped: string[] = [];
  for (const clause of clauses) {
    const call = callFor(tools, clause, { ...given, earlier: calls.map(({ tool }) => tool) });
    if (call) calls.push(call);
    else skipped.push(clause);
  }
  if (calls.length > 0 && skipped.length === 0) return { by: "rules", calls, skipped };
  const [first = ""] = clauses;
  const opensWithQuestion = skipped[0] === first && isQuestion(first);
  if (given.hasModel) {
    const seeks = SEEKING.test(first) && (!given.hasFocus || OF_PAPERS.test(first));
    const isTask = calls.length > 0 || seeks || (TASK.test(first) && !(opensWithQuestion && given.hasFocus));
    return { by: isTask ? "model" : "question" };
  }
  return calls.length > 0 && skipped[0] !== first ? { by: "rules", calls, skipped } : { by: "question" };
}

/** "Read X and save a note" starts like a command, but no one command does all of it. */
export function asksSeveral(tools: Tool[], message: string): boolean {
  const found = triage(tools, { message, hasFocus: false, hasModel: false });
  const [first, ...later] = found.by === "rules" ? found.calls : [];
  // `read` itself takes a question or a wish about its paper.
  return later.some(({ tool }) => tool !== first?.tool && tool !== "search_library");
}
