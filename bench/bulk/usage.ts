import { existsSync, readFileSync } from "node:fs";

const SAMPLE_EVERY_MS = 500;
const TICKS_A_SECOND = 100;
/** Carrel's processes, by a word in their command lines. */
const PARTS = { mongod: /mongod|server-keeper/, parser: /documents.worker/, embedder: /encoder/ };

function read(path) {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

function withDescendants(pid) {
  const children = read(`/proc/${pid}/task/${pid}/children`).split(" ").filter(Boolean);
  return [pid, ...children.map(Number).flatMap(withDescendants)];
}

/**
 * Adds up the resident memory and processor time of some processes and all that they start, the database included.
 * Libraries that they share count once for each. It reads /proc, and gives no figures where there is none.
 */
export function watchUsage(rootPids) {
  const seen = new Map();
  let peak = { total: 0 };
  const sumByPart = (rows, field) =>
    Object.fromEntries(
      [["total", rows], ...Map.groupBy(rows, ({ part }) => part)].map(([part, some]) => [
        part,
        Math.round(some.reduce((sum, row) => sum + row[field], 0)),
      ]),
    );
  function sample() {
    const now = [...new Set(rootPids().flatMap(withDescendants))].flatMap((pid) => {
      const fields = read(`/proc/${pid}/stat`).split(") ").at(-1).split(" ");
      const kilobytes = /VmRSS:\s+(\d+)/.exec(read(`/proc/${pid}/status`))?.[1];
      if (!kilobytes) return [];
      const command = read(`/proc/${pid}/cmdline`);
      const part = Object.keys(PARTS).find((name) => PARTS[name].test(command)) ?? "carrel";
      seen.set(pid, {
        part,
        mb: kilobytes / 1024,
        seconds: (Number(fields[11]) + Number(fields[12])) / TICKS_A_SECOND,
      });
      return [seen.get(pid)];
    });
    const mb = sumByPart(now, "mb");
    if (mb.total > peak.total) peak = mb;
  }
  const timer = existsSync("/proc/self/stat") && setInterval(sample, SAMPLE_EVERY_MS);
  return function stop() {
    clearInterval(timer);
    return timer ? { peakMb: peak, cpuSeconds: sumByPart([...seen.values()], "seconds") } : {};
  };
}
