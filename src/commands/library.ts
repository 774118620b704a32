import { code, list } from "../chat/cards.ts";
import { isQuestion } from "../chat/language.ts";
import type { Turn } from "../chat/turn.ts";
import { answerLibraryQuery } from "../library/query-card.ts";
import { readFilters } from "../library/query-rules.ts";
import { libraryUsages } from "../wording/library.ts";
import { summaries } from "../wording/summaries.ts";
import type { Command } from "./command.ts";
import { correct, listTags, markStatus, starring, tagging } from "./library/marking.ts";
import { showNotes, writeNote } from "./library/noting.ts";
import { takePage } from "./library/paging.ts";
import { search } from "./library/searching.ts";
import { share, unshare } from "./library/sharing.ts";

function listMatching(turn: Turn, typed: string): Promise<unknown> {
  const { text, offset } = takePage(typed);
  return answerLibraryQuery(turn, readFilters(text, new Date()), offset);
}

function explain(turn: Turn): Promise<unknown> {
  const lines = libraryUsages.map(([usage, words]) => [
    code(`${turn.commandLine("library")} ${usage}`),
    ` ${turn.say(words)}`,
  ]);
  return turn.reply({ blocks: [list(lines)] });
}

const VERBS: [names: string, run: (turn: Turn, text: string) => Promise<unknown>][] = [
  ["list 列表", listMatching],
  ["recent", (turn, text) => listMatching(turn, `recently ${text}`.trim())],
  ["search find 搜索", search],
  ["star 收藏", starring(true)],
  ["unstar 取消收藏", starring(false)],
  ["status mark 状态", markStatus],
  ["tag 加标签", tagging(true)],
  ["untag 删标签", tagging(false)],
  ["tags 标签", listTags],
  ["note 记", writeNote],
  ["notes 笔记", showNotes],
  ["correct 更正", correct],
  ["share 共享", share],
  ["unshare 取消共享", unshare],
  ["help 帮助", explain],
];

function verbIn(text: string) {
  const [, first = "", rest = ""] = /^([^\s:：]*)[\s:：]*(.*)$/s.exec(text) ?? [];
  const run = VERBS.find(([names]) => names.split(" ").includes(first.toLowerCase()))?.[1];
  return run && { run, rest };
}

export const library: Command = {
  name: "library",
  summary: summaries.library,
  usage: "[FILTERS|search WORDS|star|status|tag|note|correct|share|help]",
  // "Library versions they used?" asks about a paper.
  meantBy: (text) => verbIn(text) !== undefined || !isQuestion(text),
  run(turn, { text }) {
    const verb = verbIn(text);
    return verb ? verb.run(turn, verb.rest) : listMatching(turn, text);
  },
};
