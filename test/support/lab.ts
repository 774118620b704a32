import { startCarrel } from "./carrel.ts";
import { SAMPLE, samplePaper } from "./pdf-fixtures.ts";
import { startSlack } from "./slack/start-slack.ts";

export const ARXIV_ID = "2401.00001";
export const isNote = (message) => message.buttons.includes("Save") || message.buttons.includes("保存");

/** A Slack workspace with Carrel in it, and the sample paper on arXiv. */
export async function startLab({ model = "honest", env = {}, embeddings = undefined, at = undefined } = {}) {
  const chat = await startSlack();
  const carrel = await startCarrel({ platform: chat, model, env, embeddings, at });
  const pdf = await samplePaper();
  carrel.papers.addArxiv({ id: ARXIV_ID, title: SAMPLE.title, authors: SAMPLE.authors, pdf });
  const [admin, user, colleague] = chat.users;
  const { channel } = chat;

  /** Does something, waits until Carrel has finished with it, and gives the messages that are new or changed. */
  async function after(action) {
    const before = new Set(chat.messages().map((message) => JSON.stringify([message.id, message.edits])));
    await action();
    await carrel.idle();
    return chat.messages().filter((message) => !before.has(JSON.stringify([message.id, message.edits])));
  }

  return {
    chat,
    carrel,
    pdf,
    admin,
    user,
    colleague,
    channel,
    after,
    command: (name, text = "", where = {}) => after(() => chat.command({ user, channel, name, text, ...where })),
    say: (text, where = {}) => after(() => chat.say({ user, channel, text, ...where })),
    press: (message, label, who = user) => after(() => chat.press({ user: who, message, label })),
    drop: (name, bytes, where = {}) => after(() => chat.say({ user, channel, files: [{ name, bytes }], ...where })),
    /** Where one person talks to Carrel alone. */
    dm: (who = user) => ({ user: who, channel: chat.direct(who) }),
    rows: (collection, filter = {}) => carrel.services.db.collection(collection).find(filter).toArray(),
  };
}

export const textOf = (messages) => messages.map(({ text }) => text).join("\n");
