import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createEncoders } from "../../src/models/encoders/encoders.ts";
import { loadSettings } from "../../src/settings/settings.ts";
import { fingerprint, sha256 } from "../../src/storage/keys.ts";

const BATCH = 64;

function readCache(file) {
  const lines = existsSync(file) ? readFileSync(file, "utf8").split("\n") : [];
  // A run that was stopped may have left half a line.
  const whole = lines.map((line) => line.match(/^(\w{64}) (\S+);$/)).filter(Boolean);
  return new Map(
    whole.map(([, key, bytes]) => [key, new Float32Array(new Uint8Array(Buffer.from(bytes, "base64")).buffer)]),
  );
}

/** The embedder that the settings give, with every vector kept in the cache folder by model and text. */
export async function cachedEncoders() {
  const settings = loadSettings(process.env);
  const encoders = createEncoders({ settings, log: { warn() {} }, show: console.error });
  const model = await encoders.embedder();
  if (!model) return { model, uncached: encoders, close: encoders.close };
  const folder = join(settings.CARREL_CACHE_DIR, "bench-vectors");
  mkdirSync(folder, { recursive: true });
  const file = join(folder, `${fingerprint(model.id)}.txt`);
  const known = readCache(file);

  async function embed(texts, role) {
    const keyOf = (text) => sha256(`${role} ${text}`);
    const missing = [...new Set(texts)].filter((text) => !known.has(keyOf(text)));
    for (let start = 0; start < missing.length; start += BATCH) {
      const batch = missing.slice(start, start + BATCH);
      const lines = (await model.embed(batch, role)).map((vector, index) => {
        known.set(keyOf(batch[index]), vector);
        return `${keyOf(batch[index])} ${Buffer.from(Float32Array.from(vector).buffer).toString("base64")};\n`;
      });
      appendFileSync(file, lines.join(""));
    }
    return texts.map((text) => known.get(keyOf(text)));
  }

  return { model: { ...model, embed }, uncached: encoders, close: encoders.close };
}
