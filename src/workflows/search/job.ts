import type { Card } from "../../chat/cards.ts";
import { explain, reportFailure } from "../../chat/failure.ts";
import { type Request, Turn } from "../../chat/turn.ts";
import { whileWorking } from "../../chat/working-sign.ts";
import type { Action } from "../../commands/command.ts";
import { CarrelError } from "../../errors.ts";
import type { Shelved } from "../../library/shelf.ts";
import type { Services } from "../../services.ts";
import type { Job } from "../../storage/job.ts";
import { chatWords } from "../../wording/chat.ts";
import { literatureWords } from "../../wording/search.ts";
import type { Found } from "./found.ts";
import { keepList, listById, openThread, type Page } from "./last-search.ts";
import { type Relating, showRelated } from "./related.ts";
import { showSearch } from "./search-card.ts";
import { showTrace, type Tracing } from "./trace/card.ts";
import type { Viewer } from "./viewer.ts";

/** Jobs and buttons store it, so it keeps its form. */
export type Task = { search: Page } | { related: Relating } | { trace: Tracing };

/** A card of numbered papers, not yet posted. */
export interface Shown {
  card: Card;
  papers: Found[];
  /** The library papers that it tells of. */
  held: Shelved[];
}

const LABEL = "reply";

export function startTask({ services, request, tags }: Turn, task: Task): Promise<void> {
  return services.queue.enqueue(searchJob, { request, task }, { key: `${request.id} search`, tags });
}

/** The search is kept at once, so that one amended before its results have come is the one that is amended. */
export async function startSearch(turn: Turn, page: Page): Promise<void> {
  await keepList(turn, LABEL, [], page);
  await startTask(turn, { search: page });
}

export const taskAction: Action<Task> = { name: "search.run", run: startTask };

export const moreAction: Action<{ listId: string }> = {
  name: "search.more",
  async run(turn, { listId }) {
    const next = (await listById(turn, listId))?.next;
    if (!next) throw new CarrelError("not_found", literatureWords.searchForgotten(turn.commandLine("search")));
    await startSearch(turn, next);
  },
};

function show(viewer: Viewer, task: Task): Promise<Shown> {
  if ("search" in task) return showSearch(viewer, task.search);
  return "related" in task ? showRelated(viewer, task.related) : showTrace(viewer, task.trace);
}

export const searchJob: Job<Services, { request: Request; task: Task }> = {
  name: "search",
  concurrency: ({ settings }) => settings.CARREL_READS_AT_ONCE,

  async run(services, { request, task }, { signal }) {
    const turn = new Turn(services, request, signal);
    const viewer = { turn, label: LABEL, mayShow: () => true };
    const { card, held } = await whileWorking(turn, LABEL, () => show(viewer, task));
    signal.throwIfAborted();
    const fileIds = held.flatMap(({ files }) => files.map(({ fileId }) => fileId));
    await openThread(turn, await services.outbox.show(turn.envelope({ label: LABEL, fileIds }), card));
    return undefined;
  },

  async giveUp(services, { request, task }, error) {
    const turn = new Turn(services, request);
    const retry = { label: chatWords.tryAgain, action: taskAction, data: task, onceIn: request.id };
    const buttons = explain(error, request.id).temporary ? [await turn.button(retry)] : [];
    await reportFailure(turn, error, { buttons });
  },
};
