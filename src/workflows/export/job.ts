import { dirname } from "node:path";
import { type Block, context, paragraph, prose } from "../../chat/cards.ts";
import { reportFailure } from "../../chat/failure.ts";
import { showProgress } from "../../chat/progress.ts";
import { type Request, Turn } from "../../chat/turn.ts";
import { CarrelError } from "../../errors.ts";
import { FORMATS, type Format } from "../../library/bibliography/write.ts";
import { uploadsAmong } from "../../library/query-card.ts";
import { writeCsv } from "../../publishing/csv.ts";
import { writeXlsx } from "../../publishing/xlsx.ts";
import type { Services } from "../../services.ts";
import type { Job } from "../../storage/job.ts";
import { exportWords } from "../../wording/export.ts";
import type { Phrase } from "../../wording/phrase.ts";
import { MOST_FILES_TOLD } from "../import/report.ts";
import { type Choice, entryOf, type Selection, select } from "./selection.ts";
import { saveVault } from "./vault.ts";
import { ZipParts } from "./zip-parts.ts";

export type ExportFormat = Format | "obsidian";

/** Where a platform sets no limit, this bounds the memory that one file takes. */
const LARGEST_FILE = 250 * 2 ** 20;

const largestFile = ({ services, request }: Turn): number =>
  services.outbox.adapter(request.place).largestFile ?? LARGEST_FILE;

/** Halves the records until each file is one that the platform takes. */
function inParts<Row>(rows: Row[], write: (rows: Row[]) => Uint8Array, mostBytes: number): Uint8Array[] {
  const whole = write(rows);
  if (whole.length <= mostBytes || rows.length < 2) return [whole];
  const size = Math.ceil(rows.length / Math.ceil(whole.length / mostBytes + 0.2));
  const starts = Array.from({ length: Math.ceil(rows.length / size) }, (_, part) => part * size);
  return starts.flatMap((from) => inParts(rows.slice(from, from + size), write, mostBytes));
}

/** A run's table is its index. */
function filesOf(turn: Turn, selection: Selection, format: Format): Block[] {
  const { ending, mediaType, write } = FORMATS[format];
  const [header = [], ...rows] = selection.run?.index ?? [];
  const writeTable = format === "csv" ? writeCsv : format === "xlsx" ? writeXlsx : undefined;
  const parts =
    selection.run && writeTable
      ? inParts(rows, (some) => writeTable([header, ...some]), largestFile(turn))
      : inParts(
          selection.papers.map((shelved) => entryOf(selection, shelved)),
          write,
          largestFile(turn),
        );
  return parts.map((data, at) => {
    return {
      kind: "file",
      name: `${selection.name}${parts.length > 1 ? `-${at + 1}` : ""}.${ending}`,
      mediaType,
      data,
    };
  });
}

interface Delivered {
  blocks: Block[];
  advice: Phrase[];
  folder?: string;
}

/** Into the asker's own folder where the platform has one, and otherwise as zips. */
async function deliverVault(turn: Turn, selection: Selection, fileIds: string[]): Promise<Delivered> {
  const { services, request } = turn;
  const { name } = selection;
  const { saveFile } = services.outbox.adapter(request.place);
  let [posted, folder] = [0, ""];
  const zipBlock = (data: Uint8Array, part?: number): Block => {
    return { kind: "file", name: `${name}${part ? `-${part}` : ""}.zip`, mediaType: "application/zip", data };
  };
  const zips = new ZipParts(largestFile(turn), (zip) => {
    const part = ++posted;
    return turn.reply(
      { blocks: [zipBlock(zip, part)], result: { part }, silent: true },
      { label: `part ${part}`, fileIds },
    );
  });
  async function save(path: string, content: Uint8Array | string): Promise<void> {
    const data = typeof content === "string" ? new TextEncoder().encode(content) : content;
    if (!saveFile) return zips.add(`${name}/${path}`, data);
    const saved = saveFile([name, ...path.split("/")], data);
    if (!path.includes("/")) folder = dirname(saved);
  }
  const progress = showProgress(services, turn.envelope().key);
  const onProgress = (done: number, total: number): void =>
    progress.report(turn.say(exportWords.progress(done, total)));
  const undrawn = await saveVault(turn, selection, save, onProgress).finally(() => progress.close());
  const advice = [saveFile ? exportWords.savedIn(folder) : exportWords.unzip(posted + 1)];
  if (undrawn > 0) advice.push(exportWords.withoutPictures(undrawn));
  return saveFile
    ? { blocks: [], advice, folder }
    : { blocks: [zipBlock(zips.finish(), posted && posted + 1)], advice };
}

async function deliver(turn: Turn, choice: Choice, asked: ExportFormat[]): Promise<void> {
  const selection = await select(turn, choice);
  const { papers, run, looseNotes } = selection;
  const formats: ExportFormat[] = asked.length > 0 ? asked : run ? ["bibtex", "csv", "xlsx"] : ["bibtex"];
  if (papers.length === 0 && formats.some((format) => format !== "csv" && format !== "xlsx"))
    throw new CarrelError("no_papers", exportWords.noneIncluded);
  const isPdf = ({ files }: (typeof papers)[number]): number => Number(files.some(({ role }) => role === "paper"));
  const fileIds = uploadsAmong((run?.papers ?? papers).toSorted((a, b) => isPdf(b) - isPdf(a))).slice(
    0,
    MOST_FILES_TOLD,
  );
  const vault = formats.includes("obsidian") ? await deliverVault(turn, selection, fileIds) : undefined;
  const files = formats.flatMap((format) =>
    format === "obsidian" ? (vault?.blocks ?? []) : filesOf(turn, selection, format),
  );
  const advice = [
    ...(vault?.advice ?? (looseNotes.length > 0 ? [exportWords.looseNotes(looseNotes.length)] : [])),
    ...(asked.length === 0
      ? [exportWords.otherFormats(`${turn.commandLine("export")}${run ? ` --run ${run.name}` : ""}`)]
      : []),
  ];
  const summary =
    run && !choice.all ? exportWords.ofRun(papers.length, run.papers.length) : exportWords.done(papers.length);
  const blocks = [paragraph(turn.say(summary)), ...advice.map((words) => context(...prose(turn.say(words))))];
  const result = { papers: papers.length, formats, folder: vault?.folder };
  const card = { blocks: [...blocks, ...files], result };
  await turn.services.outbox.show(turn.envelope({ fileIds }), card);
}

export const exportJob: Job<Services, { request: Request; choice: Choice; formats: ExportFormat[] }> = {
  name: "export",
  concurrency: ({ settings }) => settings.CARREL_IMPORTS_AT_ONCE,
  async run(services, { request, choice, formats }, { signal }) {
    await deliver(new Turn(services, request, signal), choice, formats);
    return undefined;
  },
  giveUp: (services, { request }, error) => reportFailure(new Turn(services, request), error),
};
