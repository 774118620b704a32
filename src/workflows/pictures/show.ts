import { type Block, context, notice } from "../../chat/cards.ts";
import { updateConversation } from "../../chat/conversations.ts";
import type { Turn } from "../../chat/turn.ts";
import type { Source } from "../../citations/citation.ts";
import { readable } from "../../citations/render.ts";
import type { Exhibit } from "../../documents/document.ts";
import { CarrelError } from "../../errors.ts";
import type { HeldFile } from "../../library/holdings.ts";
import { filesToRead, openSources, type Shelved } from "../../library/shelf.ts";
import type { Phrase } from "../../wording/phrase.ts";
import { pictureWords } from "../../wording/pictures.ts";
import { findExhibits } from "./named.ts";
import { captionBlocks, pictureOf } from "./picture.ts";
import type { ShowRequest } from "./request.ts";
import { type Transcription, transcribe } from "./transcribe.ts";

const MOST_AT_ONCE = 6;
const KINDS = ["figure", "table", "equation"] as const;

interface Found {
  file: HeldFile;
  source: Source;
  exhibit: Exhibit;
}

/** "1–4" for a run of three or more. */
function inRuns(numbers: string[]): string[] {
  const after = (number = ""): string => number.replace(/\d+$/, (digits) => String(Number(digits) + 1));
  const runs: string[][] = [];
  for (const number of numbers) {
    if (number === after(runs.at(-1)?.at(-1))) runs.at(-1)?.push(number);
    else runs.push([number]);
  }
  return runs.flatMap((run) => (run.length > 2 ? `${run[0]}–${run.at(-1)}` : run));
}

function whatThereIs(exhibits: Exhibit[]): Phrase {
  const lists = KINDS.flatMap((kind) => {
    const numbers = new Set(exhibits.flatMap((exhibit) => (exhibit.kind === kind && exhibit.number) || []));
    const sorted = [...numbers].sort((a, b) => (/\d/.test(a + b) ? a.localeCompare(b, "en", { numeric: true }) : 0));
    return sorted.length > 0 ? pictureWords.numbers(kind, inRuns(sorted)) : [];
  });
  return lists.length > 0 ? pictureWords.canShow(lists) : pictureWords.nothingToShow;
}

function contentBlock(content: Transcription["content"]): Block {
  if ("tex" in content) return { kind: "formula", tex: content.tex };
  const rows = content.rows.map((cells) => cells.map(readable));
  const headings = rows.slice(0, content.headerRows);
  const header = (headings[0] ?? []).map((_, column) => headings.flatMap((cells) => cells[column] || []).join(" "));
  return { kind: "table", header, rows: rows.slice(content.headerRows) };
}

async function postExhibit(turn: Turn, { source, exhibit }: Found, label: string): Promise<void> {
  const { kind, number, page, text, exact } = exhibit;
  const picture = await pictureOf(turn, source, exhibit);
  const blocks = [...captionBlocks(turn, source, exhibit), picture];
  if (exact) blocks.push(context(turn.say(pictureWords.fromArxiv)), contentBlock(exact));
  const { paperId, fileId } = source;
  const png = Buffer.from(picture.png).toString("base64");
  const result = { paperId, fileId, kind, number, page, text, exact, png };
  await turn.reply({ blocks, result }, { label, fileIds: [fileId] });
}

/** The picture is already there, so a model's failure is only a remark. */
async function postTranscription(turn: Turn, { file, source, exhibit }: Found, label: string): Promise<void> {
  const { kind, number, page } = exhibit;
  const name = turn.say(pictureWords.label(kind, number));
  const where = { label, fileIds: [file.fileId] };
  try {
    const read = await transcribe(turn, file, source, exhibit);
    if (!read) return;
    const blocks = [context(`${name}: ${turn.say(pictureWords.transcribed(read.model))}`), contentBlock(read.content)];
    const result = { kind, number, page, transcribedBy: read.model, transcription: read.content };
    await turn.reply({ blocks, result, silent: true }, where);
  } catch (error) {
    if (!(error instanceof CarrelError)) throw error;
    const remark = `${name}: ${turn.say(pictureWords.notTranscribed(error.wording))}`;
    await turn.reply({ blocks: [context(remark)], silent: true }, where);
  }
}

/** Posts a picture of each exhibit that is named, and says what there is if one is missing or none is named. */
export async function showExhibits(turn: Turn, shelved: Shelved, request: ShowRequest, label = "show"): Promise<void> {
  const pdfs = filesToRead(shelved).filter(({ role }) => role !== "abstract");
  if (pdfs.length === 0) throw new CarrelError("no_pdf", pictureWords.noPdf);
  const supplements = pdfs.filter(({ role }) => role === "supplement");
  const files = request.inSupplement && supplements.length > 0 ? supplements : pdfs;
  const sources = await openSources(turn.services, shelved, files, turn.signal);
  const matches = request.names.map((name) => {
    // A supplement's "Figure 1" is usually printed as S1.
    const wanted = request.inSupplement && /^\d/.test(name.number) ? [{ ...name, number: `S${name.number}` }] : [];
    if (wanted.length === 0 || supplements.length > 0) wanted.push(name);
    const inFiles = sources.flatMap((source, at) =>
      wanted.map((one) =>
        findExhibits(source.document.exhibits ?? [], one).flatMap((exhibit): Found[] =>
          files[at] ? [{ file: files[at], source, exhibit }] : [],
        ),
      ),
    );
    return { name: wanted[0] ?? name, found: inFiles.find((own) => own.length > 0) ?? [] };
  });

  const found = matches.flatMap((match) => match.found);
  const shown = found.slice(0, MOST_AT_ONCE);
  const inView = matches.filter((match) => match.found.length > 0).map(({ name }) => name);
  await updateConversation(turn.services.db, turn.request.place, { shown: inView });
  for (const [index, one] of shown.entries()) await postExhibit(turn, one, `${label} ${index}`);
  for (const [index, one] of shown.entries()) await postTranscription(turn, one, `${label} ${index} transcription`);

  const missing = matches.flatMap(({ name, found }) =>
    found.length > 0 ? [] : pictureWords.label(name.kind, name.number),
  );
  const all = sources.flatMap(({ document }) => document.exhibits ?? []);
  const remarks = [
    ...(found.length > shown.length ? [pictureWords.onlyFirst(MOST_AT_ONCE)] : []),
    ...(missing.length > 0 ? [pictureWords.notFound(missing), whatThereIs(all)] : []),
    ...(matches.length === 0 ? [whatThereIs(all), pictureWords.sayWhich(turn.commandLine("show"))] : []),
  ];
  if (remarks.length === 0) return;
  const message = remarks.map((remark) => turn.say(remark)).join(" ");
  const error = missing.length > 0 ? { code: "exhibit_not_found", message } : undefined;
  await turn.reply({ ...notice(message), error }, { label, fileIds: files.map(({ fileId }) => fileId) });
}
