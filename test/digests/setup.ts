import { startCarrel } from "../support/carrel.ts";
import { samplePaper } from "../support/pdf-fixtures.ts";

export const isItem = (message) => !message.thread && message.buttons.some((label) => label.startsWith("👎"));
export const idOfItem = (message) => message.links[0].split("/abs/")[1];

export const TOPICS = {
  context: ["Long-Context Inference", "We propose an efficient cache for long-context inference."],
  speech: ["Speech Recognition", "We study speech recognition with noisy audio and accents."],
  poetry: ["Poetry Translation", "We present a corpus of translated poetry with rhyme and metre."],
};

let serial = 0;

/** A made-up paper on one of the topics, with a title and an id of its own. */
export function paperOn(topic, more = {}) {
  const [title, abstract] = TOPICS[topic];
  const id = `2610.${String(++serial).padStart(5, "0")}`;
  return { id, title: `${title} ${serial}`, abstract: `Much is unknown. ${abstract}`, ...more };
}

/** Carrel on one platform, with a clock that stands still at `at`. */
export async function startDigests(chat, { env = {}, ...options }) {
  const settings = { CARREL_REQUESTS_PER_MINUTE: "1000", CARREL_DIGEST_ZONE: "America/New_York", ...env };
  const carrel = await startCarrel({ platform: chat, env: settings, ...options });
  const [admin] = chat.users;

  /** The messages that an action brings. */
  async function after(action) {
    const before = new Set(chat.messages().map(({ id, channel }) => `${channel} ${id}`));
    await action();
    await carrel.idle();
    return chat.messages().filter(({ id, channel }) => !before.has(`${channel} ${id}`));
  }

  const command = (name, text, where = {}) =>
    after(() => chat.command({ user: admin, channel: chat.channel, name, text, ...where }));
  return {
    carrel,
    after,
    command,
    digest: async (text, where = {}) => (await command("digest", text, where)).map((one) => one.text).join("\n"),
    tick: (time) => after(() => carrel.tick(time)),
    current: (message) => chat.messages().find(({ id }) => id === message.id),
    requests: (name) => carrel.papers.requests.filter(({ service }) => service === name),
    rows: (name, filter = {}) => carrel.services.db.collection(name).find(filter).toArray(),
    async publish(item) {
      carrel.papers.addArxiv({ id: idOfItem(item), title: "Any Title", pdf: await pdf() });
    },
  };
}

let sample: Promise<Uint8Array> | undefined;
const pdf = () => (sample ??= samplePaper());
