import { existsSync, statSync } from "node:fs";
import { rm } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { proxyFor } from "../../network/proxy.ts";
import type { Settings } from "../../settings/settings.ts";
import { fingerprint } from "../../storage/keys.ts";
import { encoderWords } from "../../wording/encoders.ts";
import type { Phrase } from "../../wording/phrase.ts";
import { ensureEntry } from "./cache-entry.ts";
import type { EncoderProcess } from "./encoder-process.ts";
import { downloadModel, WEIGHTS_FILE } from "./hub.ts";
import { FORMAT, type ModelKind, readCard } from "./prepared-model.ts";

/** How long a model that could not be had is left alone. */
export const REST_MS = 600_000;
const PROGRESS_EVERY_MS = 5000;
const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;

export interface StoreNeeds {
  settings: Settings;
  worker: EncoderProcess;
  signal: AbortSignal;
  tell(phrase: Phrase): void;
}

export interface StoredModel {
  folder: string;
  /** Changes whenever its weights do. */
  id: string;
}

function progressTeller(name: string, tell: StoreNeeds["tell"]): (bytes: number, total: number) => void {
  let toldAt = 0;
  return (bytes, total) => {
    if (Date.now() - toldAt < PROGRESS_EVERY_MS) return;
    toldAt = Date.now();
    tell(encoderWords.downloading(name, Math.round(bytes / 1e6), Math.round(total / 1e6)));
  };
}

/** Gives a model that is ready to run, from the cache, else from the folder or the hub that has that name. */
export async function obtainModel(name: string, kind: ModelKind, needs: StoreNeeds): Promise<StoredModel> {
  const { settings, worker, signal, tell } = needs;
  const weightsPath = resolve(name, WEIGHTS_FILE);
  const own = existsSync(weightsPath) ? statSync(weightsPath) : undefined;
  if (!own && !HUB_NAME.test(name)) throw new Error(`it is neither a hub's name nor a folder with ${WEIGHTS_FILE}`);
  const label = basename(resolve(name));
  const key = fingerprint(FORMAT, kind, own ? [weightsPath, own.size, own.mtimeMs] : name).slice(0, 8);
  const folder = resolve(settings.CARREL_CACHE_DIR, "models", `${label}-${key}`);

  await ensureEntry({
    folder,
    signal,
    restMs: REST_MS,
    way: fingerprint(settings.HF_ENDPOINT, proxyFor(new URL(settings.HF_ENDPOINT), settings), settings.HF_TOKEN),
    isWhole: () => readCard(folder) !== undefined && existsSync(join(folder, "model.onnx")),
    async make(to) {
      const from = own ? resolve(name) : `${folder}.download`;
      if (!own) await downloadModel(name, from, { settings, signal, onProgress: progressTeller(name, tell) });
      try {
        await worker.perform({ kind: "convert", from, to, model: kind }, { background: true });
      } finally {
        if (!own && !signal.aborted) await rm(from, { recursive: true, force: true });
      }
    },
  });
  return { folder, id: `${label}@${readCard(folder)?.digest.slice(0, 8)}` };
}
