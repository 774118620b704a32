import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { createTerminalAdapter, terminalUser } from "../adapters/terminal/adapter.ts";
import { wire } from "../src/cli/wiring.ts";
import { FORMATS } from "../src/library/bibliography/write.ts";
import { createLog } from "../src/log.ts";
import { loadSettings } from "../src/settings/settings.ts";
import { randomId } from "../src/storage/keys.ts";
import { NO_LOCAL_MODELS } from "../test/support/embedding-server.ts";
import { readSets, rounded } from "./support/ranking.ts";

/** The reviews' titles and abstracts, numbered so that each is a work of its own. Every tenth repeats the one before. */
function recordsFrom(data, count) {
  const rows = readSets(join(data, "screening")).flatMap((set) => set.rows);
  return Array.from({ length: count }, (_, at) => {
    const number = at % 10 === 9 ? at - 1 : at;
    const { title, abstract } = rows[number % rows.length];
    const work = { title: `${title} (${number})`, authors: ["First Author", "Second Author"], abstract, year: 2020 };
    return { ...work, venue: "Journal of Examples", doi: `10.1234/${number}`, tags: ["review"], notes: [] };
  });
}

/** Options: --records=N, --format=ris. CPU time is this process's, without the database's. */
export default async function run({ data, args }) {
  const [count, format] = [Number(args.records ?? 50_000), args.format ?? "ris"];
  const folder = await mkdtemp(join(tmpdir(), "carrel-bench-"));
  const path = join(folder, `records.${FORMATS[format].ending}`);
  await writeFile(path, FORMATS[format].write(recordsFrom(data, count)));
  const { CARREL_MONGOD, CARREL_CACHE_DIR } = process.env;
  const settings = loadSettings({ ...NO_LOCAL_MODELS, CARREL_DATA_DIR: folder, CARREL_MONGOD, CARREL_CACHE_DIR });
  let last;
  const show = ({ card }) => {
    last = card;
  };
  const adapters = () => [createTerminalAdapter(join(folder, "files"), "", show)];
  const { services, inbox, stop } = await wire({
    settings,
    log: createLog(settings, "file"),
    lane: { name: "bench" },
    adapters,
  });

  async function timed(name, text) {
    const [startedAt, before] = [performance.now(), process.cpuUsage()];
    await inbox.accept({ kind: "command", id: randomId(), ...terminalUser("me"), name, text, files: [] });
    await services.queue.idle();
    if (last.error) throw new Error(last.error.message);
    const { user, system } = process.cpuUsage(before);
    const { added, merged, failed, papers } = last.result;
    const seconds = rounded((performance.now() - startedAt) / 1000, 1);
    const peakMb = Math.round(process.resourceUsage().maxRSS / 1024);
    return { seconds, cpuSeconds: rounded((user + system) / 1e6, 1), peakMb, added, merged, failed, papers };
  }

  try {
    const imported = await timed("import", `"${path}" --no-fetch`);
    const exported = await timed("export", format);
    return { records: count, format, import: imported, export: exported, load: rounded(loadavg()[0], 1) };
  } finally {
    await stop();
    await rm(folder, { recursive: true, force: true, maxRetries: 10 });
  }
}
