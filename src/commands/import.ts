import { CarrelError } from "../errors.ts";
import { foldTag, LONGEST_TAG, MOST_TAGS } from "../library/marks.ts";
import { findPaperRefs } from "../sources/references.ts";
import { importWords } from "../wording/import.ts";
import { markWords } from "../wording/marks.ts";
import { summaries } from "../wording/summaries.ts";
import { takeFiles } from "../workflows/import/inputs.ts";
import { previewJob, startImport } from "../workflows/import/job.ts";
import { openImport } from "../workflows/import/run.ts";
import type { Command } from "./command.ts";
import { takeFlags } from "./flags.ts";

const RECORDS = /^(?:```|@\w+\s*\{|\[?\s*\{\s*"|TY {1,2}- )/;

/** A slash command has one line, so there semicolons and quotes part the titles. */
function listIn(list: string): string {
  if (list.includes("\n") || RECORDS.test(list)) return list;
  const pieces = list.match(/(?<=^|[\s;；])["“《][^"”》]+["”》](?=[\s;；,]|$)|(?:(?!\s["“《]).)+/g) ?? [];
  const isWhole = (piece: string): boolean => /^["“《].*["”》]$/.test(piece);
  return pieces.flatMap((piece) => (isWhole(piece) ? piece : piece.split(/;\s|；/))).join("\n");
}

export const importCommand: Command = {
  name: "import",
  summary: summaries.import,
  usage: "[FILES] [PAPERS] [--tag TAG] [--fetch|--no-fetch] [--dry-run]",
  takesFile: true,
  // "import tariffs: what does the paper find?" is a question.
  meantBy: (text) => !/[?？]$/.test(text) || text.includes("\n") || findPaperRefs(text).length > 0,
  async run(turn, input) {
    const { services, request, tags: jobTags } = turn;
    const { flags, rest: named } = takeFlags(turn, importCommand, input.text);
    const { inputs, rest } = takeFiles(turn, named, input.files);
    // Beside a file, "these please" is no title.
    const isChatter = input.files.length > 0 && !/["“《\n]/.test(rest) && findPaperRefs(rest).length === 0;
    const hasPaths = request.place.platform === "terminal";
    if (rest && (hasPaths || !isChatter)) inputs.push({ list: listIn(rest) });
    if (inputs.length === 0)
      throw new CarrelError("nothing_to_import", importWords.whatToImport(turn.commandLine("import"), hasPaths));
    const tags = flags.get("tag")?.split(/[,，]/).map(foldTag) ?? [];
    if (tags.length > MOST_TAGS || tags.some((tag) => tag === "" || tag.length > LONGEST_TAG))
      throw new CarrelError("bad_tag", markWords.tagLimits(LONGEST_TAG, MOST_TAGS));
    if (flags.has("dry-run"))
      return services.queue.enqueue(previewJob, { request, inputs }, { key: request.id, tags: jobTags });
    const fetch = flags.has("no-fetch") ? false : flags.has("fetch") || undefined;
    return startImport(turn, await openImport(turn, inputs, { fetch, tags }));
  },
};
