import { type Block, bold, paragraph } from "../../chat/cards.ts";
import { reportFailure } from "../../chat/failure.ts";
import { type Request, Turn } from "../../chat/turn.ts";
import { shortened } from "../../citations/render.ts";
import type { Services } from "../../services.ts";
import type { Job } from "../../storage/job.ts";
import { screenWords } from "../../wording/screen.ts";
import { previewImport } from "../import/index.ts";
import { previewCard } from "../import/report.ts";
import { smallPrint } from "./cards.ts";
import { type Estimate, estimateFiles, estimatePapers, estimateWords } from "./estimate.ts";
import { papersOf } from "./inputs.ts";
import { articlesOf } from "./reach.ts";
import { leftToRead } from "./round-one.ts";
import type { Run, Wish } from "./store.ts";

const CRITERIA_CHARACTERS = 200;

async function post(turn: Turn, { criteria }: Wish, estimate: Estimate, about: Block[] = []): Promise<void> {
  const blocks = [
    paragraph(bold(turn.say(screenWords.dryRun)), shortened(criteria, CRITERIA_CHARACTERS)),
    ...about,
    ...smallPrint(turn, [...estimateWords(turn, estimate), screenWords.nothingDone]),
  ];
  await turn.reply({ blocks, result: { stage: "dry-run", estimate } });
}

/** Looking into every PDF is too slow for a command. */
export const dryRunJob: Job<Services, { request: Request; wish: Wish }> = {
  name: "screen.dry-run",
  concurrency: () => 1,
  async run(services, { request, wish }, { signal }) {
    const turn = new Turn(services, request, signal);
    const preview = await previewImport(turn, wish.inputs.files);
    const estimate = estimateFiles(turn, wish, preview);
    const guess = smallPrint(turn, [estimate.isGuess && screenWords.guessed]);
    await post(turn, wish, estimate, [...previewCard(turn, preview).blocks, ...guess]);
    return undefined;
  },
  giveUp: (services, { request }, error) => reportFailure(new Turn(services, request), error),
};

/** For a run that has begun, the estimate is of the articles that are left. */
export async function dryRun(turn: Turn, { criteria, inputs, model }: Wish, run: Run | undefined): Promise<void> {
  const { services, request, tags } = turn;
  const wish = { criteria, inputs, model };
  if (!run?.isListed && inputs.files.length > 0)
    return services.queue.enqueue(dryRunJob, { request, wish }, { key: request.id, tags });
  const left = run?.isListed && leftToRead({ turn, run }, await articlesOf(services.db, await turn.scope(), run));
  const papers = left ? left.map(({ shelved }) => shelved) : await papersOf(turn, wish);
  return post(turn, wish, estimatePapers(turn, wish, papers));
}
