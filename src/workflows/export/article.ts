/** One paper as a Markdown file with its pictures. */
import { paragraph } from "../../chat/cards.ts";
import type { Turn } from "../../chat/turn.ts";
import { type MarkdownPaper, toMarkdown } from "../../documents/markdown.ts";
import { CarrelError } from "../../errors.ts";
import { loadDocument, loadPdf } from "../../library/files.ts";
import { marksOf } from "../../library/marks.ts";
import type { FoundNote } from "../../library/note-search.ts";
import { findNote } from "../../library/notes.ts";
import { dayOf } from "../../library/periods.ts";
import { filesToRead, type Shelved } from "../../library/shelf.ts";
import { markdownBlocks, markdownSpans } from "../../publishing/markdown.ts";
import { exportWords } from "../../wording/export.ts";
import { noteKinds } from "../../wording/marks.ts";
import { noteBlocks, summarySpans } from "../note/render.ts";
import type { Selection } from "./selection.ts";

/** Few enough to stay within the memory for one parse. */
const PICTURES_AT_ONCE = 24;

/** `path` is inside the exported folder, with forward slashes. */
export type Save = (path: string, data: Uint8Array | string) => Promise<void>;

export function linkTo(text: string, ...path: string[]): string {
  const address = path.map(encodeURIComponent).join("/").replaceAll("(", "%28").replaceAll(")", "%29");
  return `[${markdownSpans([text])}](${address})`;
}

/** Obsidian's properties. JSON is YAML too, and its quotes keep any text a value. */
function properties(shelved: Shelved): string {
  const { authors, year, venue, volume, issue, pages, doi, arxivId: arxiv, url } = shelved.paper;
  const { tags, starred, status } = marksOf(shelved);
  const fields = {
    title: shelved.title,
    ...{ authors, year, venue, volume, issue, pages, doi, arxiv, url },
    // Obsidian's tags have no spaces or punctuation.
    tags: tags.map((tag) => tag.replace(/[^\p{L}\p{N}_/]+/gu, "-")),
    starred: starred || undefined,
    status,
  };
  const lines = Object.entries(fields).flatMap(([name, value]) =>
    value === undefined || String(value) === ""
      ? []
      : `${name}: ${JSON.stringify(value).replace(/[\p{Cc}\u2028\u2029\ufffe\uffff]/gu, " ")}`,
  );
  return ["---", ...lines, "---"].join("\n");
}

/** Carrel's notes keep their quotes and pages. */
export async function noteText(turn: Turn, { scope }: Selection, note: FoundNote): Promise<string> {
  const { language } = turn.request;
  const isOthers = note.personId !== scope.personId && note.kind !== "unreviewed";
  const label = `### ${dayOf(note.writtenAt)} · ${turn.say(isOthers ? exportWords.colleaguesNote : noteKinds[note.kind])}`;
  const stored = note.claims.length > 0 ? await findNote(turn.services.db, scope, note.id) : null;
  const blocks = stored
    ? [paragraph(...summarySpans(stored.note, language)), ...noteBlocks(stored.note, language)]
    : note.text.split(/\n+/).map((line) => paragraph(line));
  return `${label}\n\n${markdownBlocks(blocks).replace(/^## /gm, "#### ")}`;
}

/** Says whether it could draw them all. */
async function savePictures({ services, signal }: Turn, fileId: string, images: MarkdownPaper["images"], save: Save) {
  if (images.length === 0) return true;
  const bytes = await loadPdf(services.db, fileId);
  for (let from = 0; from < images.length; from += PICTURES_AT_ONCE) {
    signal.throwIfAborted();
    const batch = images.slice(from, from + PICTURES_AT_ONCE);
    const boxes = batch.map(({ box }) => box);
    const pictures = await services.parser.cropAll(bytes, boxes, { name: "PDF" }).catch((error) => {
      if (!(error instanceof CarrelError)) throw error;
    });
    if (!pictures) return false;
    for (const [at, { path }] of batch.entries()) await save(path, pictures[at] ?? "");
  }
  return true;
}

/** Writes NAME.md, with the notes above the text, and a file for each supplement. Says whether it has its pictures. */
export async function saveArticle(
  turn: Turn,
  selection: Selection,
  shelved: Shelved,
  name: string,
  save: Save,
): Promise<boolean> {
  const { services, signal, request } = turn;
  const { title, paper } = shelved;
  const notes = await Promise.all(selection.notesOn(shelved).map((note) => noteText(turn, selection, note)));
  const parts = [properties(shelved), ...(notes.length > 0 ? [`## ${turn.say(exportWords.notes)}`, ...notes] : [])];
  const files = filesToRead(shelved).filter(({ role }) => role !== "abstract");
  if (!files.some(({ role }) => role === "paper")) {
    const abstract = paper.abstract ? [`## ${turn.say(exportWords.abstract)}`, markdownSpans([paper.abstract])] : [];
    parts.push(`# ${markdownSpans([title])}`, markdownSpans([paper.authors.join(", ")]), ...abstract);
  }
  let hasPictures = true;
  for (const [at, { fileId, role }] of files.entries()) {
    const document = await loadDocument(services, fileId, signal);
    const own = role === "paper" ? name : `${name} (${turn.say(exportWords.supplement)} ${at})`;
    const { text, images } = toMarkdown(role === "paper" ? { ...document, title } : document, own, request.language);
    if (role !== "paper") await save(`${own}.md`, text);
    parts.push(role === "paper" ? text.trimEnd() : linkTo(own, `${own}.md`));
    hasPictures = (await savePictures(turn, fileId, images, save)) && hasPictures;
  }
  await save(`${name}.md`, `${parts.filter(Boolean).join("\n\n")}\n`);
  return hasPictures;
}
