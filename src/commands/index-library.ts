import { type Card, context, notice, paragraph } from "../chat/cards.ts";
import { reportFailure } from "../chat/failure.ts";
import { type Request, Turn } from "../chat/turn.ts";
import { embedAll, indexAllWords } from "../retrieval/index/background.ts";
import { filesInReach } from "../retrieval/index/reach.ts";
import { embedderKey, fileTerms } from "../retrieval/index/rows.ts";
import type { Services } from "../services.ts";
import type { Job } from "../storage/job.ts";
import { indexingWords } from "../wording/search-index.ts";
import { summaries } from "../wording/summaries.ts";
import type { Command } from "./command.ts";

async function coverageCard(turn: Turn): Promise<Card> {
  const { db, encoders } = turn.services;
  const embedder = await encoders.embedder();
  const fileIds = [...(await filesInReach(db, await turn.scope())).keys()];
  const own = { _id: { $in: fileIds } };
  const byWords = await fileTerms(db).countDocuments(own);
  const byMeaning = embedder ? await fileTerms(db).countDocuments({ ...own, embeddedBy: embedderKey(embedder.id) }) : 0;
  const keptBack = embedder?.remote && byMeaning < byWords ? indexingWords.keptBack(embedder.provider) : undefined;
  const why = embedder ? keptBack : indexingWords.noEmbedder;
  const counts = paragraph(turn.say(indexingWords.done(fileIds.length, byWords, byMeaning)));
  return {
    blocks: why ? [counts, context(turn.say(why))] : [counts],
    result: { files: fileIds.length, byWords, byMeaning },
  };
}

export const finishIndexJob: Job<Services, { request: Request }> = {
  name: "index.finish",
  concurrency: () => 1,

  async run(services, { request }, { signal }) {
    const turn = new Turn(services, request, signal);
    await indexAllWords(services, signal);
    const failure = await embedAll(services, signal);
    if (failure) throw failure;
    await services.outbox.show(turn.envelope(), await coverageCard(turn));
    return undefined;
  },

  giveUp: (services, { request }, error) => reportFailure(new Turn(services, request), error),
};

/** A server does this by itself. It is for a terminal, whose commands exit before their embedding is done. */
export const indexLibrary: Command = {
  name: "index",
  summary: summaries.index,
  async run(turn) {
    const { request, services, tags } = turn;
    await turn.reply({ ...notice(turn.say(indexingWords.working)), working: true });
    await services.queue.enqueue(finishIndexJob, { request }, { key: request.id, tags });
  },
};
