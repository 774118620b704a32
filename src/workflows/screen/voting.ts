/** Screening by people: one card offers an article, and each vote turns it into the next. */
import { type Block, type Card, paragraph } from "../../chat/cards.ts";
import type { Turn } from "../../chat/turn.ts";
import { shortened } from "../../citations/render.ts";
import type { Action } from "../../commands/command.ts";
import { CarrelError } from "../../errors.ts";
import type { Phrase } from "../../wording/phrase.ts";
import { screenWords, votingWords } from "../../wording/screen.ts";
import { screenFaults } from "../../wording/screen-faults.ts";
import { articleHeading, quoteBlocks, smallPrint, titleOf } from "./cards.ts";
import { articleJson } from "./index-table.ts";
import { outlookFor } from "./likeliest.ts";
import { type Article, articlesOf, privateFileIds } from "./reach.ts";
import { loadRun, type Run, rows, VERDICTS, type Verdict } from "./store.ts";
import { verdictOf } from "./verdicts.ts";

const ABSTRACT_CHARACTERS = 1500;
const MOST_PUT_TO_CHANNEL = 3;
const ROWS_A_LOOK = 20;

interface Ballot {
  runId: string;
  number: number;
  verdict: Verdict;
  /** The card that was pressed. */
  cardKey: string;
  /** It was put to the whole channel, so it shows the outcome and offers no other article. */
  isOpinion: boolean;
}

function articleBlocks(turn: Turn, article: Article): Block[] {
  const { abstract, entry } = article;
  return [
    articleHeading(article),
    ...(abstract ? [paragraph(shortened(abstract, ABSTRACT_CHARACTERS))] : []),
    ...(entry?.verdict
      ? [paragraph(turn.say(votingWords.modelSaid(entry.verdict))), ...quoteBlocks(turn, article)]
      : []),
  ];
}

function ballots(turn: Turn, article: Article, card: Pick<Ballot, "cardKey" | "isOpinion">) {
  const { runId, number } = article;
  const fileIds = privateFileIds([article]);
  return Promise.all(
    VERDICTS.map((verdict) => {
      const data = { runId, number, verdict, ...card };
      return turn.button({ label: votingWords.buttons[verdict], action: voteAction, data, fileIds });
    }),
  );
}

async function firstInReach(turn: Turn, run: Run, numbers: number[]): Promise<Article | undefined> {
  for (let at = 0; at < numbers.length; at += ROWS_A_LOOK) {
    const some = numbers.slice(at, at + ROWS_A_LOOK);
    const found = await articlesOf(turn.services.db, await turn.scope(), run, { number: { $in: some } });
    const [first] = found.sort((a, b) => some.indexOf(a.number) - some.indexOf(b.number));
    if (first) return first;
  }
  return undefined;
}

/** Shows the likeliest article that this person has yet to judge. */
export async function offerNext(turn: Turn, run: Run, said: Phrase[] = [], cardKey = `${turn.request.id}:offer`) {
  const { db, outbox } = turn.services;
  if (!run.isListed) throw new CarrelError("not_now", screenFaults.notListed);
  const screen = turn.commandLine("screen");
  const { offers, counts, remaining } = await outlookFor(db, run, (await turn.scope()).personId);
  const article = await firstInReach(turn, run, offers);
  const isOpen = counts.include + counts.exclude < counts.articles;
  const outlook = remaining ? votingWords.remaining(remaining) : counts.unscreened > 0 && votingWords.tooEarly;
  const isTyped = turn.request.place.platform === "terminal";
  const card: Card = {
    blocks: [
      ...smallPrint(turn, [...said, article && verdictOf(article) === "exclude" && votingWords.secondLook]),
      ...(article ? articleBlocks(turn, article) : []),
      ...smallPrint(turn, [
        screenWords.counts(counts),
        isOpen && outlook,
        article
          ? isTyped && votingWords.howToVote(screen, run.name, article.number)
          : votingWords.allVoted(screen, run.name),
      ]),
    ],
    buttons: article ? await ballots(turn, article, { cardKey, isOpinion: false }) : [],
    result: {
      run: run.name,
      stage: "vote",
      counts,
      remaining: remaining ?? null,
      next: article ? { ...articleJson(article), abstract: article.abstract } : null,
    },
  };
  await outbox.show({ ...turn.envelope({ fileIds: privateFileIds(article ? [article] : []) }), key: cardKey }, card);
}

/** Puts an article to the whole channel, in one card that follows the votes on it. */
async function askChannel(turn: Turn, run: Run, article: Article): Promise<void> {
  const cardKey = `screen ${run._id} opinion ${article.number}`;
  const verdict = verdictOf(article) ?? "unsure";
  const blocks = [
    paragraph(turn.say(verdict === "unsure" ? votingWords.secondOpinion : votingWords.settled(verdict))),
    ...articleBlocks(turn, article),
    titleOf(turn, run),
  ];
  const buttons = await ballots(turn, article, { cardKey, isOpinion: true });
  const place = { ...turn.request.place, thread: undefined };
  const envelope = { ...turn.envelope({ place, fileIds: privateFileIds([article]) }), key: cardKey };
  await turn.services.outbox.show(envelope, { blocks, buttons });
}

/** A person's later vote replaces their earlier one. Gives the articles as they then stand. */
async function castVotes(turn: Turn, run: Run, numbers: number[], verdict: Verdict): Promise<Article[]> {
  const { db } = turn.services;
  const scope = await turn.scope();
  const named = { number: { $in: numbers } };
  const known = new Set((await articlesOf(db, scope, run, named)).map(({ number }) => number));
  const unknown = numbers.filter((number) => !known.has(number));
  if (unknown.length > 0) throw new CarrelError("not_found", screenFaults.noSuchArticles(unknown));
  const { personId } = scope;
  const others = { $filter: { input: "$votes", cond: { $ne: ["$$this.personId", { $literal: personId }] } } };
  await rows(db).updateMany({ runId: run._id, ...named }, [
    { $set: { votes: { $concatArrays: [others, [{ $literal: { personId, verdict } }]] } } },
  ]);
  return articlesOf(db, scope, run, named);
}

export async function vote(turn: Turn, run: Run, numbers: number[], verdict: Verdict, cardKey?: string): Promise<void> {
  const articles = await castVotes(turn, run, numbers, verdict);
  const unsure = turn.request.place.direct ? [] : articles.filter((article) => verdictOf(article) === "unsure");
  for (const article of unsure.slice(0, MOST_PUT_TO_CHANNEL)) await askChannel(turn, run, article);
  const outvoted = articles.filter((article) => verdictOf(article) !== verdict).map(({ number }) => number);
  const said = [
    votingWords.counted(numbers, verdict),
    ...(outvoted.length > 0 ? [votingWords.outvoted(outvoted)] : []),
    ...(run.report ? [votingWords.stale(turn.commandLine("screen"), run.name)] : []),
  ];
  await offerNext(turn, run, said, cardKey);
}

export const voteAction: Action<Ballot> = {
  name: "screen.vote",
  async run(turn, { runId, number, verdict, cardKey, isOpinion }) {
    const run = await loadRun(turn.services.db, runId);
    if (!isOpinion) return vote(turn, run, [number], verdict, cardKey);
    for (const article of await castVotes(turn, run, [number], verdict)) await askChannel(turn, run, article);
  },
};
