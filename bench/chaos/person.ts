import { setTimeout as sleep } from "node:timers/promises";
import { errands } from "./errands.ts";
import { isExplanation } from "./verdict.ts";

const TWICE_SHARE = 0.15;
/** Slack sends an event again if it has had no acknowledgement after this long, and later ones may then overtake it. */
const PROMPT_MS = 2900;

/** Has one person go through their errands, and returns what `judge` needs. */
export async function visit({ platform, number, luck, run, poisoned }) {
  const isDirect = luck.fraction() < 0.5;
  const where = platform.place(number, isDirect);
  const seen = () => platform.seen(where.channel);
  const steps = [];
  const uploads = luck.fraction() < 0.5;
  for await (const wanted of errands({ number, where, isDirect, uploads, poisoned, papers: run.papers, seen })) {
    if (!poisoned && run.acknowledged >= run.wanted) break;
    const step = { requests: [], before: new Set(seen().map(({ id }) => id)) };
    steps.push(step);
    for (const request of wanted) {
      const twice = luck.fraction() < TWICE_SHARE;
      const sentAt = Date.now();
      const wasAcknowledged = await platform.send(request.kind, request.action, twice);
      const isPrompt = platform.chat.platform !== "slack" || Date.now() - sentAt < PROMPT_MS;
      step.requests.push({ ...request, wasAcknowledged, isPrompt });
      run.deliveredTwice += Number(twice);
      run.acknowledged += Number(wasAcknowledged());
    }
    const owed = () => step.requests.filter(({ wasAcknowledged }) => wasAcknowledged());
    const hasEnded = () => {
      const fresh = seen().filter(({ id }) => !step.before.has(id));
      return owed().filter(({ isResult }) => !fresh.some(isResult)).length <= fresh.filter(isExplanation).length;
    };
    for (const until = Date.now() + run.patienceMs; !hasEnded() && Date.now() < until; ) await sleep(150);
    // What was not acknowledged may still be answered, and its explanation would be taken for a later step's.
    if (!hasEnded() || owed().length < wanted.length) break;
  }
  return { platform: platform.chat.platform, where, steps, seen };
}
