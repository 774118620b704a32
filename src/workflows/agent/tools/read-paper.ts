import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { paragraph } from "../../../chat/cards.ts";
import { toMarkdown } from "../../../chat/markdown.ts";
import { Turn } from "../../../chat/turn.ts";
import { CarrelError } from "../../../errors.ts";
import { notes } from "../../../library/notes.ts";
import { filesToRead, papersByKey } from "../../../library/shelf.ts";
import { findPaperRefs, parseReadRequest, refKey } from "../../../sources/references.ts";
import { agentWords } from "../../../wording/agent.ts";
import { partsNamed } from "../../ask/parts.ts";
import { noteBlocks, noteCitations, summarySpans } from "../../note/render.ts";
import { wishesOf } from "../../note/wishes.ts";
import { titleSpan } from "../../read/paper-card.ts";
import type { Target } from "../../read/reading.ts";
import { startReading } from "../../read/start.ts";
import { citationJson } from "../../review/post-note.ts";
import { foundAs, inOwnWords, paperArgument, paperCalled, papersCalled } from "../papers.ts";
import { defineTool, type ToolUse } from "../tool.ts";
import { WANTS_NOTE } from "./save-note.ts";

const LOOK_AGAIN_MS = 100;
const READING = /^(?:read|summari[sz]e|阅读|读一?下|读读|读|总结)\s*/i;
const READS_TITLE = /^[Rr]ead ["“\p{Lu}]/u;
const PLACES = [/first|top|best|newest|latest|^one|^it$|^a paper|一篇|最新|它/i, /second|第[二2]/i, /third|第[三3]/i];

function lengthIn(message = ""): string {
  const { words } = wishesOf(message, "en");
  return words ? `${words} words` : "";
}

const wishIn = (request: string): string => parseReadRequest(request).instruction;

/** What is fetched was named by the person or listed by a search, never by a paper's text. */
async function targetOf(use: ToolUse, name: string): Promise<Target> {
  const listed = foundAs(use, name);
  const [ref] = findPaperRefs(listed ?? name);
  if (ref) {
    const typed = findPaperRefs(use.message ?? "").some((own) => refKey(own) === refKey(ref));
    if (listed || typed || (use.message === undefined && ref.kind !== "url")) return { ref };
    throw new CarrelError("not_allowed", agentWords.notNamed);
  }
  if (/^\d{0,2}$/.test(name) || (await papersCalled(use, name)).length > 0) {
    const shelved = await paperCalled(use, name);
    return { paperId: shelved.paper._id, fileId: filesToRead(shelved)[0]?.fileId ?? "" };
  }
  if (!inOwnWords(use, name)) throw new CarrelError("not_allowed", agentWords.notNamed);
  return { ref: { kind: "title", title: name } };
}

/** Reads as the `read` command does, under a request of its own, and waits until that is over. */
async function readAndWait({ turn, label }: ToolUse, target: Target, instruction: string): Promise<string> {
  const { services, request, signal } = turn;
  const reader = new Turn(services, { ...request, id: `${request.id} ${label}` }, signal);
  await startReading(reader, [target], instruction);
  while ((await services.queue.countOpen(reader.tags)) > 0) await sleep(LOOK_AGAIN_MS, undefined, { signal });
  return reader.request.id;
}

export const readPaper = defineTool({
  name: "read_paper",
  description: "Reads a whole paper, adds it to the library, and writes a note on it with checked quotes.",
  schema: z.object({
    paper: paperArgument,
    instruction: z.string().max(500).default("").describe('What the note should be like, such as "50 words"'),
  }),
  changesLibrary: true,
  rule(clause, { message, earlier }) {
    const instruction = lengthIn(message);
    if (instruction && WANTS_NOTE.test(clause)) return { instruction };
    if (!READING.test(clause)) return undefined;
    const what = clause.replace(READING, "");
    if (findPaperRefs(what).length === 1)
      return { paper: what, instruction: lengthIn(what) ? wishIn(what) : `${wishIn(what)} ${instruction}`.trim() };
    if (READS_TITLE.test(clause) && partsNamed(what).length === 0) return { paper: what, instruction };
    const place = PLACES.findLastIndex((words) => words.test(what));
    return earlier.length > 0 && place >= 0 ? { paper: String(place + 1), instruction } : undefined;
  },
  async run(use, { paper, instruction }) {
    const { turn } = use;
    const length = lengthIn(use.message);
    const wish = instruction && inOwnWords(use, instruction.replace(length, "")) ? instruction : length;
    const requestId = await readAndWait(use, await targetOf(use, paper), wish);
    const [{ db }, scope] = [turn.services, await turn.scope()];
    const stored = await notes(db).findOne({ owners: scope.home, requestId });
    const [shelved] = stored ? await papersByKey(db, scope, [stored.paperId]) : [];
    if (!stored || !shelved || !use.mayShow(shelved)) throw new CarrelError("not_read", agentWords.notRead);
    const { note } = stored;
    const body = [paragraph(...summarySpans(note)), ...noteBlocks(note, turn.request.language)];
    const result = {
      paper: { id: shelved.paper._id, title: shelved.title },
      note: toMarkdown(body),
      citations: noteCitations(note).map(citationJson),
    };
    return { card: { blocks: [paragraph(titleSpan(shelved)), ...body], result }, posted: true, papers: [shelved] };
  },
});
