import { z } from "zod";
import { address, flag, text, wholeNumber } from "./fields.ts";

/** As a model's name, turns that model off. */
export const NO_MODEL = "none";

export const localModelSettings = {
  CARREL_EMBEDDING_MODEL: text(
    "The embedding model: a name on the model hub or at CARREL_EMBEDDING_BASE_URL, a folder, or none.",
  ),
  CARREL_EMBEDDING_BASE_URL: address("An OpenAI-compatible server that embeds in place of a local model.").optional(),
  CARREL_EMBEDDING_API_KEY: text("The key for that server. OPENAI_API_KEY serves if it is the chat model's server."),
  CARREL_EMBEDDING_REMOTE: flag("Whether that server counts as remote. By default, only loopback is local.").optional(),
  CARREL_RERANK_MODEL: text("The reranking model: a name on the model hub, a folder, or none."),
  CARREL_ENCODER_RUNTIME: z
    .enum(["auto", "wasm"])
    .default("auto")
    .describe("What runs the local models. auto takes the native runtime where it loads, and WASM elsewhere."),
  CARREL_ENCODER_THREADS: wholeNumber("Threads for the local models. By default, one a core, up to 4.").optional(),
  HF_ENDPOINT: address("The model hub, or a mirror of it.").default("https://huggingface.co"),
  HF_TOKEN: text("The token for a hub that asks for one."),
};
