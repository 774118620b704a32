import type { Source } from "../../citations/citation.ts";
import type { Reranker } from "../../models/encoder.ts";
import { searchPassages } from "../../retrieval/search.ts";
import { checkpointer } from "../../storage/checkpoints.ts";
import { insertOnce } from "../../storage/collections.ts";
import { fingerprint } from "../../storage/keys.ts";
import type { Language } from "../../wording/phrase.ts";
import type { WorkflowEnv } from "../grounding/env.ts";
import { loadGraphLibrary } from "../grounding/graph-library.ts";
import { cacheAnswer, cachedAnswer, cacheKeyOf, wordsOf } from "./cache.ts";
import type { Ranker } from "./choose-passages.ts";
import { reasonsIn } from "./feedback.ts";
import { findAnswer } from "./find-answer.ts";
import type { Briefing, NoteLine } from "./model-answer.ts";
import type { PartName } from "./parts.ts";
import { hasPronoun, readQuestion } from "./question.ts";
import { type Answer, papersOf, recall, type Turn, turns } from "./turns.ts";

export { answerBlocks } from "./render.ts";
export { type Answer, forgetTurns } from "./turns.ts";

/** How many of a person's turns their graph thread keeps. */
const REMEMBERED_TURNS = 100;

const THE_PAPER_ITSELF = /\bthis (?:paper|study|work)\b|\b(?:did|do) they (?!have)|这篇论文|本文/gi;

export interface AskRequest {
  /** The graph thread: one for each person in a conversation. */
  threadId: string;
  conversationId: string;
  personId: string;
  sources: Source[];
  question: string;
  language: Language;
  /** The question without the words that pointed to its papers. */
  wording?: string | undefined;
  /** The question is put to each paper, rather than to whichever answers best. */
  inEach?: boolean;
  /** By default, by words alone. */
  rank?: Ranker;
  reranker?: Reranker | undefined;
  notes?: NoteLine[];
  /** Turns before this are not recalled. */
  since?: Date | undefined;
  shown?: PartName[] | undefined;
  /** The turn to answer again. */
  redo?: Turn | undefined;
  /** The library or shelf of the place. Without it nothing is cached. */
  owner?: string;
  cacheHours?: number;
}

const fileIdsOf = (sources: Source[]): string[] => [...new Set(sources.map(({ fileId }) => fileId))];

function keyFor(env: WorkflowEnv, request: AskRequest, briefing: Briefing): string | undefined {
  const { owner, cacheHours, sources, inEach } = request;
  const { question, history, language, notes, reasons } = briefing;
  if (!env.model || !owner || !cacheHours) return undefined;
  // "How large is it?" means what the turn before it was about.
  const before = [...history.colleagues, ...history.own].findLast(
    (turn) => wordsOf(turn.question) !== wordsOf(request.question),
  );
  const context =
    question.follows?._id ?? (hasPronoun(question.asked.replace(THE_PAPER_ITSELF, "")) ? before?.subject : "");
  const files = sources.map(({ fileId, title, document }) => [fileId, title, document.parserVersion]).sort();
  return cacheKeyOf(question, [owner, files, inEach, language, env.model.name, context, notes, reasons]);
}

async function takeTurn(env: WorkflowEnv, request: AskRequest, turnId: string, turnIds: string[]): Promise<Turn> {
  const { db, requestId } = env;
  const { conversationId, personId, sources, language, wording, owner, since, redo } = request;
  const { inEach = false, rank = searchPassages, notes = [], cacheHours = 0 } = request;
  const openedIds = fileIdsOf(sources);
  const place = { conversationId, personId, fileIds: openedIds, since };
  const [history, reasons] = await Promise.all([
    recall(db, { ...place, before: redo?.at }, turnIds),
    reasonsIn(db, place),
  ]);
  // Among several papers, the model needs the names to tell which is which.
  const asked = inEach && !/this paper|这篇论文/.test(wording ?? "") ? request.question : wording;
  const read = readQuestion(wording ?? request.question, history, { asked, shown: request.shown });
  const question = { ...read, parts: redo?.parts ?? read.parts };
  const briefing = { question, history, language, notes, reasons, rejected: redo };

  // The model's name is known only once its server has been asked.
  if (cacheHours > 0) await env.model?.contextTokens();
  const cacheKey = redo ? undefined : keyFor(env, request, briefing);
  const cached = cacheKey && owner ? await cachedAnswer(db, owner, cacheKey) : undefined;
  const answer = cached ?? (await findAnswer(env, sources, { rank, reranker: request.reranker, inEach }, briefing));
  // An abstention may end when the paper's embedding does.
  if (cacheKey && owner && !cached && answer.kind === "model" && !answer.abstained)
    await cacheAnswer(db, { _id: cacheKey, owner, personId, fileIds: openedIds, answer }, cacheHours);

  const told = papersOf(answer);
  return {
    _id: turnId,
    requestId,
    conversationId,
    personId,
    owner,
    fileIds: fileIdsOf(sources.filter(({ paperId }) => told.includes(paperId))),
    openedIds,
    question: request.question,
    wording,
    subject: (question.keyTerms.length === 0 ? question.follows?.subject : undefined) ?? question.text,
    parts: question.parts,
    inEach,
    cacheKey,
    answer,
    at: new Date(),
  };
}

/** Answers from the sources, with citations, or abstains. Asked again within one request, it gives the same turn. */
export async function answerTurn(env: WorkflowEnv, request: AskRequest): Promise<Turn> {
  const { db, requestId } = env;
  const { threadId, conversationId, personId } = request;
  const turnId = fingerprint(requestId, threadId, request.question, fileIdsOf(request.sources));
  const [{ Annotation, END, START, StateGraph }, saver] = await Promise.all([loadGraphLibrary(), checkpointer(db)]);
  let turn: Turn | null = await turns(db).findOne({ _id: turnId });

  const State = Annotation.Root({
    turnId: Annotation<string>(),
    turnIds: Annotation<string[]>({
      reducer: (kept, added) => [...new Set([...kept, ...added])].slice(-REMEMBERED_TURNS),
      default: () => [],
    }),
  });
  // A thread that has expired, or whose person was joined into another, goes on from its turns.
  const storedIds = async (): Promise<string[]> => {
    const latest = { sort: { at: -1 }, limit: REMEMBERED_TURNS, projection: { _id: 1 } } as const;
    return (await turns(db).find({ conversationId, personId }, latest).toArray()).map(({ _id }) => _id).reverse();
  };
  await new StateGraph(State)
    .addNode("answer", async (state) => {
      const turnIds = state.turnIds.length > 0 ? state.turnIds : await storedIds();
      turn = await takeTurn(env, request, turnId, turnIds);
      await insertOnce(turns(db).insertOne(turn));
      return { turnIds };
    })
    .addNode("remember", () => ({ turnIds: [turnId] }))
    .addConditionalEdges(START, () => (turn ? "remember" : "answer"), ["answer", "remember"])
    .addEdge("answer", "remember")
    .addEdge("remember", END)
    .compile({ checkpointer: saver })
    // The stored turn already keeps a second run from answering again, so one checkpoint at the end is enough.
    .invoke({ turnId }, { configurable: { thread_id: threadId }, durability: "exit" });
  if (!turn) throw new Error("The graph ended without an answer");
  return turn;
}

export async function answerQuestion(env: WorkflowEnv, request: AskRequest): Promise<Answer> {
  return (await answerTurn(env, request)).answer;
}
