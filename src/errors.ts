import type { Phrase } from "./wording/phrase.ts";

interface FailureOptions {
  /** Trying again later may succeed, so the message comes with a button that does. */
  temporary?: boolean;
  retryAfterMs?: number;
  cause?: unknown;
}

/** A failure that a person can act on: its wording names the cause and the next step. */
export class CarrelError extends Error {
  override readonly name: string = "CarrelError";
  /** Stable and snake_case: scripts read it from `--json` and the API. */
  readonly code: string;
  readonly wording: Phrase;
  readonly temporary: boolean;
  readonly retryAfterMs: number | undefined;

  constructor(code: string, wording: Phrase, options: FailureOptions = {}) {
    super(wording.en, { cause: options.cause });
    this.code = code;
    this.wording = wording;
    this.temporary = options.temporary ?? false;
    this.retryAfterMs = options.retryAfterMs;
  }
}
