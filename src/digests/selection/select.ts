import { shortened } from "../../citations/render.ts";
import { CarrelError } from "../../errors.ts";
import type { ChatModel } from "../../models/chat-model.ts";
import { hashTerm } from "../../retrieval/index/postings.ts";
import type { Services } from "../../services.ts";
import type { Language, Phrase } from "../../wording/phrase.ts";
import { selectionWords } from "../../wording/selection.ts";
import type { Entry } from "../items.ts";
import type { DigestPaper } from "../subscriptions.ts";
import { rerank, writeSentences } from "./editor.ts";
import type { Choice, Interest } from "./interest.ts";
import { type Points, pointsFor } from "./points.ts";
import { rankInterest, sentenceOf, takeTurns, taughtBy } from "./rank.ts";
import { keySentence } from "./sentence.ts";

export type { Interest };

export type Selector = Pick<Services, "db" | "settings" | "encoders" | "log">;

export interface Selection {
  /** The listed papers that the channel has not had yet. */
  candidates: DigestPaper[];
  interests: Interest[];
  size: number;
  language: Language;
  /** Reranks the top few and writes their sentences. If it fails, the digest goes without it. */
  model?: ChatModel | undefined;
  /** The same for every attempt at one digest, so that the model is not paid twice. */
  requestId: string;
  signal?: AbortSignal | undefined;
}

const LONGEST_TITLE = 70;
/** The model chooses among this many times an interest's share of the digest. */
const SHORTLIST_TIMES = 2;

function whyOf({ interest, reason }: Choice): Phrase {
  if (reason.kind === "author") return selectionWords.author(reason.author);
  if (reason.kind === "unranked") return selectionWords.unranked(interest.name);
  if (reason.kind === "interest") return selectionWords.interest(interest.name);
  return selectionWords.resembles(interest.name, shortened(reason.paper.title, LONGEST_TITLE), reason.as);
}

async function pointsOf(services: Selector, { candidates, interests, signal }: Selection): Promise<Points> {
  const others = interests.flatMap((interest) => Object.values(taughtBy(interest)).flat());
  const wanted = { candidates, others, sentences: interests.flatMap((it) => sentenceOf(it) ?? []), signal };
  try {
    return await pointsFor(services, await services.encoders.embedder(), wanted);
  } catch (error) {
    if (!(error instanceof CarrelError)) throw error;
    services.log.warn({ err: error, recovery: "rank by terms alone" }, "a digest's papers could not be embedded");
    return pointsFor(services, undefined, wanted);
  }
}

/** Who goes first changes with the listing, so that the places left over do not always go to the same interests. */
function inTodaysOrder({ interests, candidates }: Selection): Interest[] {
  const first = (hashTerm(candidates[0]?.id ?? "") >>> 8) % interests.length;
  return [...interests.slice(first), ...interests.slice(0, first)];
}

/** Up to `size` papers. Each interest is ranked apart and they take turns, best first. No paper comes twice. */
export async function selectPapers(services: Selector, selection: Selection): Promise<Entry[]> {
  const { candidates, interests, size, language, model, requestId, signal } = selection;
  if (candidates.length === 0 || interests.length === 0) return [];
  const points = await pointsOf(services, selection);
  const editing = model && { model, log: services.log, requestId, language, signal };
  const depth = SHORTLIST_TIMES * Math.ceil(size / interests.length);
  const queues = inTodaysOrder(selection).map((it) => rankInterest(points, it, candidates, Math.max(size, depth)));
  const chosen = takeTurns(editing ? await rerank(editing, queues, depth) : queues, size);
  const papers = chosen.map(({ paper }) => paper);
  const written = editing ? await writeSentences(editing, papers) : [];
  return chosen.map((choice, at) => ({
    paper: choice.paper,
    interestId: choice.interest.id,
    sentence: written[at] ?? keySentence(choice.paper),
    why: whyOf(choice)[language],
  }));
}
