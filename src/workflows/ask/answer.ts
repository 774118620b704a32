import type { Source } from "../../citations/citation.ts";
import { checkpointer } from "../../storage/checkpoints.ts";
import { insertOnce } from "../../storage/collections.ts";
import { fingerprint } from "../../storage/keys.ts";
import type { Language } from "../../wording/phrase.ts";
import type { WorkflowEnv } from "../grounding/env.ts";
import { loadGraphLibrary } from "../grounding/graph-library.ts";
import { type KeyedPassages, keyPassages } from "../grounding/keyed-passages.ts";
import { withinContext } from "../grounding/model-calls.ts";
import { extractAnswer } from "./extract-answer.ts";
import { modelAnswer } from "./model-answer.ts";
import { type Question, readQuestion } from "./question.ts";
import { type Answer, type History, recall, turns } from "./turns.ts";

export { answerBlocks } from "./render.ts";
export { type Answer, forgetTurns } from "./turns.ts";

/** How many of a person's turns their graph thread keeps. */
const REMEMBERED_TURNS = 12;

export interface AskRequest {
  /** The graph thread: one for each person in a conversation. */
  threadId: string;
  conversationId: string;
  personId: string;
  sources: Source[];
  question: string;
  language: Language;
}

async function findAnswer(
  env: WorkflowEnv,
  { sources, language }: AskRequest,
  passages: KeyedPassages,
  question: Question,
  history: History,
): Promise<Answer> {
  const written =
    env.model &&
    (await withinContext(env, env.model, (modelEnv) => modelAnswer(modelEnv, passages, question, history, language)));
  const byModel = written?.setback === null ? written : undefined;
  const claims = byModel?.claims ?? (await extractAnswer(passages.all, question));
  const titles = new Map(sources.toReversed().map(({ paperId, title }) => [paperId, title]));
  const reach = byModel?.sawAll === false ? "passages" : "all";
  return {
    kind: byModel ? "model" : "extract",
    claims,
    abstained: claims.length === 0,
    model: (byModel && env.model?.name) ?? null,
    searched: sources.every(({ role }) => role === "abstract") ? "abstract" : reach,
    someUnreadable: sources.some(({ document }) => document.pages.some(({ source }) => source === "unreadable")),
    papers: [...titles].map(([id, title]) => ({ id, title })).reverse(),
    dropped: written?.dropped ?? 0,
    setback: written?.setback ?? null,
  };
}

/** Answers from the sources, with citations, or abstains. Asked again within one request, it gives the same answer. */
export async function answerQuestion(env: WorkflowEnv, request: AskRequest): Promise<Answer> {
  const { db, requestId } = env;
  const { threadId, conversationId, personId, sources } = request;
  const passages = keyPassages(sources);
  const place = { conversationId, personId, fileIds: [...new Set(sources.map(({ fileId }) => fileId))] };
  const turnId = fingerprint(requestId, threadId, request.question, place.fileIds);
  const [{ Annotation, END, START, StateGraph }, saver] = await Promise.all([loadGraphLibrary(), checkpointer(db)]);
  let answer = (await turns(db).findOne({ _id: turnId }))?.answer;

  const State = Annotation.Root({
    turnId: Annotation<string>(),
    turnIds: Annotation<string[]>({
      reducer: (kept, added) => [...new Set([...kept, ...added])].slice(-REMEMBERED_TURNS),
      default: () => [],
    }),
  });
  await new StateGraph(State)
    .addNode("answer", async ({ turnIds }) => {
      const history = await recall(db, place, turnIds);
      const question = readQuestion(request.question, history);
      answer = await findAnswer(env, request, passages, question, history);
      const subject = question.keyTerms.length === 0 ? (question.follows?.subject ?? question.text) : question.text;
      const turn = { _id: turnId, requestId, ...place, question: question.text, subject, answer, at: new Date() };
      await insertOnce(turns(db).insertOne(turn));
      return {};
    })
    .addNode("remember", () => ({ turnIds: [turnId] }))
    .addConditionalEdges(START, () => (answer ? "remember" : "answer"), ["answer", "remember"])
    .addEdge("answer", "remember")
    .addEdge("remember", END)
    .compile({ checkpointer: saver })
    .invoke({ turnId }, { configurable: { thread_id: threadId } });
  if (!answer) throw new Error("The graph ended without an answer");
  return answer;
}
