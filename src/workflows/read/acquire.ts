/** For work on many papers at once, which fetches each without a card of its own. */
import type { Place } from "../../chat/events.ts";
import type { Turn } from "../../chat/turn.ts";
import { CarrelError } from "../../errors.ts";
import { hold } from "../../library/holdings.ts";
import type { PaperRef } from "../../sources/record.ts";
import { readWords } from "../../wording/read.ts";
import { fetchLink, fetchPublished } from "./fetch.ts";

const unreported = () => undefined;

/** An error with such a code would fail every paper alike, so the work stops and can go on once it is mended. */
export const failsEveryPaper = (code: string): boolean =>
  /^(?:model_(?:unavailable|quota|auth|not_found)|budget_)/.test(code);

/** A paper from outside joins the library and the place's shelf, as one that is read does. */
export async function acquire(turn: Turn, ref: Exclude<PaperRef, { kind: "title" }>, thread: Place) {
  const { paperId, file } = await (ref.kind === "url"
    ? fetchLink(turn, ref, unreported)
    : fetchPublished(turn, ref, unreported));
  if (!file) throw new CarrelError("paywalled", readWords.nothingOpen);
  const { home, library, personId } = await turn.scope();
  const acquisition = { paperId, personId, files: [file], thread };
  for (const owner of new Set([home, library])) await hold(turn.services.db, owner, acquisition);
  return { paperId, fileId: file.fileId };
}
