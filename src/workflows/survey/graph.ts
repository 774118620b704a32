import type { Turn } from "../../chat/turn.ts";
import { checkpointer } from "../../storage/checkpoints.ts";
import type { Phrase } from "../../wording/phrase.ts";
import { progressWords } from "../../wording/survey.ts";
import { loadGraphLibrary } from "../grounding/graph-library.ts";
import { readListed } from "./deep-read.ts";
import { searchRound } from "./find.ts";
import { type Advice, adviseOnGap } from "./gap.ts";
import { type Course, nextWorker, type Worker } from "./order.ts";
import { planOutline } from "./outline.ts";
import { type Desk, openDesk } from "./reach.ts";
import { type Choice, loadSurvey, type Pause, type Survey } from "./store.ts";
import { tabulate } from "./tabulate.ts";
import { triageRound } from "./triage.ts";
import { criticiseParts, planParts, planRedo, reviseParts, writeParts } from "./write.ts";

/** Ids, counts and names of steps. No text of a paper, a model or a person is checkpointed. */
interface State extends Course, Advice {
  surveyId: string;
  next: Worker | null;
  /** How many papers the last triage put on the list. */
  listed: number;
  /** How many pauses have been passed, and what was chosen at the last. */
  passed: number;
  chosen: Choice["kind"];
}

const FIRST_NODE = { search: "search", review: "triage", compare: "compare", write: "outline" } as const;

export const startingState = (surveyId: string): State => ({
  surveyId,
  done: [],
  hasGap: false,
  wished: null,
  next: null,
  listed: 0,
  passed: 0,
  chosen: "go",
});

const searchesIn = ({ done }: State): number => done.filter((worker) => worker === "search").length;
const finished = ({ done }: State, worker: Worker) => ({ done: done.at(-1) === worker ? done : [...done, worker] });

/** A supervisor over four workers, each of which is one node or a chain of them. Every node can run again. */
export async function surveyGraph(turn: Turn, { _id, options }: Survey, report: (step: Phrase) => void) {
  const { db, settings, models } = turn.services;
  const [{ Annotation, END, interrupt, START, StateGraph }, saver] = await Promise.all([
    loadGraphLibrary(),
    checkpointer(db),
  ]);
  const mostGapSearches = settings.CARREL_SURVEY_GAP_SEARCHES;
  const current = (): Promise<Survey> => loadSurvey(db, _id);
  const counting = (words: (done: number, total: number) => Phrase) => (done: number, total: number) =>
    report(words(done, total));
  const atDesk = (work: (desk: Desk, state: State) => Promise<unknown>, finishes?: Worker) => async (state: State) => {
    await work(await openDesk(turn, await current()), state);
    return finishes ? finished(state, finishes) : {};
  };
  const pause = (at: Pause["at"]) => (state: State) => ({
    chosen: interrupt<Pause, Choice["kind"]>({ at, serial: state.passed + 1 }),
    passed: state.passed + 1,
  });

  function supervise(state: State) {
    const next = nextWorker(state, state.wished, mostGapSearches) ?? null;
    if (state.wished && state.wished !== next) turn.log.info({ wished: state.wished, next }, "the model was overruled");
    return { next, wished: null };
  }
  async function search(state: State) {
    const survey = await current();
    report(searchesIn(state) > 0 ? progressWords.searchingGap(survey.gap ?? "") : progressWords.searching);
    await searchRound(turn, survey, searchesIn(state));
    return { ...finished(state, "search"), hasGap: false };
  }
  async function triage(state: State) {
    report(progressWords.triaging);
    return { listed: await triageRound(turn, await current(), searchesIn(state) - 1) };
  }
  async function read(state: State) {
    const survey = await current();
    // The advice rests on abstracts, so it need not wait for the reads.
    const advice = searchesIn(state) <= mostGapSearches ? adviseOnGap(turn, survey) : undefined;
    const reads = readListed(turn, survey, counting(progressWords.reading));
    await Promise.allSettled([advice, reads]);
    await reads;
    return { ...finished(state, "review"), ...(await advice) };
  }
  function outline(desk: Desk, { chosen }: State) {
    const choice = desk.survey.decision?.choice;
    report(progressWords.outlining);
    return planOutline(desk, chosen === "outline" && choice?.kind === "outline" ? choice.wish : "");
  }
  function plan(desk: Desk, { chosen }: State) {
    const choice = desk.survey.decision?.choice;
    return chosen === "redo" && choice?.kind === "redo" ? planRedo(desk, choice.section, choice.wish) : planParts(desk);
  }
  function afterTriage({ listed }: State) {
    if (!models.writer && options.until !== "table") return END;
    return listed > 0 ? "choosePapers" : "read";
  }

  return (
    new StateGraph(
      Annotation.Root({
        surveyId: Annotation<string>(),
        done: Annotation<Worker[]>(),
        hasGap: Annotation<boolean>(),
        wished: Annotation<Worker | null>(),
        next: Annotation<Worker | null>(),
        listed: Annotation<number>(),
        passed: Annotation<number>(),
        chosen: Annotation<Choice["kind"]>(),
      }),
    )
      .addNode("supervisor", supervise)
      .addNode("search", search)
      .addNode("triage", triage)
      .addNode("choosePapers", pause("papers"))
      .addNode("read", read)
      .addNode(
        "compare",
        atDesk((desk) => tabulate(desk, counting(progressWords.comparing)), "compare"),
      )
      .addNode("seeTable", pause("table"))
      .addNode("outline", atDesk(outline))
      .addNode("approveOutline", pause("outline"))
      .addNode("plan", atDesk(plan))
      .addNode(
        "write",
        atDesk((desk) => writeParts(desk, counting(progressWords.writing))),
      )
      .addNode(
        "criticise",
        atDesk((desk) => criticiseParts(desk, counting(progressWords.criticising))),
      )
      .addNode(
        "revise",
        atDesk((desk) => reviseParts(desk, counting(progressWords.revising)), "write"),
      )
      .addNode("approveDraft", pause("draft"))
      // A finished survey is entered again only to redo a section.
      .addConditionalEdges(START, ({ chosen }) => (chosen === "redo" ? "plan" : "supervisor"), ["plan", "supervisor"])
      .addConditionalEdges("supervisor", ({ next }) => (next ? FIRST_NODE[next] : END), [
        ...Object.values(FIRST_NODE),
        END,
      ])
      .addEdge("search", "supervisor")
      .addConditionalEdges("triage", afterTriage, ["choosePapers", "read", END])
      .addEdge("choosePapers", "read")
      .addEdge("read", "supervisor")
      .addConditionalEdges("compare", () => (options.until === "table" ? "seeTable" : "supervisor"), [
        "seeTable",
        "supervisor",
      ])
      .addEdge("seeTable", "supervisor")
      .addEdge("outline", "approveOutline")
      .addConditionalEdges("approveOutline", ({ chosen }) => (chosen === "outline" ? "outline" : "plan"), [
        "outline",
        "plan",
      ])
      .addEdge("plan", "write")
      .addEdge("write", "criticise")
      .addEdge("criticise", "revise")
      .addEdge("revise", "approveDraft")
      .addConditionalEdges("approveDraft", ({ chosen }) => (chosen === "redo" ? "plan" : "supervisor"), [
        "plan",
        "supervisor",
      ])
      .compile({ checkpointer: saver })
  );
}
