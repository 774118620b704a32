import { setTimeout as sleep } from "node:timers/promises";
import { chatWords } from "../../src/wording/chat.ts";
import { SAMPLE, samplePaper } from "../../test/support/pdf-fixtures.ts";
import { startSlack } from "../../test/support/slack/start-slack.ts";
import { BOT_USER, USERS } from "../../test/support/slack/workspace.ts";

const PEOPLE = 500;
const CHANNELS = 50;
const STEPPING_BACK = chatWords.steppingBack.en.slice(0, 20);
const ARXIV_ID = "2401.00001";
/** The stand-in searches its messages one by one, so it forgets those that nothing will refer to again. */
const REMEMBERED_S = 180;

/** A Slack workspace with Slack's own rate limits, in which ten people share each channel. */
export async function startInstitute(papers) {
  const chat = await startSlack({ paceFactor: 1 });
  const { workspace } = chat;
  papers.addArxiv({ id: ARXIV_ID, title: SAMPLE.title, authors: SAMPLE.authors, pdf: await samplePaper() });
  const channels = Array.from({ length: CHANNELS }, (_, at) => {
    const channel = `C${1000 + at}`;
    return { channel, lunch: workspace.add({ user: USERS[0], channel, text: "Lunch?", isKept: true }).ts };
  });
  const people = Array.from({ length: PEOPLE }, (_, at) => ({ user: `U${1000 + at}`, ...channels[at % CHANNELS] }));
  for (const { user, channel } of people) {
    USERS.push(user);
    workspace.joined.add(channel).add(chat.direct(user));
  }

  const awaited = new Map();
  const { echo } = workspace;
  workspace.echo = (event) => {
    const { user, thread_ts, text } = event.message ?? event;
    if (user === BOT_USER && text !== "Looking…") awaited.get(thread_ts)?.(text);
    return echo(event);
  };
  let asked = 0;
  const forgetting = setInterval(() => {
    const isOld = ({ ts, isKept }) => !isKept && Number(ts) < Date.now() / 1000 - REMEMBERED_S;
    for (const { id } of workspace.messages.filter(isOld).flatMap(({ files }) => files)) workspace.files.delete(id);
    workspace.messages = workspace.messages.filter((message) => !isOld(message));
    workspace.calls.length = 0;
  }, 5000);

  const paperThreads = new Map();
  const talk = ({ user, channel }, text = "I would have used a larger model.") =>
    chat.say({ user, channel, thread: paperThreads.get(channel), text });
  const until = async (count, isWanted) => {
    while (chat.messages().filter(isWanted).length < count) await sleep(500);
    return chat.messages().filter(isWanted);
  };

  return {
    chat,
    people,
    talk,
    /** Puts one paper on each channel's shelf. Two people speak in its thread, so Carrel only listens there. */
    async stock() {
      for (const { user, channel } of people.slice(0, CHANNELS))
        await chat.command({ user, channel, name: "read", text: ARXIV_ID });
      for (const { channel, thread } of await until(CHANNELS, ({ buttons }) => buttons.includes("Save"))) {
        paperThreads.set(channel, thread);
        workspace.messages.find(({ ts }) => ts === thread).isKept = true;
      }
      for (const person of people.slice(0, 2 * CHANNELS)) await talk(person, "Thanks!");
      await until(CHANNELS, ({ text }) => text.startsWith(STEPPING_BACK));
    },
    /** No two questions are alike, so none is answered from the cache. `answered` says whether the answer is right. */
    ask({ user, channel }) {
      const text = `What batch size do they train with, in run ${++asked}?`;
      const acknowledged = chat.say({ user, channel, text, mention: true });
      const { ts } = workspace.messages.at(-1);
      const answered = new Promise((resolve) => awaited.set(ts, resolve))
        .then((answer) => answer.includes("batch size of 256"))
        .finally(() => awaited.delete(ts));
      return { acknowledged, answered };
    },
    close() {
      clearInterval(forgetting);
      return chat.close();
    },
  };
}
