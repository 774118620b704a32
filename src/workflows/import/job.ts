import { notice } from "../../chat/cards.ts";
import { explain, reportFailure } from "../../chat/failure.ts";
import { showProgress } from "../../chat/progress.ts";
import { type Request, Turn } from "../../chat/turn.ts";
import { CarrelError } from "../../errors.ts";
import type { Services } from "../../services.ts";
import { type Job, JobSetAside, PRIORITY } from "../../storage/job.ts";
import { importWords } from "../../wording/import.ts";
import type { ImportInput } from "./inputs.ts";
import { previewImport } from "./preview.ts";
import { importReport, previewCard } from "./report.ts";
import { runImport } from "./run.ts";
import { importItems } from "./store.ts";

interface Importing {
  request: Request;
  importId: string;
  /** How many of its items had got somewhere when this job was queued. */
  advanced: number;
}

function enqueue(turn: Turn, importId: string, advanced: number): Promise<void> {
  const { services, request, tags } = turn;
  const options = { key: `${request.id} ${advanced}`, tags, priority: PRIORITY.bulk };
  return services.queue.enqueue(importJob, { request, importId, advanced }, options);
}

export const importJob: Job<Services, Importing> = {
  name: "import",
  concurrency: ({ settings }) => settings.CARREL_IMPORTS_AT_ONCE,

  async run(services, { request, importId }, { signal }) {
    const turn = new Turn(services, request, signal);
    const progress = showProgress(services, turn.envelope().key);
    await runImport(turn, importId, ({ text }) => progress.report(text)).finally(() => progress.close());
    const { card, fileIds } = await importReport(turn, importId);
    await services.outbox.show(turn.envelope({ fileIds }), card);
    return undefined;
  },

  async giveUp(services, { request, importId, advanced }, error) {
    const turn = new Turn(services, request);
    const items = importItems(services.db);
    const now = await items.countDocuments({ importId, papers: { $exists: true } });
    const left = await items.countDocuments({ importId, step: { $ne: "done" } });
    // A long import outlives many restarts. It is set aside only if it gets no further between them.
    const standing = now + (await items.countDocuments({ importId, step: "done" }));
    if (error instanceof JobSetAside && standing > advanced) return enqueue(turn, importId, standing);
    const { code, wording } = explain(error, request.id);
    const isPartDone = now > 0 && left > 0;
    await reportFailure(
      turn,
      isPartDone ? new CarrelError(code, importWords.stopped(wording), { cause: error }) : error,
    );
  },
};

export const previewJob: Job<Services, { request: Request; inputs: ImportInput[] }> = {
  name: "import.preview",
  concurrency: () => 1,
  async run(services, { request, inputs }, { signal }) {
    const turn = new Turn(services, request, signal);
    await turn.reply(previewCard(turn, await previewImport(turn, inputs)));
    return undefined;
  },
  giveUp: (services, { request }, error) => reportFailure(new Turn(services, request), error),
};

export async function startImport(turn: Turn, importId: string): Promise<void> {
  await turn.reply({ ...notice(turn.say(importWords.starting)), working: true });
  await enqueue(turn, importId, 0);
}
