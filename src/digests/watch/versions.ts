import { DeliveryError } from "../../chat/adapter.ts";
import type { Card } from "../../chat/cards.ts";
import { conversationKey } from "../../chat/events.ts";
import type { Document } from "../../documents/document.ts";
import { CarrelError } from "../../errors.ts";
import { loadDocument } from "../../library/files.ts";
import { holdings } from "../../library/holdings.ts";
import { papers } from "../../library/papers.ts";
import type { Services } from "../../services.ts";
import { defineCollection, EXPIRY_INDEX, inDays } from "../../storage/collections.ts";
import { type Job, PRIORITY } from "../../storage/job.ts";
import { dayIn } from "../timetable.ts";
import { type Comparison, type News, versionCard, withdrawalCard } from "./cards.ts";
import { changesBetween } from "./changes.ts";
import { findWatchers, languageFor, type Watcher } from "./watchers.ts";

const IDS_A_REQUEST = 100;
/** So many papers failing in a row is an outage, which more requests would only prolong. */
const MOST_FAILURES_IN_A_ROW = 5;
const WITHDRAWAL = /withdr[ae]w/i;

const today = ({ now }: Services): string => dayIn(now(), "UTC");

/** Failures that trying again will not mend give nothing. */
function unlessLasting(error: unknown): undefined {
  if (error instanceof CarrelError && !error.temporary) return undefined;
  throw error;
}

/** A comment may speak of a withdrawal from a conference, or give a reason without the word. The PDF decides. */
async function fetchVersion({ sources }: Services, { arxivId, version }: News, signal: AbortSignal) {
  try {
    const { pdf } = await sources.fetchPaper({ kind: "arxiv", id: arxivId, version }, signal);
    return { withdrawn: false, bytes: pdf?.bytes };
  } catch (error) {
    const withdrawn = error instanceof CarrelError && error.code === "withdrawn";
    // With no PDF and no word from the API on why, it is too early to say either.
    if (error instanceof CarrelError && error.code === "no_pdf" && error.cause) throw error.cause;
    return { withdrawn, bytes: unlessLasting(error) };
  }
}

async function tell(services: Services, { holding, place, held }: Watcher, news: News, card: Card): Promise<void> {
  // A shelf and its readers' libraries often share one thread, which the key tells once.
  const key = `watch ${conversationKey(place)} ${news.arxivId}v${news.version}`;
  const envelope = { key, place, requestId: key, owner: holding.owner, fileIds: held ? [held.fileId] : [] };
  try {
    await services.outbox.post(envelope, card);
  } catch (error) {
    if (!(error instanceof DeliveryError && ["gone", "forbidden", "rejected"].includes(error.fault))) throw error;
    services.log.warn({ key, err: error, recovery: "leave it unsaid" }, "a thread could not be told of a paper");
  }
}

async function watchPaper(services: Services, news: News, behind: Watcher[], suspect: boolean, signal: AbortSignal) {
  const { db, outbox, parser } = services;
  // A record that was imported without a version has nothing to be newer than, so the first look only takes note.
  const matters = suspect || behind.some(({ known }) => known > 0);
  const { withdrawn, bytes } = matters ? await fetchVersion(services, news, signal) : { withdrawn: false };
  let parsing: Promise<Document> | undefined;
  async function compare({ held }: Watcher): Promise<Comparison | undefined> {
    if (!held || !bytes) return undefined;
    parsing ??= parser.parse(bytes, { name: news.title, signal });
    const after = await parsing;
    return { since: held.version, changes: changesBetween(await loadDocument(services, held.fileId, signal), after) };
  }
  const failures: unknown[] = [];
  for (const watcher of behind) {
    const { holding, place, known } = watcher;
    try {
      const language = (withdrawn || (holding.starred && known > 0)) && (await languageFor(services, watcher));
      if (language) {
        const read = outbox.adapter(place).commandLine("read", place);
        const card = withdrawn
          ? withdrawalCard(news, language)
          : versionCard(news, await compare(watcher).catch(unlessLasting), read, language);
        await tell(services, watcher, news, card);
      }
      await holdings(db).updateOne({ _id: holding._id }, { $set: { watchedVersion: news.version } });
    } catch (error) {
      failures.push(error);
    }
  }
  if (failures.length > 0) throw failures[0];
}

/** Says whether every paper could be looked at. What was not stays due, as each holding records its own progress. */
async function watchAll(services: Services, signal: AbortSignal): Promise<boolean> {
  const watchers = await findWatchers(services);
  const ids = [...watchers.keys()];
  let [whole, failuresInARow] = [true, 0];
  for (let start = 0; start < ids.length; start += IDS_A_REQUEST) {
    const entries = await services.sources.latestOnArxiv(ids.slice(start, start + IDS_A_REQUEST), signal);
    for (const { record, comment } of entries) {
      const { arxivId = "", arxivVersion: version = 1, title, abstract } = record;
      const behind = watchers.get(arxivId)?.filter(({ known }) => known < version) ?? [];
      if (behind.length === 0) continue;
      try {
        const suspect = WITHDRAWAL.test(`${comment} ${abstract}`);
        await watchPaper(services, { arxivId, version, title, comment }, behind, suspect, signal);
        failuresInARow = 0;
      } catch (error) {
        signal.throwIfAborted();
        services.log.warn({ arxivId, err: error, recovery: "try again in an hour" }, "a paper could not be watched");
        if (++failuresInARow === MOST_FAILURES_IN_A_ROW) return false;
        whole = false;
      }
    }
  }
  return whole;
}

/** The days on which every paper was looked at. */
const watchedDays = defineCollection<{ _id: string; expiresAt: Date }>("watchedDays", [EXPIRY_INDEX]);

const doneToday = async (services: Services): Promise<boolean> =>
  (await watchedDays(services.db).findOne({ _id: today(services) })) !== null;

export const watchJob: Job<Services, undefined> = {
  name: "watch.versions",
  concurrency: () => 1,
  async run(services, _, { signal }) {
    const day = { _id: today(services) };
    if ((await doneToday(services)) || !(await watchAll(services, signal))) return undefined;
    await watchedDays(services.db).updateOne(day, { $set: { expiresAt: inDays(2) } }, { upsert: true });
    return undefined;
  },
  giveUp: async ({ log }, _, error) =>
    log.warn({ err: error, recovery: "try again in an hour" }, "the version watch stopped"),
};

/** Once a day, and again each hour until that has worked. */
export async function enqueueWatch(services: Services): Promise<void> {
  if ((await doneToday(services)) || !(await papers(services.db).findOne({ keys: /^arxiv:/ }))) return;
  const hour = services.now().toISOString().slice(0, 13);
  await services.queue.enqueue(watchJob, undefined, { key: hour, priority: PRIORITY.bulk });
}
