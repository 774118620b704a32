import { type Example, type Scorer, train } from "../../ranking/learner.ts";
import type { Point } from "../../ranking/space.ts";
import { dotOfSparse } from "../../ranking/sparse.ts";
import type { DigestPaper } from "../subscriptions.ts";
import { following, isExcluded } from "./filters.ts";
import type { Choice, Interest, Reason } from "./interest.ts";
import type { Points } from "./points.ts";

const WEIGHTS = { sentence: 3, liked: 1, read: 0.5, example: 1, disliked: 1 };
/** A whole library counts as no more than this many likes, so that votes can still be felt. */
const MOST_EXAMPLES_WEIGHT = 10;
/** Tastes move on. */
const LATEST_VOTES = 100;
/** A sample of this size shows what is usual in a listing. */
const MOST_UNRATED = 400;
/** Unrelated abstracts come to about 0.03. */
const RESEMBLANCE = 0.08;

const onlyFollows = ({ sentence, examples, authors }: Interest): boolean =>
  !sentence && examples.length === 0 && authors.length > 0;

/** With nothing else to go by, an interest's name says what it is about. */
export const sentenceOf = (interest: Interest): string | undefined =>
  interest.sentence ?? (interest.examples.length > 0 || onlyFollows(interest) ? undefined : interest.name);

/** The papers that an interest learns from. One that was read and then disliked was not wanted after all. */
export function taughtBy({ examples, liked, read, disliked }: Interest) {
  const unwanted = new Set(disliked.map(({ id }) => id));
  return {
    example: examples,
    liked: liked.slice(0, LATEST_VOTES),
    read: read.filter(({ id }) => !unwanted.has(id)).slice(0, LATEST_VOTES),
    disliked: disliked.slice(0, LATEST_VOTES),
  };
}

export function learnInterest(points: Points, interest: Interest, unrated: DigestPaper[]): Scorer {
  const papers = taughtBy(interest);
  const examples = (kind: keyof typeof papers, times = 1): Example[] =>
    papers[kind].map((paper) => ({ point: points.ofPaper(paper), weight: WEIGHTS[kind] * times }));
  const sentence = sentenceOf(interest);
  return train(points.space, {
    wanted: [
      ...(sentence ? [{ point: points.ofSentence(sentence), weight: WEIGHTS.sentence }] : []),
      ...examples("example", Math.min(1, MOST_EXAMPLES_WEIGHT / papers.example.length)),
      ...examples("liked"),
      ...examples("read"),
    ],
    unwanted: examples("disliked"),
    unrated: unrated.map(points.ofPaper),
  });
}

/** As with a Chinese sentence and no embedder: any order would be chance, and should not pass for a match. */
function hasNothingToGoBy(points: Points, interest: Interest): boolean {
  if (!interest.sentence || Object.values(taughtBy(interest)).some(({ length }) => length > 0)) return false;
  const { terms, vector } = points.ofSentence(interest.sentence);
  return !vector && terms.columns.length === 0;
}

/** A paper is named only if it shares enough words to look related, and more than the interest's own sentence. */
function reasonFor(points: Points, interest: Interest, paper: DigestPaper): Reason {
  if (hasNothingToGoBy(points, interest)) return { kind: "unranked" };
  const likeness = ({ terms }: Point): number => dotOfSparse(terms, points.ofPaper(paper).terms);
  const sentence = sentenceOf(interest);
  const papers = taughtBy(interest);
  let reason: Reason = { kind: "interest" };
  let closest = Math.max(RESEMBLANCE, sentence ? likeness(points.ofSentence(sentence)) : 0);
  for (const as of ["liked", "read", "example"] as const) {
    for (const other of papers[as]) {
      const near = other.id === paper.id ? 0 : likeness(points.ofPaper(other));
      if (near > closest) [closest, reason] = [near, { kind: "resembles", paper: other, as }];
    }
  }
  return reason;
}

/** An interest's first `most` choices. Followed authors get every other place, so a common name cannot take them all. */
export function rankInterest(points: Points, interest: Interest, candidates: DigestPaper[], most: number): Choice[] {
  const { within } = interest;
  const listed = within ? candidates.filter(({ id }) => within.has(id)) : candidates;
  if (listed.length === 0) return [];
  const stride = Math.ceil(listed.length / MOST_UNRATED);
  const score = learnInterest(
    points,
    interest,
    listed.filter((_, at) => at % stride === 0),
  );
  const followedIn = following(interest.authors);
  const ranked = listed
    .map((paper) => ({ paper, score: score(points.ofPaper(paper)), author: followedIn(paper) }))
    .sort((a, b) => b.score - a.score);
  const firstOf = (followed: boolean): Choice[] =>
    ranked
      .values()
      .filter(({ paper, author }) => Boolean(author) === followed && !isExcluded(paper, interest.excluded))
      .take(most)
      .map(
        ({ paper, author }): Choice => ({
          paper,
          interest,
          reason: author ? { kind: "author", author } : reasonFor(points, interest, paper),
        }),
      )
      .toArray();
  return takeTurns([firstOf(true), onlyFollows(interest) ? [] : firstOf(false)], most);
}

/** Each queue in turn gives its best paper that has not been taken. */
export function takeTurns(queues: Choice[][], most: number): Choice[] {
  const taken = new Map<string, Choice>();
  for (let round = 0; round < most; round++) {
    for (const queue of queues) {
      const next = queue.find(({ paper }) => !taken.has(paper.id));
      if (next && taken.size < most) taken.set(next.paper.id, next);
    }
  }
  return [...taken.values()];
}
