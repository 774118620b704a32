// Node runs TypeScript anywhere but under node_modules, which is where an installed Carrel lives. Importing this
// file lifts that limit for Carrel's own files, so a package needs no build.
import { createHash } from "node:crypto";
import { lstatSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { getCompileCacheDir, registerHooks, stripTypeScriptTypes } from "node:module";
import { join } from "node:path";
import { threadId } from "node:worker_threads";

const OWN_FILES = new URL("..", import.meta.url).href;

/** Beside Node's compiled code, which is kept by version. It is often under /tmp, so it must be this user's alone. */
function openCache() {
  try {
    const folder = join(getCompileCacheDir(), "carrel");
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const { uid, mode } = lstatSync(folder);
    return !process.getuid || (uid === process.getuid() && (mode & 0o077) === 0) ? folder : undefined;
  } catch {
    return undefined;
  }
}

function strip(source) {
  // Node calls this function experimental, which is no news for Carrel's users.
  const { emitWarning } = process;
  process.emitWarning = () => {};
  try {
    return stripTypeScriptTypes(source);
  } finally {
    process.emitWarning = emitWarning;
  }
}

const cache = openCache();

function stripOnce(source) {
  if (!cache) return strip(source);
  const path = join(cache, createHash("sha256").update(source).digest("hex"));
  try {
    const kept = readFileSync(path, "utf8");
    // Types become spaces, so a file of another length was cut short.
    if (kept.length === source.length) return kept;
  } catch {}
  const code = strip(source);
  try {
    const draft = `${path}.${process.pid}-${threadId}`;
    writeFileSync(draft, code);
    renameSync(draft, path);
  } catch {
    // A full disk only makes the next start slower.
  }
  return code;
}

registerHooks({
  load(url, context, next) {
    if (!url.startsWith(OWN_FILES) || !url.endsWith(".ts")) return next(url, context);
    return { format: "module", source: stripOnce(readFileSync(new URL(url), "utf8")), shortCircuit: true };
  },
});
