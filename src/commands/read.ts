import { CarrelError } from "../errors.ts";
import { filesToRead, papersByKey } from "../library/shelf.ts";
import { findPaperRefs, parseReadRequest } from "../sources/references.ts";
import { readWords } from "../wording/read.ts";
import { literatureWords } from "../wording/search.ts";
import { summaries } from "../wording/summaries.ts";
import { startReading } from "../workflows/read/start.ts";
import { isListNumbers, listedTargets } from "../workflows/search/follow-ups.ts";
import type { Command } from "./command.ts";

const POINTS_WITHIN = /^(?:the|this|that|it|its|me|my|one|an?|some|section|page)\b/;
const PATH = /^(?:(?:~|\.{1,2}|[a-z]:)?[/\\]|[^\s.:]+[/\\]$)/i;
const NUMBERED_PART = /^(?:section|sec|page|table|figure|fig|equation|eq|reference)\.? ?\d/i;

export const read: Command = {
  name: "read",
  summary: summaries.read,
  usage: "PAPER [instruction]",
  takesFile: true,
  takesPaper: true,
  // "read the method section again" is about the paper at hand, while "read The Bitter Lesson" names one.
  meantBy: (text) => findPaperRefs(text).length > 0 || !(POINTS_WITHIN.test(text) || NUMBERED_PART.test(text)),
  async run(turn, { text, files }) {
    const listed = files.length === 0 ? await listedTargets(turn, text) : undefined;
    if (listed) return startReading(turn, listed, "");
    // Neither is a title, so no catalogue is asked for it.
    if (files.length === 0 && isListNumbers(text))
      throw new CarrelError("not_found", literatureWords.noList(turn.commandLine("search")));
    if (files.length === 0 && PATH.test(text))
      throw new CarrelError("file_not_found", readWords.notAFile(turn.commandLine("import")));

    // Autocomplete gives a paper's id in the library, which is no reference that the outside world knows.
    const [id = "", ...words] = text.split(/\s+/);
    const [held] = files.length === 0 ? await papersByKey(turn.services.db, await turn.scope(), [id]) : [];
    const [file] = held?.paper._id === id ? filesToRead(held) : [];
    if (file) return startReading(turn, [{ paperId: id, fileId: file.fileId }], words.join(" "));

    const { refs, instruction } = parseReadRequest(text);
    // Beside a file, plain words are about that file, and not another paper's title.
    const named = files.length > 0 ? refs.filter(({ kind }) => kind !== "title") : refs;
    const targets = [...files.map((upload) => ({ upload })), ...named.map((ref) => ({ ref }))];
    if (targets.length === 0) throw new CarrelError("no_paper", readWords.whatToRead(turn.commandLine("read")));
    await startReading(turn, targets, named.length > 0 ? instruction : text);
  },
};
