import { setImmediate as giveWay } from "node:timers/promises";
import { unitVector } from "../models/encoders/vectors.ts";
import { countTerms, isPair, type TermCounts, type Text } from "./features.ts";
import type { Sparse } from "./sparse.ts";
import { amongTopics, findTopics, type Topics } from "./topics.ts";
import { traitsAmong } from "./traits.ts";

/** A text as the learner sees it. */
export interface Point {
  terms: Sparse;
  topics: Float32Array;
  traits: Float32Array;
  /** Its embedding. */
  vector?: Float32Array | undefined;
}

/** Among fewer, topics are only the texts themselves over again. */
const FEWEST_FOR_TOPICS = 200;
const TEXTS_A_TURN = 200;

async function inTurns<Item>(items: readonly Item[], work: (item: Item) => unknown): Promise<void> {
  for (const [at, item] of items.entries()) {
    work(item);
    if ((at + 1) % TEXTS_A_TURN === 0) await giveWay();
  }
}

/** What a body of texts teaches without any vote: which terms are rare, and which go together. */
export class Space {
  /** The body's own texts, in order. */
  readonly points: Point[] = [];
  readonly #columnOf = new Map<number, number>();
  readonly #rarity: number[] = [];
  #topics: Topics = new Float32Array(0);
  #traitsOf = traitsAmong([]);

  private constructor() {}

  /** Thousands of texts take seconds, so it lets other work run in between. */
  static async of(texts: readonly Text[], { termsOnly = false } = {}): Promise<Space> {
    const space = new Space();
    const found: TermCounts = new Map();
    await inTurns(texts, (text) => {
      for (const term of countTerms(text).keys()) found.set(term, (found.get(term) ?? 0) + 1);
    });
    for (const [term, count] of found) {
      // Most pairs stand in one text only, and link it to no other. A lone word may be just what an interest names.
      if (count === 1 && isPair(term)) continue;
      space.#columnOf.set(term, space.#rarity.push(1 + Math.log((1 + texts.length) / (1 + count))) - 1);
    }
    const rows: Sparse[] = [];
    await inTurns(texts, (text) => rows.push(space.#weigh(text)));
    if (!termsOnly && texts.length >= FEWEST_FOR_TOPICS) {
      space.#topics = await findTopics(rows, space.width);
      space.#traitsOf = traitsAmong(texts);
    }
    await inTurns(texts, (text) => space.points.push(space.#pointOf(text, rows[space.points.length])));
    return space;
  }

  get width(): number {
    return this.#rarity.length;
  }

  place(text: Text): Point {
    return this.#pointOf(text);
  }

  #pointOf(text: Text, terms = this.#weigh(text)): Point {
    return { terms, topics: amongTopics(terms, this.#topics), traits: this.#traitsOf(text) };
  }

  #weigh(text: Text): Sparse {
    const weights = new Map<number, number>();
    for (const [term, count] of countTerms(text)) {
      const column = this.#columnOf.get(term);
      if (column !== undefined) weights.set(column, (1 + Math.log(count)) * (this.#rarity[column] ?? 0));
    }
    const columns = new Int32Array([...weights.keys()]).sort();
    return { columns, values: unitVector([...columns].map((column) => weights.get(column) ?? 0)) };
  }
}
