import { setTimeout as sleep } from "node:timers/promises";
import { median, percentile } from "../support/figures.ts";
import { coresBetween } from "./processes.ts";

const EVENTS_A_SECOND = 50;
const EVENTS_A_PDF = 750;
/**
 * Of every 20 events. `talk` is in a paper's thread, so it is stored and routed. An `aside` is in a thread where Carrel
 * has no part, and like chatter and reactions it is not stored.
 */
const MIXES = {
  usual: { chatter: 4, reaction: 6, aside: 4, talk: 4, command: 1, question: 1 },
  busy: { reaction: 7, talk: 9, command: 3, question: 1 },
};
const UNSTORED = ["chatter", "reaction", "aside"];
/** The last quarter against the second, as the first is spent warming up. */
const FLAT = 1.1;
const LAST_ANSWERS_MS = 60_000;

const spread = (values) => ({
  p50: Math.round(median(values)),
  p99: Math.round(percentile(values, 0.99)),
  most: Math.round(percentile(values, 1)),
});

/** Sends events on a fixed schedule, whatever Carrel does, and times each from when it was due. */
export async function steadyLoad({ institute, luck, pdfs, minutes, usage, db, mix }) {
  const kinds = Object.entries(MIXES[mix]).flatMap(([kind, share]) => Array(share).fill(kind));
  const { chat, people } = institute;
  const [acks, storedAcks, answers, answering, readings] = [[], [], [], [], []];
  let [dropped, refused] = [0, 0];
  const send = {
    chatter: ({ user, channel }) => chat.say({ user, channel, text: "Who has the seminar room?" }),
    aside: ({ user, channel, lunch }) => chat.say({ user, channel, thread: lunch, text: "Noon suits me." }),
    talk: (person) => institute.talk(person),
    reaction: ({ user, lunch }) => chat.react({ user, message: lunch, emoji: "👍" }),
    command: ({ user, channel }) => chat.command({ user, channel, name: "library" }),
    question(person, dueAt) {
      const { acknowledged, answered } = institute.ask(person);
      answering.push(answered.then((isRight) => isRight && answers.push(performance.now() - dueAt)));
      return acknowledged;
    },
    pdf({ user }) {
      // A comment at its end makes each copy a new file, which has to be parsed.
      const bytes = Buffer.concat([pdfs[dropped % pdfs.length], Buffer.from(`\n%${dropped++}\n`)]);
      return chat.say({ user, channel: chat.direct(user), files: [{ name: "paper.pdf", bytes }] });
    },
  };

  const before = await usage();
  const reading = setInterval(() => usage().then((now) => readings.push(now)), 5000);
  const startedAt = performance.now();
  const events = minutes * 60 * EVENTS_A_SECOND;
  for (let sent = 0; sent < events; sent++) {
    const dueAt = startedAt + (sent * 1000) / EVENTS_A_SECOND;
    if (dueAt > performance.now()) await sleep(dueAt - performance.now());
    const kind = sent % EVENTS_A_PDF === 0 ? "pdf" : luck.one(kinds);
    send[kind](luck.one(people), dueAt)
      .catch(() => refused++)
      .then(() => {
        acks.push(performance.now() - dueAt);
        if (!UNSTORED.includes(kind)) storedAcks.push(acks.at(-1));
      });
  }
  clearInterval(reading);
  const cores = coresBetween(before, await usage(), minutes * 60);
  const openJobsAtEnd = await db.collection("jobs").countDocuments({ open: true });
  await Promise.race([Promise.all([...answering, sleep(4000)]), sleep(LAST_ANSWERS_MS)]);

  const quarter = (name, at) =>
    median(
      readings.slice((at * readings.length) / 4, ((at + 1) * readings.length) / 4).map((one) => one[name].megabytes),
    );
  const byQuarter = (name) => [name, [0, 1, 2, 3].map((at) => quarter(name, at))];
  const figures = {
    mix,
    minutes,
    events,
    unacknowledged: refused + chat.abandoned.length,
    ackMs: spread(acks),
    storedAckMs: spread(storedAcks),
    questions: answering.length,
    answered: answers.length,
    answerMs: spread(answers),
    pdfs: dropped,
    parsed: (await db.collection("files").countDocuments()) - 1,
    openJobsAtEnd,
    megabytesByQuarter: Object.fromEntries(["gateway", "workers", "parsers"].map(byQuarter)),
    cores,
  };
  const isFlat = (quarters) => quarters[3] <= FLAT * quarters[1];
  const { gateway, workers } = figures.megabytesByQuarter;
  const targets = {
    ackUnder250Ms: figures.storedAckMs.p99 < 250 && figures.unacknowledged === 0,
    memoryFlat: isFlat(gateway) && isFlat(workers),
    allServed: figures.answered === figures.questions && figures.parsed === dropped,
  };
  return { ...figures, targets };
}
