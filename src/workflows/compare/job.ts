import { type Block, bold, context, list, notice, paragraph, prose } from "../../chat/cards.ts";
import { updateConversation } from "../../chat/conversations.ts";
import type { Place } from "../../chat/events.ts";
import { explain, isWorthRetrying, reportFailure } from "../../chat/failure.ts";
import type { Envelope } from "../../chat/outbox.ts";
import { showProgress } from "../../chat/progress.ts";
import { type Request, Turn } from "../../chat/turn.ts";
import type { Action } from "../../commands/command.ts";
import { CarrelError } from "../../errors.ts";
import { filesToRead, type Shelved } from "../../library/shelf.ts";
import type { Services } from "../../services.ts";
import { describeRef } from "../../sources/references.ts";
import type { Job } from "../../storage/job.ts";
import { chatWords } from "../../wording/chat.ts";
import { compareWords, comparisonWords } from "../../wording/compare.ts";
import type { Phrase } from "../../wording/phrase.ts";
import { idsOf, papersById } from "../converse/focus.ts";
import { openPapers, rankerFor } from "../converse/open-papers.ts";
import { inParallel } from "../grounding/model-calls.ts";
import { acquire, failsEveryPaper } from "../read/acquire.ts";
import type { Identifier } from "../read/fetch.ts";
import { withheld, workflowEnv } from "../read/model-access.ts";
import { titleSpan } from "../read/paper-card.ts";
import {
  type Comparison,
  type Dimension,
  findFindings,
  type PaperCells,
  paperCells,
  renderComparison,
} from "./compare.ts";

export interface Task {
  paperIds: string[];
  outside: Identifier[];
  /** As in `Chosen`. A task stored by an earlier release has none. */
  order?: string[];
  dimensions: Dimension[];
  /** The progress message, which becomes the short card. */
  card: Envelope;
  /** Where the table goes. */
  thread: Place;
  /** A model's replies are kept by request, so another try pays only for what is missing. */
  firstRequestId: string;
}

type Filled = { shelved: Shelved; row: PaperCells };
type Failed = { name: string; error: CarrelError };

const nameOf = (target: string | Identifier): string => (typeof target === "string" ? target : describeRef(target));
const fileIdsOf = (shelved: Shelved): string[] => filesToRead(shelved).map(({ fileId }) => fileId);

async function fill(turn: Turn, task: Task, target: string | Identifier): Promise<Filled | Failed> {
  let name = nameOf(target);
  try {
    const paperId = typeof target === "string" ? target : (await acquire(turn, target, task.thread)).paperId;
    const [shelved] = await papersById(turn, [paperId]);
    if (!shelved) throw new CarrelError("not_found", compareWords.gone);
    name = shelved.title;
    const env = { ...workflowEnv(turn, filesToRead(shelved)), requestId: task.firstRequestId };
    const options = { dimensions: task.dimensions, language: turn.request.language, rank: rankerFor(turn, true) };
    return { shelved, row: await paperCells(env, await openPapers(turn, [shelved]), options) };
  } catch (error) {
    turn.signal.throwIfAborted();
    if (!(error instanceof CarrelError) || failsEveryPaper(error.code)) throw error;
    return { name, error };
  }
}

function caveats(turn: Turn, papers: Shelved[], failed: Failed[]): Block[] {
  const provider = turn.services.models.writer?.provider ?? "";
  const lines = [
    ...failed.map(({ name, error }) => compareWords.leftOut(name, error.wording)),
    ...papers.flatMap((shelved) => {
      const files = filesToRead(shelved);
      return [
        ...(shelved.paper.retracted ? [compareWords.retracted(shelved.title)] : []),
        ...(files[0]?.role === "abstract" ? [compareWords.abstractOnly(shelved.title)] : []),
        ...(withheld(turn, files).length > 0 ? [compareWords.withheld(shelved.title, provider)] : []),
      ];
    }),
  ];
  return lines.map((line) => context(...prose(turn.say(line))));
}

