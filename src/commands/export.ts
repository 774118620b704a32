import { notice } from "../chat/cards.ts";
import { CarrelError } from "../errors.ts";
import { PRIORITY } from "../storage/job.ts";
import { exportWords } from "../wording/export.ts";
import { summaries } from "../wording/summaries.ts";
import { type ExportFormat, exportJob } from "../workflows/export/job.ts";
import type { Command } from "./command.ts";
import { badOption, takeFlags } from "./flags.ts";

const FORMAT_NAMES: Record<ExportFormat, RegExp> = {
  bibtex: /^\.?bib(?:tex|latex)?$/,
  ris: /^(?:\.?ris|zotero|endnote)$/,
  csl: /^(?:csl-?(?:json)?|\.?json)$/,
  csv: /^\.?csv$/,
  xlsx: /^(?:\.?xlsx|excel)$/,
  obsidian: /^(?:obsidian|markdown|\.?md|folder|vault)$/,
};
const FILLER = /^(?:my|the|our|this|library|shelf|papers|everything|as|to|for|in|and|format|please|文库|书架)$/;

const formatCalled = (word: string) =>
  (Object.keys(FORMAT_NAMES) as ExportFormat[]).find((format) => FORMAT_NAMES[format].test(word));

const wordsOf = (text: string): string[] =>
  text
    .toLowerCase()
    .split(/[\s,，、]+/)
    .filter((word) => word && !FILLER.test(word));

export const exportCommand: Command = {
  name: "export",
  summary: summaries.export,
  usage: "[--format bibtex|ris|csl|csv|xlsx|obsidian] [--tag TAG] [--run [ID]] [--all]",
  // "export controls: what does it find?" is a question.
  meantBy: (text) => /(?:^|\s)(?:--|[—–])[a-z]/i.test(text) || wordsOf(text).every(formatCalled),
  async run(turn, { text }) {
    const { services, request, tags } = turn;
    const { flags, rest } = takeFlags(turn, exportCommand, text);
    // In "--run csv", the run is the latest.
    const afterRun = flags.get("run");
    const isFormat = wordsOf(afterRun ?? "").every(formatCalled);
    const words = wordsOf([isFormat ? afterRun : "", flags.get("format"), rest].join(" "));
    const unknown = words.find((word) => !formatCalled(word));
    if (unknown) throw badOption(turn, exportCommand, `“${unknown}”`);
    if (flags.has("tag") && flags.has("run")) throw new CarrelError("bad_option", exportWords.tagOrRun);
    const choice = { tag: flags.get("tag"), run: afterRun && isFormat ? "" : afterRun, all: flags.has("all") };
    const formats = [...new Set(words.flatMap((word) => formatCalled(word) ?? []))];
    await turn.reply({ ...notice(turn.say(exportWords.starting)), working: true });
    const options = { key: request.id, tags, priority: formats.includes("obsidian") ? PRIORITY.bulk : undefined };
    await services.queue.enqueue(exportJob, { request, choice, formats }, options);
  },
};
