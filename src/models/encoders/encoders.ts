import { availableParallelism } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import { CarrelError } from "../../errors.ts";
import { NO_MODEL } from "../../settings/local-models.ts";
import type { Settings } from "../../settings/settings.ts";
import { encoderWords } from "../../wording/encoders.ts";
import type { Phrase } from "../../wording/phrase.ts";
import type { Embedder, EncodeOptions, Encoders, Reranker } from "../encoder.ts";
import { EncoderProcess } from "./encoder-process.ts";
import { LocalModel, type LocalNeeds } from "./local-model.ts";
import type { StoredModel } from "./model-store.ts";
import { findNativeRuntime } from "./native-runtime.ts";
import { prefixOf } from "./prefixes.ts";
import { serverEmbedder } from "./server-embedder.ts";
import type { RuntimeChoice } from "./worker.ts";

/** docs/retrieval.md has the measurements behind these. */
export const DEFAULT_MODELS = {
  embedder: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
  reranker: "cross-encoder/ms-marco-MiniLM-L6-v2",
  multilingualReranker: "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
};
/** That model gives about -7 to an unrelated text, and the English one -11. This puts them on one scale. */
const MULTILINGUAL_STRETCH = 1.6;
const MOST_THREADS = 4;
/** In a chat, an answer by words now is better than one after a download. */
const PATIENCE_MS = 3000;
/** Greek is left out, since formulas are full of it. */
const OTHER_SCRIPT = /(?![\p{Script=Latin}\p{Script=Greek}\p{Script=Common}])\p{L}/gu;
const OTHER_SCRIPT_SHARE = 0.05;

/** For a search by words alone. */
export const NO_ENCODERS: Encoders = {
  embedder: async () => undefined,
  reranker: async () => undefined,
  close: async () => {},
};

interface EncoderNeeds {
  settings: Settings;
  log: Pick<Logger, "warn">;
  /** For a person at a terminal, who sees a download's progress and waits for it. */
  show?: ((line: string) => void) | undefined;
}

const inOtherScript = (text: string): boolean =>
  (text.match(OTHER_SCRIPT)?.length ?? 0) > OTHER_SCRIPT_SHARE * text.length;

type Obtain = (model: LocalModel, options?: EncodeOptions) => Promise<StoredModel | undefined>;

function localEmbedder(model: LocalModel, stored: StoredModel): Embedder {
  return {
    id: stored.id,
    remote: false,
    provider: "this machine",
    embed: (texts, role, options) =>
      model.run(
        stored,
        texts.map((text) => [prefixOf(model.name, role) + text]),
        options,
      ),
  };
}

/** `multilingual` takes the place of `first` for texts that the English model cannot read. */
function localReranker(first: LocalModel, multilingual: LocalModel | undefined, obtain: Obtain): Reranker {
  return {
    async score(query, texts, options) {
      const model = multilingual && [query, texts.join(" ")].some(inOtherScript) ? multilingual : first;
      const stored = await obtain(model, options);
      if (!stored) throw new CarrelError("encoder_missing", encoderWords.doesWithout, { temporary: true });
      const outputs = await model.run(
        stored,
        texts.map((text) => [query, text]),
        options,
      );
      return outputs.map(([score = 0]) => (model === multilingual ? score * MULTILINGUAL_STRETCH : score));
    },
  };
}

/** Nothing is fetched or started until a model is first wanted. */
export function createEncoders({ settings, log, show }: EncoderNeeds): Encoders {
  const closing = new AbortController();
  const worker = new EncoderProcess();
  const told = new Set<string>();
  function tell(phrase: Phrase): void {
    if (told.has(phrase.en)) return;
    told.add(phrase.en);
    log.warn(phrase.en);
    show?.(phrase[settings.CARREL_LANGUAGE]);
  }
  const store = { settings, worker, tell, signal: closing.signal };
  const threads = settings.CARREL_ENCODER_THREADS ?? Math.min(MOST_THREADS, availableParallelism());
  let runtime: Promise<RuntimeChoice> | undefined;
  const needs: LocalNeeds = {
    ...store,
    runtime() {
      runtime ??= findNativeRuntime(store).then((nativeFrom) => ({ nativeFrom, threads }));
      return runtime;
    },
    onWasm: () => settings.CARREL_ENCODER_RUNTIME === "auto" && tell(encoderWords.slowRuntime),
  };

  const { CARREL_EMBEDDING_MODEL: embedderName, CARREL_RERANK_MODEL: rerankerName } = settings;
  const baseUrl = embedderName === NO_MODEL ? undefined : settings.CARREL_EMBEDDING_BASE_URL;
  const onServer = baseUrl ? serverEmbedder(baseUrl, settings) : undefined;
  const local = (name: string, kind: "embedder" | "reranker") =>
    name === NO_MODEL ? undefined : new LocalModel(name, kind, needs);
  const embedding = onServer ? undefined : local(embedderName ?? DEFAULT_MODELS.embedder, "embedder");
  const reranking = local(rerankerName ?? DEFAULT_MODELS.reranker, "reranker");
  const multilingual = rerankerName ? undefined : local(DEFAULT_MODELS.multilingualReranker, "reranker");
  const obtain: Obtain = (model, { background } = {}) =>
    show || background ? model.obtain() : Promise.race([model.obtain(), sleep(PATIENCE_MS, undefined, { ref: false })]);
  const reranker = reranking && localReranker(reranking, multilingual, obtain);
  const models = [embedding, reranking, multilingual].filter((model) => model !== undefined);

  return {
    async embedder(options = { background: true }) {
      const stored = embedding && (await obtain(embedding, options));
      return stored ? localEmbedder(embedding, stored) : onServer;
    },
    reranker: async () => reranker,
    notice() {
      if (models.some(({ state }) => state === "missing")) return encoderWords.doesWithout;
      return models.some(({ state }) => state === "fetching") ? encoderWords.stillDownloading : undefined;
    },
    async close() {
      closing.abort();
      await Promise.all([worker.close(), ...models.map((model) => model.settled())]);
    },
  };
}
