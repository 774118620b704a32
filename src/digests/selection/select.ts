import { shortened } from "../../citations/render.ts";
import type { ChatModel } from "../../models/chat-model.ts";
import { featuresOf, textToEmbed } from "../../ranking/features.ts";
import { train } from "../../ranking/learner.ts";
import { Space } from "../../ranking/space.ts";
import type { Services } from "../../services.ts";
import type { Language, Phrase } from "../../wording/phrase.ts";
import { selectionWords } from "../../wording/selection.ts";
import type { Entry } from "../items.ts";
import type { DigestPaper } from "../subscriptions.ts";
import { followedAuthor, isExcluded } from "./filters.ts";
import type { Choice, Interest } from "./interest.ts";
import { keySentence } from "./sentence.ts";
import { paperVectors } from "./vectors.ts";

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

function whyOf({ interest, reason }: Choice): Phrase {
  if (reason.kind === "author") return selectionWords.author(reason.author);
  if (reason.kind === "interest") return selectionWords.interest(interest.name);
  return selectionWords.resembles(interest.name, shortened(reason.paper.title, LONGEST_TITLE), reason.as);
}

/** Up to `size` papers, best first. The interests take turns, and no paper comes twice. */
export async function selectPapers(services: Selector, selection: Selection): Promise<Entry[]> {
  const { candidates, interests, size, language, signal } = selection;
  const model = await services.encoders.embedder();
  const describe = async (papers: DigestPaper[]) => {
    const vectors = model ? await paperVectors(services, model, papers.map(textToEmbed), signal) : [];
    return papers.map((paper, at) => featuresOf(paper, vectors[at]));
  };
  const space = new Space(await describe(candidates));
  const queues: Choice[][] = [];
  for (const interest of interests) {
    const asked = { id: "", title: interest.sentence ?? interest.name, abstract: "", authors: [] };
    const wanted = await describe([asked, ...interest.examples, ...interest.liked, ...interest.read]);
    const score = train(space, [
      ...wanted.map((text) => ({ point: space.place(text), weight: 1 })),
      ...(await describe(interest.disliked)).map((text) => ({ point: space.place(text), weight: -1 })),
    ]);
    const scores = space.points.map(score);
    const ranked = candidates
      .map((paper, at) => ({ paper, score: scores[at] ?? 0, author: followedAuthor(paper, interest.authors) }))
      .filter(({ paper }) => (interest.within?.has(paper.id) ?? true) && !isExcluded(paper, interest.excluded))
      .sort((a, b) => Number(!a.author) - Number(!b.author) || b.score - a.score);
    queues.push(
      ranked.map(({ paper, author }) => ({
        paper,
        interest,
        reason: author ? { kind: "author", author } : { kind: "interest" },
      })),
    );
  }
  const chosen = new Map<string, Choice>();
  for (let round = 0; round < size; round++) {
    for (const queue of queues) {
      const next = queue.find(({ paper }) => !chosen.has(paper.id));
      if (next && chosen.size < size) chosen.set(next.paper.id, next);
    }
  }
  return [...chosen.values()].map((choice) => ({
    paper: choice.paper,
    interestId: choice.interest.id,
    sentence: keySentence(choice.paper),
    why: whyOf(choice)[language],
  }));
}