async function post(turn: Turn, task: Task, comparison: Comparison, papers: Shelved[], failed: Failed[]) {
  const { db, outbox } = turn.services;
  const { card, thread } = task;
  const { blocks, files, result } = await renderComparison(comparison, turn.request.language);
  // Someone may have removed a file while the model worked.
  const fileIds = papers.flatMap(fileIdsOf);
  const held = (await papersById(turn, idsOf(papers))).flatMap((shelved) => shelved.files.map(({ fileId }) => fileId));
  if (fileIds.some((fileId) => !held.includes(fileId))) throw new CarrelError("not_found", compareWords.removed);
  turn.signal.throwIfAborted();

  const title = turn.say(comparisonWords.title(papers.length));
  const where = thread.thread === card.place.thread ? [] : [context(turn.say(compareWords.inThread))];
  const summary = [
    paragraph(bold(title)),
    list(papers.map((one) => [titleSpan(one)])),
    ...caveats(turn, papers, failed),
  ];
  await outbox.show({ ...card, fileIds }, { blocks: [...summary, ...where] });
  const failures = failed.map(({ name, error: { code, message } }) => ({ paper: name, error: { code, message } }));
  await outbox.post(
    { ...turn.envelope({ place: thread, fileIds }), key: `${card.key} table` },
    {
      blocks: [...blocks, ...files.map((file): Block => ({ kind: "file", ...file }))],
      threadTitle: title,
      result: { ...result, failed: failures },
    },
  );
  await updateConversation(db, thread, { focus: idsOf(papers), focusIsLoose: false, focusedAt: new Date() });
}

async function work(turn: Turn, task: Task, report: (step: Phrase) => void) {
  const { dimensions, firstRequestId, order = [] } = task;
  const targets = [...task.paperIds, ...task.outside].sort(
    (a, b) => order.indexOf(nameOf(a)) - order.indexOf(nameOf(b)),
  );
  let done = 0;
  const outcomes = await inParallel(targets, async (target) => {
    const outcome = await fill(turn, task, target);
    report(compareWords.comparing(++done, targets.length));
    return outcome;
  });
  const failed = outcomes.filter((one) => "error" in one);
  // An arXiv id and a DOI may turn out to be one paper.
  const filled = [...new Map(outcomes.flatMap((one) => ("row" in one ? [[one.row.paperId, one]] : []))).values()];
  if (filled.length < 2) {
    const reasons = failed.map(({ name, error }) => compareWords.leftOut(name, error.wording));
    const temporary = failed.some(({ error }) => error.temporary);
    throw new CarrelError("too_few_papers", compareWords.tooFewLeft(reasons), { temporary });
  }
  report(compareWords.relating);
  const rows = filled.map(({ row }) => row);
  // Only rows whose files went to the model are shown to it again.
  const env = { ...workflowEnv(turn, []), requestId: firstRequestId };
  const findings = await findFindings(env, rows, { dimensions, language: turn.request.language });
  return { comparison: { dimensions, papers: rows, findings }, papers: filled.map(({ shelved }) => shelved), failed };
}

export function enqueueComparison({ services, request, tags }: Turn, task: Task): Promise<void> {
  return services.queue.enqueue(compareJob, { request, task }, { key: `${request.id} ${task.card.key}`, tags });
}

export const retryCompareAction: Action<Task> = {
  name: "compare.retry",
  async run(turn, task) {
    const step = compareWords.comparing(0, task.paperIds.length + task.outside.length);
    await turn.services.outbox.show(task.card, { ...notice(turn.say(step)), working: true });
    await enqueueComparison(turn, task);
  },
};

export const compareJob: Job<Services, { request: Request; task: Task }> = {
  name: "compare",
  concurrency: ({ settings }) => settings.CARREL_READS_AT_ONCE,

  async run(services, { request, task }, { signal }) {
    const turn = new Turn(services, request, signal);
    const progress = showProgress(services, task.card.key);
    const report = (step: Phrase): void => progress.report(turn.say(step));
    const { comparison, papers, failed } = await work(turn, task, report).finally(() => progress.close());
    await post(turn, task, comparison, papers, failed);
    return undefined;
  },

  async giveUp(services, { request, task }, error) {
    const turn = new Turn(services, request);
    const retry = { label: chatWords.tryAgain, action: retryCompareAction, data: task, onlyFor: request.personId };
    const mayRetry = isWorthRetrying(explain(error, request.id));
    const buttons = mayRetry ? [await turn.button({ ...retry, onceIn: `${request.id} ${task.card.key}` })] : [];
    await reportFailure(turn, error, { envelope: task.card, buttons });
  },
};
