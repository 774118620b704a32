import { CarrelError } from "../../errors.ts";
import { fingerprint } from "../../storage/keys.ts";
import { encoderWords } from "../../wording/encoders.ts";
import type { EncodeOptions } from "../encoder.ts";
import { reasonOf } from "./cache-entry.ts";
import { obtainModel, REST_MS, type StoredModel, type StoreNeeds } from "./model-store.ts";
import type { ModelKind } from "./prepared-model.ts";
import type { Input, RuntimeChoice } from "./worker.ts";

/** A question waits for at most one such group of background work. */
const TEXTS_AT_ONCE = { awaited: 8, background: 2 };
/** Choosing an answer's sentences, a redo and a follow-up ask for the same outputs again. */
const REMEMBERED = 1000;
const SETTINGS = { embedder: "CARREL_EMBEDDING_MODEL", reranker: "CARREL_RERANK_MODEL" };

export interface LocalNeeds extends StoreNeeds {
  runtime(): Promise<RuntimeChoice>;
  onWasm(): void;
}

/** One model on this machine, fetched when it is first wanted. */
export class LocalModel {
  readonly name: string;
  state: "unused" | "fetching" | "ready" | "missing" = "unused";
  readonly #kind: ModelKind;
  readonly #needs: LocalNeeds;
  readonly #recent = new Map<string, Float32Array>();
  #stored: Promise<StoredModel | undefined> | undefined;
  #retryAt = Number.POSITIVE_INFINITY;

  constructor(name: string, kind: ModelKind, needs: LocalNeeds) {
    this.name = name;
    this.#kind = kind;
    this.#needs = needs;
  }

  /** Gives nothing, and says why, when the model cannot be had. A later call tries again. */
  obtain(): Promise<StoredModel | undefined> {
    if (!this.#stored || Date.now() > this.#retryAt) this.#stored = this.#fetch();
    return this.#stored;
  }

  /** Resolves once no download is under way. */
  async settled(): Promise<void> {
    await this.#stored;
  }

  async run(stored: StoredModel, inputs: Input[], options: EncodeOptions = {}): Promise<Float32Array[]> {
    const keys = inputs.map((input) => fingerprint(input));
    const known = keys.map((key) => this.#recent.get(key));
    const fresh = inputs.filter((_, index) => !known[index]);
    const computed = (await this.#compute(stored, fresh, options)).values();
    return keys.map((key, index) => {
      const output = known[index] ?? computed.next().value ?? new Float32Array();
      if (!options.background) this.#recent.set(key, output);
      if (this.#recent.size > REMEMBERED) this.#recent.delete(this.#recent.keys().next().value ?? "");
      return output.slice();
    });
  }

  async #compute({ folder }: StoredModel, inputs: Input[], options: EncodeOptions): Promise<Float32Array[]> {
    const { worker, runtime, onWasm, tell, signal } = this.#needs;
    const step = TEXTS_AT_ONCE[options.background ? "background" : "awaited"];
    const task = { kind: "run", folder, runtime: await runtime() } as const;
    const groups = Array.from({ length: Math.ceil(inputs.length / step) }, (_, index) =>
      inputs.slice(index * step, (index + 1) * step),
    );
    try {
      const replies = await Promise.all(groups.map((group) => worker.perform({ ...task, inputs: group }, options)));
      if (replies.some(({ native }) => !native)) onWasm();
      return replies.flatMap(({ outputs }) => outputs);
    } catch (cause) {
      options.signal?.throwIfAborted();
      const wording = encoderWords.failed(this.name, reasonOf(cause));
      if (!signal.aborted) tell(wording);
      throw new CarrelError("encoder_failed", wording, { temporary: true, cause });
    }
  }

  async #fetch(): Promise<StoredModel | undefined> {
    this.state = "fetching";
    this.#retryAt = Number.POSITIVE_INFINITY;
    try {
      const stored = await obtainModel(this.name, this.#kind, this.#needs);
      await this.#needs.runtime();
      this.state = "ready";
      return stored;
    } catch (error) {
      this.state = "missing";
      this.#retryAt = Date.now() + REST_MS;
      const { signal, tell } = this.#needs;
      if (!signal.aborted) tell(encoderWords.unavailable(this.name, reasonOf(error), SETTINGS[this.#kind]));
      return undefined;
    }
  }
}
