import type { Phrase } from "../wording/phrase.ts";

export interface EncodeOptions {
  signal?: AbortSignal;
  /** Background work gives way to questions that people are waiting on. */
  background?: boolean;
}

export interface Embedder {
  /** Vectors can be compared only when their ids are the same. */
  readonly id: string;
  /** Text sent to it leaves this machine. */
  readonly remote: boolean;
  readonly provider: string;
  /** One vector of length 1 for each text. Throws a `CarrelError` when the model cannot be reached. */
  embed(texts: string[], role: "query" | "passage", options?: EncodeOptions): Promise<Float32Array[]>;
}

export interface Reranker {
  /** Log-odds that each text answers the query. Throws a `CarrelError` when the model cannot be had or fails. */
  score(query: string, texts: string[], options?: EncodeOptions): Promise<number[]>;
}

/** The small models behind search and ranking. Each is absent when it is turned off. */
export interface Encoders {
  /** Absent too when it cannot be had. It waits for a first download, unless given `{ background: false }`. */
  embedder(options?: EncodeOptions): Promise<Embedder | undefined>;
  reranker(): Promise<Reranker | undefined>;
  /** Small print for a result, while a model that was wanted is missing or still downloading. */
  notice?(): Phrase | undefined;
  close(): Promise<void>;
}
