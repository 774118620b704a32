import type { Logger } from "pino";
import { NO_MODEL } from "../../settings/local-models.ts";
import type { Settings } from "../../settings/settings.ts";
import type { Encoders } from "../encoder.ts";
import { serverEmbedder } from "./server-embedder.ts";

/** For a search by words alone. */
export const NO_ENCODERS: Encoders = {
  embedder: async () => undefined,
  reranker: async () => undefined,
  close: async () => {},
};

export function createEncoders({ settings }: { settings: Settings; log: Logger }): Encoders {
  const baseUrl = settings.CARREL_EMBEDDING_MODEL === NO_MODEL ? undefined : settings.CARREL_EMBEDDING_BASE_URL;
  const onServer = baseUrl ? serverEmbedder(baseUrl, settings) : undefined;
  return { ...NO_ENCODERS, embedder: async () => onServer };
}
