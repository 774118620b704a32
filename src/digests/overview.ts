import { type Block, bold, type Card, context, list, paragraph, prose, type Span } from "../chat/cards.ts";
import type { Turn } from "../chat/turn.ts";
import { shortened } from "../citations/render.ts";
import { ARXIV_ZONE } from "../sources/arxiv-listing.ts";
import { digestWords } from "../wording/digest.ts";
import { feedWords, statusWords } from "../wording/digest-status.ts";
import type { Phrase } from "../wording/phrase.ts";
import { readEmojiOf } from "./delivery/post-items.ts";
import { announcementDay, type Feed, feedsOf } from "./feeds.ts";
import { categoriesOf, getsDeliveries, type StoredInterest, type Subscription } from "./subscriptions.ts";
import { dayIn, WEEKDAYS, wallClock, weekdayOf } from "./timetable.ts";

const LONGEST_EXAMPLE = 50;

function interestLine(turn: Turn, interest: StoredInterest, index: number): Block {
  const { name, categories, sentence, examples, library, authors, excluded } = interest;
  const titles = examples.map(({ title }) => shortened(title, LONGEST_EXAMPLE));
  const details = [
    categories.join(", ") !== name && categories.join(", "),
    sentence && sentence !== name && `“${sentence}”`,
    titles.length > 0 && digestWords.like(titles),
    library && digestWords.fromLibrary(library),
    authors.length > 0 && name !== authors.join(", ") && digestWords.follows(authors),
    excluded.length > 0 && digestWords.excludes(excluded),
  ];
  const heading = name === authors.join(", ") ? turn.say(digestWords.byAuthors(authors)) : name;
  return paragraph(bold(`${index + 1}. ${heading}`), ...details.flatMap((one) => (one ? ` · ${turn.say(one)}` : [])));
}

function whenNext(turn: Turn, { place, paused, nextAt, zone }: Subscription): Phrase {
  const digest = turn.commandLine("digest");
  if (!getsDeliveries(place)) return digestWords.onRequest(digest);
  if (paused) return digestWords.paused(digest);
  return nextAt <= turn.services.now() ? digestWords.overdue : digestWords.next(wallClock(nextAt, zone));
}

function settingsLines(turn: Turn, subscription: Subscription): Span[][] {
  const { place, size, votesNeeded, roundup, readEmoji } = subscription;
  const lines = getsDeliveries(place)
    ? [
        digestWords.timetable(size, subscription),
        (readEmoji || votesNeeded > 1) && digestWords.reading(readEmojiOf(turn.services, subscription), votesNeeded),
        roundup && digestWords.roundupIsOn,
      ]
    : [digestWords.size(size)];
  return [...lines, whenNext(turn, subscription)].flatMap((line) => (line ? [prose(turn.say(line))] : []));
}

function asJson({ interests, time, zone, days, size, votesNeeded, readEmoji, ...rest }: Subscription) {
  const isScheduled = getsDeliveries(rest.place) && !rest.paused && interests.length > 0;
  return {
    interests: interests.map(({ id: _, examples, ...interest }) => ({
      ...interest,
      examples: examples.map(({ id, title }) => ({ id, title })),
    })),
    ...{ time, zone, days, size, votesNeeded, readEmoji },
    roundup: rest.roundup ?? false,
    paused: rest.paused ?? false,
    nextAt: isScheduled ? rest.nextAt.toISOString() : null,
  };
}

/** Every change is answered with the whole subscription, so that a mistake shows at once. */
export function overviewCard(turn: Turn, subscription: Subscription, opening?: Phrase, hint?: Phrase): Card {
  const { interests } = subscription;
  const blocks = [
    opening && paragraph(...prose(turn.say(opening))),
    ...interests.map((interest, index) => interestLine(turn, interest, index)),
    interests.length > 0 && list(settingsLines(turn, subscription)),
    hint && context(...prose(turn.say(hint))),
  ];
  return { blocks: blocks.flatMap((block) => block || []), result: { subscription: asJson(subscription) } };
}

function feedState(feed: Feed, now: Date, zone: string): { state: string; words: Phrase } {
  const { failure, through, announced = 0 } = feed;
  if (failure) return { state: "failing", words: feedWords.failing(wallClock(failure.since, zone), failure.reason) };
  if (!through) return { state: "not_fetched", words: feedWords.notFetched };
  if (through < announcementDay(now)) return { state: "waiting", words: feedWords.waiting(through) };
  if (announced === 0) return { state: "quiet", words: feedWords.quiet(through) };
  const isWeekend = !WEEKDAYS.includes(weekdayOf(dayIn(now, ARXIV_ZONE)));
  return { state: "ok", words: feedWords.announced(announced, through, isWeekend) };
}

export async function statusCard(turn: Turn, subscription: Subscription): Promise<Card> {
  const { db, now } = turn.services;
  const { last, zone } = subscription;
  const feeds = (await feedsOf(db, categoriesOf(subscription))).map((feed) => ({
    feed,
    ...feedState(feed, now(), zone),
  }));
  const lastLine = last && statusWords.last(wallClock(last.at, zone), last.kind, last.papers);
  return {
    blocks: [
      ...[lastLine, whenNext(turn, subscription)].flatMap((line) => (line ? paragraph(...prose(turn.say(line))) : [])),
      list(feeds.map(({ feed, words }) => [bold(feed._id), ` ${turn.say(words)}`])),
    ],
    result: {
      subscription: asJson(subscription),
      last: last ? { ...last, at: last.at.toISOString() } : null,
      feeds: feeds.map(({ feed: { _id, through, announced, failure }, state }) => ({
        category: _id,
        state,
        day: through,
        papers: announced,
        reason: failure?.reason,
      })),
    },
  };
}
