import type { Turn } from "../../chat/turn.ts";
import type { Source } from "../../citations/citation.ts";
import { pageUrl } from "../../citations/page-url.ts";
import { notesOn } from "../../library/notes.ts";
import { defineCollection } from "../../storage/collections.ts";
import { fingerprint } from "../../storage/keys.ts";
import { withLease } from "../../storage/lease.ts";
import type { WorkflowEnv } from "../grounding/env.ts";
import { claimsOf, type Note } from "../note/note.ts";
import { writeNote } from "../note/write.ts";

/**
 * Notes by what they were made from. The key names every file and every word that the model saw, so only someone
 * who holds those files, and gives that instruction, can reach one.
 */
export const drafts = defineCollection<{ _id: string; fileIds: string[]; note: Note }>("drafts", [
  { key: { fileIds: 1 } },
]);

export interface DraftRequest {
  sources: Source[];
  instruction: string;
  onProgress(done: number, total: number): void;
}

/** A reused note links to the reader's own copy of each file: the first reader's address may be a private one. */
function reusedFor(sources: Source[], note: Note): Note {
  const copy = structuredClone(note);
  for (const citation of claimsOf(copy).flatMap(({ citations }) => citations)) {
    const source = sources.find(({ fileId }) => fileId === citation.fileId);
    if (source)
      Object.assign(citation, { paperId: source.paperId, role: source.role, url: pageUrl(source, citation.page) });
  }
  return copy;
}

/** The asker's own note for this very request if they have one, else anyone's draft, else a new one. */
export async function draftNote(turn: Turn, env: WorkflowEnv, request: DraftRequest) {
  const { db, settings } = turn.services;
  const { language, personId } = turn.request;
  const fileIds = request.sources.map(({ fileId }) => fileId);
  const writer = env.model && [settings.OPENAI_BASE_URL, settings.CARREL_MODEL];
  const recipe = fingerprint(fileIds, request.instruction, language, writer);
  const write = (): Promise<Note> =>
    writeNote(env, { ...request, language, threadId: `${turn.threadId}|${env.requestId} ${recipe}` });
  if (!env.model) return { recipe, note: await write() };

  const earlier = (await notesOn(db, await turn.scope(), fileIds)).filter(({ stored }) => stored.recipe === recipe);
  const rejected = earlier.filter(({ review }) => review?.verdict === "rejected");
  const own = earlier.find(({ stored }) => stored.askedBy === personId);
  if (own && !rejected.includes(own) && own.stored.note.setback === null)
    return { recipe, note: reusedFor(request.sources, own.stored.note) };
  if (rejected.length > 0) return { recipe, note: await write() };

  const lease = { key: `draft ${recipe}`, leaseMs: settings.CARREL_LEASE_MS, signal: turn.signal };
  return withLease(db, lease, async () => {
    const draft = await drafts(db).findOne({ _id: recipe });
    const note = draft ? reusedFor(request.sources, draft.note) : await write();
    // Extracts that stand in for a model's failure should not be served to the next reader.
    if (!draft && note.setback === null)
      await drafts(db).replaceOne({ _id: recipe }, { fileIds, note }, { upsert: true });
    return { recipe, note };
  });
}
