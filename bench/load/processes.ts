import { execFile } from "node:child_process";
import { promisify } from "node:util";

/** Memory and processor time by group of process ids. `parsers` are the workers' children. */
export async function usageOf(groups) {
  const { stdout } = await promisify(execFile)("ps", ["-A", "-o", "pid=,ppid=,rss=,time="]);
  const rows = stdout
    .trim()
    .split("\n")
    .map((line) => line.trim().split(/\s+/))
    .map(([pid, parent, kilobytes, time]) => ({
      pid: Number(pid),
      parent: Number(parent),
      megabytes: kilobytes / 1024,
      seconds: time.split(":").reduce((sum, part) => sum * 60 + Number(part), 0),
    }));
  const parsers = rows.filter(({ parent }) => groups.workers.includes(parent)).map(({ pid }) => pid);
  const total = (pids, field) => rows.filter(({ pid }) => pids.includes(pid)).reduce((sum, row) => sum + row[field], 0);
  return Object.fromEntries(
    Object.entries({ ...groups, parsers }).map(([name, pids]) => [
      name,
      { megabytes: Math.round(total(pids, "megabytes")), seconds: total(pids, "seconds") },
    ]),
  );
}

/** The cores that each group kept busy between two readings. */
export function coresBetween(before, after, seconds) {
  const names = Object.keys(after).filter((name) => name !== "parsers");
  const cores = (name) => Number(((after[name].seconds - before[name].seconds) / seconds).toFixed(2));
  return Object.fromEntries(names.map((name) => [name, cores(name)]));
}
