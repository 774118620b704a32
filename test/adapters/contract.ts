import { describe, expect, test } from "vitest";
import { chatWords } from "../../src/wording/chat.ts";
import { startCarrel } from "../support/carrel.ts";
import type { Driver } from "../support/driver.ts";
import { SAMPLE, samplePaper } from "../support/pdf-fixtures.ts";

const ARXIV_ID = "2401.01234";
const ABSTRACT_PAGE = `arxiv.org/abs/${ARXIV_ID}`;
const NOTE_BUTTONS = ["Ask", "Save", "Reject", "Redo", "Translate"];
const QUESTION = "What is the weight of the balancing loss?";
const ANSWER = "weight 0.01";

const isNote = (message) => message.buttons.includes("Translate");

/** What Carrel does on every platform, seen only through a driver. */
export function adapterContract(name: string, startDriver: () => Promise<Driver>) {
  async function lab(record = {}) {
    const chat = await startDriver();
    const carrel = await startCarrel({ platform: chat, model: "honest" });
    const pdf = await samplePaper();
    const { title, authors } = SAMPLE;
    carrel.papers.addArxiv({ id: ARXIV_ID, title, authors, abstract: SAMPLE.abstract.join(" "), pdf, ...record });
    const { channel, users } = chat;
    const [, user, colleague] = users;

    /** Does something, and returns the messages that Carrel has added by the time it is done. */
    async function repliesTo(action) {
      const before = new Set(chat.messages().map(({ id }) => id));
      await action();
      await carrel.idle();
      return chat.messages().filter(({ id }) => !before.has(id));
    }

    const askToRead = () => chat.command({ user, channel, name: "read", text: ARXIV_ID });

    async function finishedNote() {
      await chat.waitFor(isNote);
      await carrel.idle();
      return chat.messages().find(isNote);
    }

    function expectOneCardAndNote() {
      const cards = chat.messages().filter((message) => !message.thread && !message.privateTo);
      expect(cards.map((card) => card.text)).toEqual([expect.stringContaining(title)]);
      expect(chat.messages().filter(isNote)).toMatchObject([{ channel, thread: cards[0].id }]);
      return cards[0];
    }

    const read = () => askToRead().then(finishedNote);
    return {
      chat,
      carrel,
      pdf,
      channel,
      user,
      colleague,
      repliesTo,
      askToRead,
      finishedNote,
      read,
      expectOneCardAndNote,
    };
  }

  describe(`the adapter contract: ${name}`, () => {
    test("/read gives one card and a note in its thread, once however often it is delivered", async () => {
      const { chat, repliesTo, askToRead, finishedNote, expectOneCardAndNote } = await lab();
      await askToRead();
      await chat.redeliverLast();
      const note = await finishedNote();
      expect(await repliesTo(chat.redeliverLast)).toEqual([]);

      const card = expectOneCardAndNote();
      for (const words of [...SAMPLE.authors, "sparse router"]) expect(card.text).toContain(words);
      expect(card.links).toContainEqual(expect.stringContaining(ABSTRACT_PAGE));
      expect(note.buttons).toEqual(NOTE_BUTTONS);
      const thread = chat.messages().filter((message) => message.thread === card.id);
      expect(thread.map((message) => message.text).join("\n")).toMatch(/Method.*Results.*31\.4 BLEU/s);
      expect(thread.flatMap((message) => message.links)).toContainEqual(expect.stringContaining("#page=2"));
    });

    test("a dropped PDF is read, and the question sent with it is answered", async () => {
      const { chat, pdf, user, channel, finishedNote } = await lab();
      await chat.say({ user, channel, text: QUESTION, files: [{ name: "paper.pdf", bytes: pdf }] });
      const note = await finishedNote();
      await chat.waitFor(SAMPLE.title);
      const answer = await chat.waitFor((message) => !isNote(message) && message.text.includes(ANSWER));
      expect(note.thread).toBeDefined();
      expect(answer.thread).toBe(note.thread);
    });

    test("a follow-up is answered, until a second person joins the thread", async () => {
      const { chat, user, colleague, channel, repliesTo, read } = await lab();
      const { thread } = await read();
      const say = (who, text, mention = false) =>
        repliesTo(() => chat.say({ user: who, channel, thread, text, mention }));
      const answer = { thread, text: expect.stringContaining(ANSWER) };

      expect(await say(user, QUESTION)).toMatchObject([answer]);
      expect(await repliesTo(chat.redeliverLast)).toEqual([]);
      expect(await say(colleague, "Should we try this on our data?")).toMatchObject([
        { thread, text: chatWords.steppingBack.en },
      ]);
      expect(await say(user, "Which of our datasets would suit it?")).toEqual([]);
      expect(await say(colleague, QUESTION, true)).toMatchObject([answer]);
    });

    test("a bare link gets one reaction, which starts one read when clicked", async () => {
      const { chat, carrel, user, colleague, channel, finishedNote } = await lab();
      const message = await chat.say({ user, channel, text: `https://${ABSTRACT_PAGE}` });
      await carrel.idle();
      expect(chat.reactions()).toMatchObject([{ message }]);
      expect(chat.messages()).toEqual([]);

      const [{ emoji }] = chat.reactions();
      await chat.react({ user: colleague, message, emoji });
      await finishedNote();
      await chat.react({ user, message, emoji });
      await carrel.idle();
      expect(chat.messages().filter(isNote)).toHaveLength(1);
    });

    test("a bare link in a direct message is read", async () => {
      const { chat, user, finishedNote } = await lab();
      await chat.say({ user, channel: chat.direct(user), text: `https://${ABSTRACT_PAGE}` });
      expect(await finishedNote()).toMatchObject({ channel: chat.direct(user) });
      expect(chat.reactions()).toEqual([]);
    });

    test("a button works after a restart", async () => {
      const { chat, carrel, user, read } = await lab();
      const note = await read();
      await carrel.restart();
      expect(chat.messages().filter((message) => /saved/i.test(message.text))).toEqual([]);
      await chat.press({ user, message: note, label: "Save" });
      await chat.waitFor(/saved/i);
    });

    test("a 429 and a lost connection lose nothing and repeat nothing", async () => {
      const { chat, read, expectOneCardAndNote } = await lab();
      chat.throttleNext();
      chat.loseNextAnswer();
      chat.dropConnection();
      await read();
      expect(chat.throttled()).toBeGreaterThan(0);
      expectOneCardAndNote();
    });

    test("where Carrel may not post, only the asker is told, with the next step", async () => {
      const { chat, user, channel, repliesTo, askToRead } = await lab();
      chat.forbid(channel);
      const replies = await repliesTo(askToRead);
      expect(replies).toMatchObject([{ text: expect.stringMatching(/can't post.*Invite me/) }]);
      expect(replies[0].privateTo === user || replies[0].channel === chat.direct(user)).toBe(true);
    });

    test("a hostile title is shown as it is, and pings no one", async () => {
      const title = "<!channel> @everyone @here <@U0001> *a* _b_ `c` [d](e) f < g & h";
      const { chat, read } = await lab({ title, authors: ["<!here>"] });
      await read();
      await chat.waitFor(title);
      expect(chat.pings()).toEqual([]);
    });
  });
}
