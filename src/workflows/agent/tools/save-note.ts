import { z } from "zod";
import { type Block, paragraph } from "../../../chat/cards.ts";
import type { Action } from "../../../commands/command.ts";
import { CarrelError } from "../../../errors.ts";
import { notesOn } from "../../../library/notes.ts";
import { LONGEST_OWN_NOTE, saveOwnNote } from "../../../library/own-notes.ts";
import { papersByKey, type Shelved } from "../../../library/shelf.ts";
import { agentWords } from "../../../wording/agent.ts";
import { libraryWords } from "../../../wording/library.ts";
import { reviewWords } from "../../../wording/review.ts";
import { titleSpan } from "../../read/paper-card.ts";
import { saveAction } from "../../review/verdicts.ts";
import { nameIn, paperArgument, paperCalled, papersCalled } from "../papers.ts";
import { defineTool, type Outcome, type ToolUse } from "../tool.ts";

export const WANTS_NOTE =
  /^(?:save|keep|write|make|take)(?: me)? (?:an? |the |this |that |its )?(?:[\w-]+ ){0,2}note(?: (?:of|in) \d+ words)?(?: (?:on|of|about|for) (?:it|this|that)(?: paper)?)?$|^(?:保存|存|写|记|做)[^:：]{0,12}笔记$/i;
const JUST_SAVE = /^(?:save(?: (?:it|this|that)(?: paper)?)?|保存(?:一下|这篇(?:论文)?)?)$/i;
const DICTATED = [
  /^(?:(?:save|add|make|take|write|keep) (?:an? |this (?:as an? )?)?note|note down)(?: (?:on|about|for|to) ([^:]+?))?(?::\s*| that | saying )(.+)$/is,
  /^note() that (.+)$/is,
  /^(?:(?:保存|添加|记|写|加)(?:一?[条个份])?笔记|记一?下|记录)()[:：]\s*(.+)$/s,
];

export const keepNoteAction: Action<{ text: string; paperId?: string; key: string }> = {
  name: "agent.note",
  async run(turn, { text, paperId, key }) {
    const [{ db }, scope] = [turn.services, await turn.scope()];
    const [shelved] = paperId ? await papersByKey(db, scope, [paperId]) : [];
    if (paperId && !shelved) throw new CarrelError("file_removed", libraryWords.fileRemoved);
    await saveOwnNote(db, scope, { key, text, shelved });
    await turn.reply(agentWords.noteSaved);
  },
};

async function offerReadingNote({ turn }: ToolUse, shelved: Shelved): Promise<Outcome> {
  const fileIds = shelved.files.map(({ fileId }) => fileId);
  const [latest] = await notesOn(turn.services.db, await turn.scope(), fileIds);
  if (!latest) throw new CarrelError("no_note", reviewWords.noNote(turn.commandLine("read")));
  const question = turn.say(agentWords.saveReadingNote);
  const confirmation = { question, action: saveAction, data: { noteId: latest.stored._id } };
  return { card: { blocks: [paragraph(titleSpan(shelved))] }, papers: [shelved], confirmation };
}

/** With several papers under discussion, a note that names none is kept on none. */
const onlyIfOne = (papers: Shelved[]): Shelved[] => (papers.length === 1 ? papers : []);

const squeezed = (text: string): string => text.toLowerCase().replace(/[\s\p{P}]+/gu, "");

export const saveNote = defineTool({
  name: "save_note",
  description: "Asks the person to confirm saving a note: their own words, or the note that read_paper wrote.",
  schema: z.object({
    paper: paperArgument,
    text: z
      .string()
      .trim()
      .max(LONGEST_OWN_NOTE)
      .default("")
      .describe("The person's own words, copied exactly; empty for the note that read_paper wrote"),
  }),
  asksFirst: true,
  rule(clause, { earlier, hasFocus }) {
    if (hasFocus && JUST_SAVE.test(clause)) return {};
    const [, paper, text] = DICTATED.map((form) => form.exec(clause)).find(Boolean) ?? [];
    if (text) return { paper: nameIn(paper), text };
    const isWritten = earlier.includes("read_paper") || (/^(?:save|keep|保存)/i.test(clause) && !/\d/.test(clause));
    return WANTS_NOTE.test(clause) && isWritten ? {} : undefined;
  },
  async run(use, { paper, text }) {
    if (text === "") return offerReadingNote(use, await paperCalled(use, paper));
    const { turn, message, label } = use;
    // A model's own words on a paper have not been checked, and would be kept as the person's.
    if (message !== undefined && !squeezed(message).includes(squeezed(text)))
      throw new CarrelError("bad_arguments", agentWords.notTheirWords);
    const papers = paper ? [await paperCalled(use, paper)] : onlyIfOne(await papersCalled(use, ""));
    const blocks: Block[] = [{ kind: "quote", spans: [text] }, ...papers.map((one) => paragraph(titleSpan(one)))];
    const data = { text, paperId: papers[0]?.paper._id, key: `${turn.request.id} ${label}` };
    const confirmation = { question: turn.say(agentWords.saveOwnNote), action: keepNoteAction, data };
    return { card: { blocks }, papers, confirmation };
  },
});
