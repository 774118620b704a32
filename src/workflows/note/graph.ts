import { checkpointer } from "../../storage/checkpoints.ts";
import { inDays } from "../../storage/collections.ts";
import { fingerprint } from "../../storage/keys.ts";
import type { ModelEnv } from "../grounding/env.ts";
import { loadGraphLibrary } from "../grounding/graph-library.ts";
import { fitPassages, type KeyedPassages } from "../grounding/keyed-passages.ts";
import { roomLeft } from "../grounding/model-calls.ts";
import { compose, repairEntries } from "./compose.ts";
import { type NoteWork, noteDrafts } from "./drafts.ts";
import { planStretches, readOutline, readStretches, showFindings } from "./long-paper.ts";
import type { Slot } from "./note.ts";
import { notePrompt, withMaterial } from "./prompts.ts";
import type { Wishes } from "./wishes.ts";

/** With no more stretches than this, an outline would cost a round trip and change nothing. */
const STRETCHES_WITHOUT_OUTLINE = 4;

export interface NoteJob {
  threadId: string;
  passages: KeyedPassages;
  slots: readonly Slot[];
  wishes: Wishes;
  /** The claims that a redo replaces. */
  earlier: string[];
  onProgress(done: number, total: number): Promise<void>;
}

/** Reads, writes, checks and repairs. After a crash it goes on from the last step that finished. */
export async function runNoteGraph(env: ModelEnv, job: NoteJob): Promise<NoteWork> {
  const { passages, slots, wishes } = job;
  const [{ Annotation, END, START, StateGraph }, saver] = await Promise.all([loadGraphLibrary(), checkpointer(env.db)]);
  const fileIds = [...new Set(passages.all.map(({ source }) => source.fileId))];
  const draftId = fingerprint(
    job.threadId,
    env.requestId,
    env.contextTokens,
    fileIds,
    passages.all.length,
    slots,
    wishes,
  );
  const drafts = noteDrafts(env.db);
  const kept = await drafts.findOne({ _id: draftId });
  const work: NoteWork = kept ?? { outline: null, findings: [], readKeys: [], entries: [], setback: null };

  const prompt = notePrompt(env, slots, wishes, job.earlier);
  const room = roomLeft(env, prompt);
  const fitsWhole = fitPassages(passages.all, room).length === passages.all.length;

  const step = (run: () => Promise<Partial<NoteWork>>) => async () => {
    Object.assign(work, await run());
    await drafts.replaceOne({ _id: draftId }, { ...work, fileIds, expiresAt: inDays(1) }, { upsert: true });
    return { draftId };
  };
  const write = async (): Promise<Partial<NoteWork>> => {
    const material = fitsWhole ? passages.show(passages.all) : showFindings(passages, work.findings, room);
    const written = await compose(env, passages, slots, withMaterial(prompt, material));
    return fitsWhole ? { ...written, readKeys: [...passages.byKey.keys()] } : written;
  };
  const firstStep = (): "write" | "outline" | "sections" => {
    if (fitsWhole) return "write";
    return planStretches(env, passages, wishes, null).length > STRETCHES_WITHOUT_OUTLINE ? "outline" : "sections";
  };

  const graph = new StateGraph(Annotation.Root({ draftId: Annotation<string>(), fileIds: Annotation<string[]>() }))
    .addNode(
      "outline",
      step(async () => ({ outline: await readOutline(env, passages, wishes) })),
    )
    .addNode(
      "sections",
      step(() => readStretches(env, passages, wishes, work.outline, job.onProgress)),
    )
    .addNode("write", step(write))
    .addNode(
      "repair",
      step(async () => ({ entries: await repairEntries(env, passages, work.entries) })),
    )
    .addConditionalEdges(START, firstStep, ["write", "outline", "sections"])
    .addEdge("outline", "sections")
    .addConditionalEdges("sections", () => (work.setback ? END : "write"), ["write", END])
    .addConditionalEdges("write", () => (work.entries.some(({ failure }) => failure) ? "repair" : END), ["repair", END])
    .addEdge("repair", END)
    .compile({ checkpointer: saver });

  const config = { configurable: { thread_id: job.threadId } };
  const stopped = kept ? await graph.getState(config) : undefined;
  const resumes = stopped?.values.draftId === draftId && stopped.next.length > 0;
  await graph.invoke(resumes ? null : { draftId, fileIds }, config);
  await drafts.deleteOne({ _id: draftId });
  return work;
}
