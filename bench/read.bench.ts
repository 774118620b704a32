import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startBenchCarrel } from "./support/carrel.ts";
import { median } from "./support/figures.ts";
import { isOnPage, modelTime, pagesByPoppler } from "./support/reading.ts";

const LATENCY_MS = 500;
const CONTEXT_TOKENS = 32_000;
const QUIET_MS = 3000;
const SHORT_PAGES = 15;

export default async function run({ data }) {
  const { chat, model, services, stop } = await startBenchCarrel({
    latencyMs: LATENCY_MS,
    contextTokens: CONTEXT_TOKENS,
  });
  const { channel } = chat;
  const [user] = chat.users;
  const rows = [];
  const misses = [];

  async function callsDuring(action) {
    const before = model.calls.length;
    await action();
    await services.queue.idle();
    return model.calls.slice(before);
  }

  for (const name of readdirSync(join(data, "papers")).filter((file) => file.endsWith(".pdf"))) {
    const path = join(data, "papers", name);
    const pages = pagesByPoppler(path);
    if (pages.join("").length < 200) continue;
    const upload = { user, channel, files: [{ name, bytes: readFileSync(path) }] };
    // Slack allows a short burst and then a post a second, which the last paper has used up.
    await sleep(QUIET_MS);
    const seen = new Set(chat.messages().map(({ id }) => id));
    const isNew = ({ id }) => !seen.has(id);
    let [firstReplyMs, noteMs, note] = [];
    const calls = await callsDuring(async () => {
      const startedAt = performance.now();
      const said = chat.say(upload);
      await chat.waitFor(isNew);
      firstReplyMs = performance.now() - startedAt;
      await said;
      while (!note && (await services.queue.countOpen()) > 0) {
        await sleep(10);
        note = chat.messages().find((message) => isNew(message) && message.buttons.includes("Save"));
      }
      note ??= chat.messages().find((message) => isNew(message) && message.buttons.includes("Save"));
      noteMs = performance.now() - startedAt;
    });
    if (!note) {
      misses.push({ name, failure: chat.messages().findLast(isNew).text });
      continue;
    }
    const stored = await services.db.collection("notes").findOne({}, { sort: { writtenAt: -1 } });
    const citations = [...stored.note.summary, ...Object.values(stored.note.parts).flat()].flatMap(
      (claim) => claim.citations,
    );
    misses.push(
      ...citations.filter((citation) => !isOnPage(pages, citation)).map(({ page, quote }) => ({ name, page, quote })),
    );
    const question = `What does it say about ${citations.at(-1).quote.slice(0, 60)}?`;
    const { roundTrips, busyMs } = modelTime(calls);
    rows.push({
      name,
      pages: pages.length - 1,
      citations: citations.length,
      distinctPages: new Set(citations.map(({ page }) => page)).size,
      firstReplyMs: Math.round(firstReplyMs),
      ownMs: Math.round(noteMs - busyMs),
      roundTrips,
      followUpCalls: (await callsDuring(() => chat.say({ user, channel, thread: note.thread, text: question }))).length,
      repeatCalls: (await callsDuring(() => chat.say(upload))).length,
    });
  }
  await stop();

  console.table(rows);
  for (const miss of misses) console.log("Not found by pdftotext:", JSON.stringify(miss));
  const short = rows.filter(({ pages }) => pages <= SHORT_PAGES);
  const column = (name, from = rows) => from.map((row) => row[name]);
  return {
    papers: rows.length,
    failedPapers: misses.filter(({ failure }) => failure).length,
    citations: column("citations").reduce((sum, count) => sum + count, 0),
    notFoundByPdftotext: misses.filter(({ quote }) => quote).length,
    medianCitations: median(column("citations")),
    medianDistinctPages: median(column("distinctPages")),
    maxFirstReplyMs: Math.max(...column("firstReplyMs")),
    shortPapers: short.length,
    maxRoundTrips: Math.max(...column("roundTrips", short)),
    medianOwnMs: median(column("ownMs", short)),
    maxOwnMs: Math.max(...column("ownMs", short)),
    maxRepeatCalls: Math.max(...column("repeatCalls")),
    maxFollowUpCalls: Math.max(...column("followUpCalls")),
  };
}
