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
  /** Higher for a text that answers the query better. */
  score(query: string, texts: string[], options?: EncodeOptions): Promise<number[]>;
}

/** The small models behind search and ranking. Each is absent when it is turned off or cannot be had. */
export interface Encoders {
  embedder(): Promise<Embedder | undefined>;
  reranker(): Promise<Reranker | undefined>;
  close(): Promise<void>;
}
