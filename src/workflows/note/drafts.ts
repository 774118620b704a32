import { defineCollection, EXPIRY_INDEX } from "../../storage/collections.ts";
import type { Setback } from "../grounding/model-calls.ts";
import type { Failure } from "../grounding/repair.ts";
import type { NoteClaim, Slot } from "./note.ts";

export interface Outline {
  gist: string;
  /** The keys of the passages in the sections that matter most, the most important first. */
  keys: string[];
}

/** What one stretch of a long paper gave: a checked excerpt of a passage, and the reader's remark on it. */
export interface Finding {
  key: string;
  excerpt: string;
  remark: string;
}

/** One of the model's claims: checked, waiting for repair, or (with neither) dropped. */
export interface Entry {
  slot: Slot;
  tex: string;
  claim: NoteClaim | null;
  failure: Failure | null;
}

/** A note on its way. It holds paper text, which is why it is kept here and not in the graph's checkpoints. */
export interface NoteWork {
  outline: Outline | null;
  /** The most useful first. */
  findings: Finding[];
  /** The keys of the passages that the model has read. */
  readKeys: string[];
  entries: Entry[];
  setback: Setback | null;
}

/** A row goes when its note is finished; one that a crash left behind expires. */
export const noteDrafts = defineCollection<NoteWork & { _id: string; fileIds: string[]; expiresAt: Date }>(
  "noteDrafts",
  [EXPIRY_INDEX],
);
