import { createHash } from "node:crypto";
import { createWriteStream } from "node:fs";
import { mkdir, readdir, rm } from "node:fs/promises";
import { join, posix } from "node:path";
import { pipeline } from "node:stream/promises";
import { fetcher } from "../network/connections.ts";
import { proxyFault } from "../network/proxy.ts";
import type { Settings } from "../settings/settings.ts";
import { networkWords } from "../wording/network.ts";

const VERSION = "8.0.17";
const DOWNLOAD_SITE = "https://fastdl.mongodb.org";
const PROGRESS_EVERY_MS = 5000;

/** The unpacker writes NAME.md5 last, so a program without one is not whole. */
export async function downloadedMongod(folder: string): Promise<string | undefined> {
  const names = await readdir(folder).catch((): string[] => []);
  const name = names.find((one) => one.startsWith("mongod-") && names.includes(`${one}.md5`));
  return name && join(folder, name);
}

async function get(url: URL, settings: Settings): Promise<Response> {
  const response = await fetcher(settings)(url, { headers: { "accept-encoding": "identity" } }).catch((error) => {
    throw new Error(proxyFault(error) ?? `${url.host} did not answer: ${error.cause?.code ?? error.message}`);
  });
  if (response.ok) return response;
  await response.body?.cancel();
  throw new Error(`HTTP ${response.status} for ${url.href}`);
}

async function save(url: URL, path: string, settings: Settings, tell: (line: string) => void): Promise<void> {
  const [expected] = (await (await get(new URL(`${url.href}.sha256`), settings)).text()).trim().split(/\s/);
  const { body, headers } = await get(url, settings);
  const totalMb = Math.round(Number(headers.get("content-length")) / 1e6);
  const hash = createHash("sha256");
  async function* counted() {
    let [bytes, toldAt] = [0, 0];
    for await (const chunk of body ?? []) {
      if (Date.now() - toldAt > PROGRESS_EVERY_MS) {
        toldAt = Date.now();
        tell(networkWords.downloadingMongod(url.host, Math.round(bytes / 1e6), totalMb)[settings.CARREL_LANGUAGE]);
      }
      bytes += chunk.length;
      hash.update(chunk);
      yield chunk;
    }
  }
  await pipeline(counted(), createWriteStream(path)).catch((error) => {
    throw error instanceof TypeError ? new Error(`the download from ${url.host} broke off`) : error;
  });
  if (hash.digest("hex") !== expected?.toLowerCase()) throw new Error(`${url.href} does not match its checksum`);
}

/**
 * Fetches MongoDB's own build. The library knows each system's archive and unpacks it. Its downloader is not used,
 * as that ignores NO_PROXY and by default takes any certificate.
 */
export async function downloadMongod(
  folder: string,
  settings: Settings,
  tell: (line: string) => void,
): Promise<string> {
  const [{ DryMongoBinary }, { MongoBinaryDownload }, { MongoBinaryDownloadUrl }] = await Promise.all([
    import("mongodb-memory-server-core"),
    import("mongodb-memory-server-core/lib/util/MongoBinaryDownload.js"),
    import("mongodb-memory-server-core/lib/util/MongoBinaryDownloadUrl.js"),
  ]);
  // Windows on Arm has no build of its own, and runs this one.
  const arch = process.platform === "win32" ? "x64" : process.arch;
  const build = await DryMongoBinary.generateOptions({ downloadDir: folder, version: VERSION, arch });
  const naming = new MongoBinaryDownloadUrl(build);
  const site = settings.CARREL_MONGOD_MIRROR ?? DOWNLOAD_SITE;
  const url = new URL(`${site}/${naming.platform}/${await naming.getArchiveName()}`);
  const archive = join(folder, posix.basename(url.pathname));
  await mkdir(folder, { recursive: true });
  try {
    await save(url, archive, settings, tell);
    return await new MongoBinaryDownload(build).extract(archive);
  } finally {
    await rm(archive, { force: true });
  }
}
