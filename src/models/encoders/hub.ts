import { createWriteStream, existsSync } from "node:fs";
import { mkdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createDispatcher } from "../../network/connections.ts";
import { proxyFault } from "../../network/proxy.ts";
import type { Settings } from "../../settings/settings.ts";

export const WEIGHTS_FILE = "model.safetensors";
const OPTIONAL_FILES = ["1_Pooling/config.json", "sentence_bert_config.json"];
const FILES = ["config.json", "tokenizer.json", ...OPTIONAL_FILES, WEIGHTS_FILE];
const ATTEMPTS = 3;

interface Download {
  settings: Settings;
  signal: AbortSignal;
  /** Of the weights. `total` is 0 when the hub does not say. */
  onProgress(bytes: number, total: number): void;
}

class BrokenOff extends Error {}

/** Goes on from where an earlier try stopped, provided that the hub still has the same file. */
async function fetchFile(name: string, file: string, path: string, { settings, signal, onProgress }: Download) {
  const url = new URL(`${settings.HF_ENDPOINT}/${name}/resolve/main/${file}`);
  const [part, tagFile] = [`${path}.part`, `${path}.etag`];
  const tag = await readFile(tagFile, "utf8").catch(() => "");
  const had = tag && existsSync(part) ? (await stat(part)).size : 0;
  const { fetch } = await import("undici");
  const response = await fetch(url, {
    signal,
    dispatcher: await createDispatcher(settings, { connectTimeout: settings.CARREL_HTTP_TIMEOUT_MS }),
    headers: {
      "accept-encoding": "identity",
      ...(had > 0 && { range: `bytes=${had}-`, "if-range": tag }),
      ...(settings.HF_TOKEN && { authorization: `Bearer ${settings.HF_TOKEN}` }),
    },
  }).catch((error: unknown) => {
    const fault = proxyFault(error);
    throw fault ? new Error(fault) : error;
  });
  if (!response.ok || !response.body) {
    await response.body?.cancel();
    if (response.status === 404 && OPTIONAL_FILES.includes(file)) return;
    if (response.status !== 416) throw new Error(`HTTP ${response.status} for ${file}`);
    await rm(part, { force: true });
    throw new BrokenOff(`${file} could not be resumed`);
  }

  let bytes = response.status === 206 ? had : 0;
  const total = bytes + Number(response.headers.get("content-length") ?? -bytes);
  if (bytes === 0) await rm(part, { force: true });
  await writeFile(tagFile, response.headers.get("etag") ?? "");
  async function* counted(chunks: AsyncIterable<Uint8Array>) {
    try {
      for await (const chunk of chunks) {
        bytes += chunk.length;
        if (file === WEIGHTS_FILE) onProgress(bytes, total);
        yield chunk;
      }
    } catch {
      throw new BrokenOff(`the download of ${file} broke off`);
    }
  }
  await pipeline(counted(response.body), createWriteStream(part, { flags: "a" }));
  await rename(part, path);
}

/** Fetches a model's files into a folder. A file appears there only when it is whole. */
export async function downloadModel(name: string, folder: string, download: Download): Promise<void> {
  for (const file of FILES) {
    const path = join(folder, file);
    await mkdir(dirname(path), { recursive: true });
    for (let attempt = 1; !existsSync(path); attempt++) {
      try {
        await fetchFile(name, file, path, download);
        break;
      } catch (error) {
        if (!(error instanceof BrokenOff) || attempt === ATTEMPTS) throw error;
      }
    }
  }
}
