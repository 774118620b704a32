import { describe, expect, test } from "vitest";
import { chatWords } from "../../src/wording/chat.ts";
import { startCarrel } from "../support/carrel.ts";
import type { Driver } from "../support/driver.ts";
import { SAMPLE, samplePaper } from "../support/pdf-fixtures.ts";

const ARXIV_ID = "2401.01234";
const ABSTRACT_PAGE = `arxiv.org/abs/${ARXIV_ID}`;
const NOTE_BUTTONS = ["Ask", "Save", "Reject", "Redo", "Translate", "Source"];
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

    async function finishedNote(where = channel) {
      const isThere = (message) => isNote(message) && message.channel === where;
      await chat.waitFor(isThere);
      await carrel.idle();
      return chat.messages().find(isThere);
    }

    /** `strays` is how many progress messages were posted twice. */
    function expectOneCardAndNote(strays = 0) {
      const top = chat.messages().filter((message) => !message.thread && !message.privateTo);
      const cards = top.slice(strays);
      for (const stray of top.slice(0, strays)) expect(stray.text).toMatch(/^Reading/);
      expect(cards.map((card) => card.text)).toEqual([expect.stringContaining(record.title ?? title)]);
      expect(chat.messages().filter(isNote)).toMatchObject([{ channel, thread: cards[0].id }]);
      return cards[0];
    }

    const read = () => askToRead().then(() => finishedNote());
    return {
      chat,
      carrel,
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

  // Starting Carrel is the costly part, so each test is a whole story.
  describe(`the adapter contract: ${name}`, () => {
    test("/read delivered twice, a follow-up, a second person, a button after a restart, a lost permission", async () => {
      const { chat, carrel, user, colleague, channel, repliesTo, askToRead, ...seen } = await lab();
      await askToRead();
      await chat.redeliverLast();
      const note = await seen.finishedNote();
      expect(await repliesTo(chat.redeliverLast)).toEqual([]);

      const card = seen.expectOneCardAndNote();
      for (const words of [...SAMPLE.authors, "sparse router"]) expect(card.text).toContain(words);
      expect(card.links).toContainEqual(expect.stringContaining(ABSTRACT_PAGE));
      expect(note.buttons).toEqual(NOTE_BUTTONS);
      const inThread = chat.messages().filter((message) => message.thread === card.id);
      expect(inThread.map((message) => message.text).join("\n")).toMatch(/Method.*Results.*31\.4 BLEU/s);
      expect(inThread.flatMap((message) => message.links)).toContainEqual(expect.stringContaining("#page=2"));

      // A follow-up is answered, until a second person joins the thread.
      const { thread } = note;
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

      await carrel.restart();
      expect(chat.messages().filter((message) => /saved/i.test(message.text))).toEqual([]);
      await chat.press({ user, message: note, label: "Save" });
      await chat.waitFor(/saved/i);
      await carrel.idle();

      // Where Carrel may not post, only the asker is told, with the next step.
      chat.forbid(channel);
      const replies = await repliesTo(askToRead);
      expect(replies).toMatchObject([{ text: expect.stringMatching(/can't post.*Invite me/) }]);
      expect(replies[0].privateTo === user || replies[0].channel === chat.direct(user)).toBe(true);
    });

    test("a 429, a lost connection and a hostile title, then a bare link in a direct message", async () => {
      const title = "<!channel> @everyone @here <@U0001> *a* _b_ `c` [d](e) f < g & h";
      const { chat, colleague, read, finishedNote, expectOneCardAndNote } = await lab({ title, authors: ["<!here>"] });
      chat.throttleNext();
      chat.loseNextAnswer();
      chat.dropConnection();
      await read();
      expect(chat.throttled()).toBeGreaterThan(0);
      expectOneCardAndNote(chat.repeatsLostPosts ? 1 : 0);
      expect(chat.pings()).toEqual([]);

      const direct = chat.direct(colleague);
      await chat.say({ user: colleague, channel: direct, text: `https://${ABSTRACT_PAGE}` });
      expect(await finishedNote(direct)).toMatchObject({ channel: direct });
      expect(chat.reactions()).toEqual([]);
    });

    test("a bare link is read once when its reaction is clicked, and a dropped PDF with its question", async () => {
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

      const title = "Routing Tokens in a Dropped Paper";
      const files = [{ name: "paper.pdf", bytes: await samplePaper({ title }) }];
      await chat.say({ user: chat.users[3], channel: chat.otherChannel, text: QUESTION, files });
      const note = await finishedNote(chat.otherChannel);
      await chat.waitFor(title);
      const isAnswer = (seen) => seen.channel === note.channel && !isNote(seen) && seen.text.includes(ANSWER);
      expect(note.thread).toBeDefined();
      expect((await chat.waitFor(isAnswer)).thread).toBe(note.thread);
    });
  });
}
