import type { Source } from "../../citations/citation.ts";
import { CarrelError } from "../../errors.ts";
import { noteWords } from "../../wording/notes.ts";
import type { Language } from "../../wording/phrase.ts";
import type { WorkflowEnv } from "../grounding/env.ts";
import { type KeyedPassages, keyPassages } from "../grounding/keyed-passages.ts";
import { withinContext } from "../grounding/model-calls.ts";
import { coverageOf } from "./coverage.ts";
import type { Entry, NoteWork } from "./drafts.ts";
import { extractNote } from "./extract-note.ts";
import { runNoteGraph } from "./graph.ts";
import { claimsOf, mapParts, NOTE_PARTS, type Note, type NoteClaim, type NotePart, type Slot } from "./note.ts";
import { cutToLength, type Wishes, wishesOf } from "./wishes.ts";

export { warmUp } from "../grounding/graph-library.ts";
export { translateNote } from "./translate.ts";

export interface NoteRequest {
  /** The graph thread: one for each note that is being written. */
  threadId: string;
  /** One paper: its PDF or its abstract, and any supplements. */
  sources: Source[];
  instruction: string;
  language: Language;
  /** Writes one part again and keeps the rest. */
  redo?: { note: Note; part: NotePart } | undefined;
  /** Called as the stretches of a long paper are read. */
  onProgress?: ((done: number, total: number) => unknown) | undefined;
}

function fromExtracts({ sources, redo }: NoteRequest, passages: KeyedPassages, wishes: Wishes): Note {
  const shown = redo ? NOTE_PARTS.flatMap((part) => redo.note.parts[part]).map(({ text }) => text) : [];
  return {
    kind: "extract",
    language: wishes.language,
    model: null,
    ...extractNote(passages.all, wishes.focus, shown),
    coverage: coverageOf(sources, () => true),
    dropped: 0,
    setback: null,
  };
}

/** The claims that stand, each once. */
function claimsIn(entries: Entry[], slots: readonly Slot[]): Map<Slot, NoteClaim[]> {
  const seen = new Set<string>();
  const own = (slot: Slot): NoteClaim[] =>
    entries.flatMap(({ slot: place, claim, tex }) => {
      const identity = `${slot === "summary"} ${claim?.text.toLowerCase()} ${tex}`;
      if (place !== slot || !claim || seen.has(identity)) return [];
      seen.add(identity);
      return [tex ? { ...claim, tex } : claim];
    });
  return new Map(slots.map((slot) => [slot, own(slot)]));
}

function fromModel(request: NoteRequest, passages: KeyedPassages, wishes: Wishes, work: NoteWork, model: string): Note {
  const { entries } = work;
  const dropped = entries.filter(({ claim }) => !claim).length;
  const stands = entries.some(({ claim, slot }) =>
    request.redo ? claim : claim?.standing === "cited" && slot !== "summary",
  );
  const nothingToRedo = request.redo && entries.length === 0 && !work.setback;
  if (!stands && !nothingToRedo) {
    return { ...fromExtracts(request, passages, wishes), dropped, setback: work.setback ?? "ungrounded" };
  }
  const claims = claimsIn(entries, [...NOTE_PARTS, "summary"]);
  // A part that lost all its claims would look as if the paper had nothing to say on it.
  const emptied = NOTE_PARTS.filter(
    (part) => claims.get(part)?.length === 0 && entries.some(({ slot }) => slot === part),
  );
  const extracts = emptied.length > 0 ? extractNote(passages.all, wishes.focus).parts : undefined;
  const parts = mapParts((part) => (emptied.includes(part) ? extracts?.[part].slice(0, 2) : claims.get(part)) ?? []);
  const spare = [parts.method[0], parts.results[0], parts.problem[0], ...claimsOf({ summary: [], parts })];
  const candidates = [
    ...(claims.get("summary") ?? []),
    ...spare.flatMap((claim) => (claim?.citations.length ? claim : [])),
  ];
  const read = new Set(work.readKeys);
  return {
    kind: "model",
    language: wishes.language,
    model,
    summary: candidates
      .filter(({ text }, index) => candidates.findIndex((other) => other.text === text) === index)
      .slice(0, 2),
    parts,
    coverage: coverageOf(request.sources, (passage) => read.has(passages.keyOf(passage))),
    dropped,
    setback: null,
  };
}

/** A redo that found nothing, or in which the model failed, keeps the part as it was. */
function withPart(note: Note, part: NotePart, fresh: Note): Note {
  const found = fresh.parts[part].length > 0 && !(fresh.setback && note.kind === "model");
  const author = found && fresh.kind === "model" ? fresh : note;
  return {
    ...note,
    kind: author.kind,
    model: author.model,
    parts: found ? { ...note.parts, [part]: fresh.parts[part] } : note.parts,
    dropped: note.dropped + fresh.dropped,
    setback: fresh.setback ?? (note.kind === "extract" ? note.setback : null),
  };
}

async function writeFresh(env: WorkflowEnv, request: NoteRequest, wishes: Wishes): Promise<Note> {
  const { threadId, sources, redo } = request;
  const passages = keyPassages(sources);
  if (!env.model) return fromExtracts(request, passages, wishes);
  const work = await withinContext(env, env.model, (modelEnv) =>
    runNoteGraph(modelEnv, {
      threadId,
      passages,
      wishes,
      slots: redo ? [redo.part] : [...NOTE_PARTS, "summary"],
      earlier: redo?.note.parts[redo.part].map(({ text }) => text) ?? [],
      onProgress: async (done, total) => void (await request.onProgress?.(done, total)),
    }),
  );
  return fromModel(request, passages, wishes, work, env.model.name);
}

/** A cited note: the model's, with every claim checked, or else the paper's own best sentences. */
export async function writeNote(env: WorkflowEnv, request: NoteRequest): Promise<Note> {
  const { redo } = request;
  const wishes = wishesOf(request.instruction, redo?.note.language ?? request.language);
  const fresh = await writeFresh(env, request, redo ? { ...wishes, language: redo.note.language } : wishes);
  const note = redo ? withPart(redo.note, redo.part, fresh) : fresh;
  if (claimsOf(note).length === 0) throw new CarrelError("no_text", noteWords.noText);
  return { ...note, parts: cutToLength(note.parts, wishes.words) };
}
