import { getCompileCacheDir } from "node:module";
import { dirname } from "node:path";

const isInstalledCopy = import.meta.url.includes("/node_modules/");

/** What Node needs on its command line to run one of Carrel's files. Worker threads inherit it. */
export const childNodeFlags = isInstalledCopy
  ? ["--import", new URL("../bin/strip-types.js", import.meta.url).href]
  : [];

/** An environment with none of Carrel's tokens. Sharing the cache of compiled code saves a child up to a second. */
export function childNodeEnv(): NodeJS.ProcessEnv {
  // Node adds a folder for its version.
  const folder = getCompileCacheDir();
  return { NODE_COMPILE_CACHE: folder && dirname(folder) };
}
