import { z } from "zod";
import { type Card, context, notice, paragraph, prose } from "../../chat/cards.ts";
import type { Turn } from "../../chat/turn.ts";
import { CarrelError } from "../../errors.ts";
import { type Correction, holdings, type Status } from "../../library/holdings.ts";
import { addTags, correctPaper, countTags, marksOf, removeTags, setStar, setStatus } from "../../library/marks.ts";
import { paperResult, uploadsAmong } from "../../library/query-card.ts";
import { papersByKey, type Shelved } from "../../library/shelf.ts";
import { markWords, statusNames } from "../../wording/marks.ts";
import type { Phrase } from "../../wording/phrase.ts";
import { byline, titleSpan } from "../../workflows/read/paper-card.ts";
import { namedPaper } from "../named-paper.ts";

const MOST_TAGS_LISTED = 100;

/** Shows the paper as it now stands, so that a wrong guess at which was meant is seen. */
async function confirm(turn: Turn, before: Shelved, words: Phrase): Promise<unknown> {
  const { db } = turn.services;
  const scope = await turn.scope();
  const [shelved = before] = await papersByKey(db, scope, [before.paper._id]);
  const tags = marksOf(shelved).tags.map((tag) => `#${tag}`);
  const details = [byline(turn, shelved.paper), tags.join(" ")].filter(Boolean).join(" · ");
  const own = await holdings(db).findOne({ owner: scope.library, paperId: shelved.paper._id });
  const card: Card = {
    blocks: [paragraph(turn.say(words), titleSpan(shelved)), ...(details ? [context(details)] : [])],
    silent: true,
    result: { paper: { ...paperResult(shelved), starred: own?.starred ?? false, status: own?.status } },
  };
  return turn.reply(card, { fileIds: uploadsAmong([shelved]) });
}

const misused = (turn: Turn, words: (library: string) => Phrase): CarrelError =>
  new CarrelError("usage", words(turn.commandLine("library")));

export const starring = (starred: boolean) => async (turn: Turn, text: string) => {
  const shelved = await namedPaper(turn, text);
  await setStar(turn.services.db, await turn.scope(), shelved, starred);
  return confirm(turn, shelved, starred ? markWords.starred : markWords.unstarred);
};

const STATUS_WORDS: [Status | undefined, string][] = [
  ["to-read", "to[- ]read|unread|待读|未读"],
  ["reading", "reading|在读"],
  ["done", "done|read|finished|已读完?|读完"],
  [undefined, "none|无"],
];

export async function markStatus(turn: Turn, text: string): Promise<unknown> {
  for (const [status, words] of STATUS_WORDS) {
    const said = new RegExp(`(?:^|[\\s:：]+)(?:${words})$`, "i").exec(text);
    if (!said) continue;
    const shelved = await namedPaper(turn, text.slice(0, said.index));
    await setStatus(turn.services.db, await turn.scope(), shelved, status);
    return confirm(turn, shelved, status ? markWords.marked(statusNames[status]) : markWords.unmarked);
  }
  throw misused(turn, markWords.howToMark);
}

/** "PAPER #a #b", "PAPER: a, two words", or "PAPER a", since a shell takes # for a comment. */
function splitTags(text: string): { paper: string; tags: string[] } {
  const [, paper = "", listed = ""] =
    /^(.*?)[:：]?(?:^|\s)(#.*)$/s.exec(text) ??
    /^(.*)(?::\s|：|^:)(.*)$/s.exec(text) ??
    /^(.*?)(\S*(?:,\s*\S+)*)$/s.exec(text) ??
    [];
  const tags = listed.split(listed.startsWith("#") ? /[\s,，、]+/ : /[,，、]/);
  return { paper: paper.trim(), tags: tags.filter((tag) => tag.trim() !== "") };
}

export const tagging = (adds: boolean) => async (turn: Turn, text: string) => {
  const { paper, tags } = splitTags(text);
  if (tags.length === 0) throw misused(turn, markWords.howToTag);
  const shelved = await namedPaper(turn, paper);
  await (adds ? addTags : removeTags)(turn.services.db, await turn.scope(), shelved, tags);
  return confirm(turn, shelved, adds ? markWords.tagged : markWords.untagged);
};

export async function listTags(turn: Turn): Promise<unknown> {
  const tags = await countTags(turn.services.db, await turn.scope());
  const library = turn.commandLine("library");
  if (tags.length === 0) return turn.reply({ ...notice(turn.say(markWords.noTags(library))), result: { tags } });
  const line = tags.slice(0, MOST_TAGS_LISTED).map(({ tag, papers }) => `#${tag} (${papers})`);
  const blocks = [paragraph(line.join(" · ")), context(...prose(turn.say(markWords.listTagged(library))))];
  return turn.reply({ blocks, result: { tags } });
}

const FIELD = /(?:^|[\s,;，；]+)(title|authors?|year|venue|doi|标题|作者|年份|出处)\s*[=＝]\s*/i;
const FIELD_NAMES: Record<string, string> = {
  author: "authors",
  标题: "title",
  作者: "authors",
  年份: "year",
  出处: "venue",
};

const line = (longest: number) => z.string().min(1).max(longest);
const correction = z
  .object({
    title: line(500),
    // "Doe, Jane; Roe, Richard" and "Jane Doe, Richard Roe" both name two people.
    authors: z
      .string()
      .transform((names) => names.split(/[;；]/.test(names) ? /[;；]/ : /[,，、]| and /))
      .transform((names) => names.map((name) => name.trim()).filter(Boolean))
      .pipe(z.array(line(200)).min(1)),
    year: z
      .string()
      .regex(/^[12]\d{3}$/)
      .transform(Number),
    venue: line(300),
    doi: z
      .string()
      .transform((doi) => doi.toLowerCase().replace(/^https?:\/\/(dx\.)?doi\.org\//, ""))
      .pipe(line(300).regex(/^10\.\d{4,9}\/\S+$/)),
  })
  .partial();

function readCorrection(turn: Turn, pairs: string[]): Correction {
  const given: Record<string, string> = {};
  for (let at = 0; at < pairs.length; at += 2) {
    const field = pairs[at]?.toLowerCase() ?? "";
    given[FIELD_NAMES[field] ?? field] = (pairs[at + 1] ?? "").replace(/\s+/g, " ").replace(/^["“](.*)["”]$/, "$1");
  }
  const read = correction.safeParse(given);
  if (read.success) return read.data;
  const field = String(read.error.issues[0]?.path[0]);
  throw new CarrelError("bad_correction", markWords.badField(field, turn.commandLine("library")));
}

export async function correct(turn: Turn, text: string): Promise<unknown> {
  const [name = "", ...pairs] = text.split(FIELD);
  const reset = pairs.length === 0 ? /(?:^|\s+)(?:reset|还原)$/i.exec(name) : null;
  if (pairs.length === 0 && !reset) throw misused(turn, markWords.howToCorrect);
  const change = reset ? undefined : readCorrection(turn, pairs);
  const shelved = await namedPaper(turn, name.slice(0, reset?.index).replace(/[:：]$/, ""));
  await correctPaper(turn.services.db, await turn.scope(), shelved, change);
  return confirm(turn, shelved, reset ? markWords.restored : markWords.corrected(turn.request.place.direct));
}
