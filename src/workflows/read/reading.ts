import type { Attachment, Place } from "../../chat/events.ts";
import type { Envelope } from "../../chat/outbox.ts";
import type { PaperRef } from "../../sources/record.ts";

/** What to read: something to fetch, something sent, that once its password has opened it, or a paper that is already in scope. */
export type Target =
  | { ref: PaperRef }
  | { upload: Attachment }
  | { unlocked: { fileId: string; name: string } }
  | { paperId: string; fileId: string };

/** One paper's read. Jobs and buttons store it, so it keeps its form. */
export interface Reading {
  target: Target;
  instruction: string;
  /** Answered after the note. */
  question: string;
  /** The one message that shows progress and then becomes the paper's card. */
  card: Envelope;
  /** Where the note goes. */
  thread: Place;
  /** The other conversations in which people may ask about this paper. */
  alsoIn: Place[];
  /** The sender chose to keep the file from the model. */
  extractsOnly?: boolean;
}
