import { execFileSync } from "node:child_process";

export const folded = (text) =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

export function pagesByPoppler(path) {
  return execFileSync("pdftotext", ["-raw", path, "-"], { maxBuffer: 1e9, stdio: ["ignore", "pipe", "ignore"] })
    .toString()
    .split("\f")
    .map(folded);
}

/** A quote takes the page where it starts, so one that runs on may end on the next. */
export function isOnPage(pages, { quote, page }) {
  const wanted = folded(quote);
  if (pages[page - 1].includes(wanted)) return true;
  for (let cut = wanted.length - 1; cut >= 8; cut--) {
    if (pages[page - 1].includes(wanted.slice(0, cut))) return (pages[page] ?? "").includes(wanted.slice(cut));
  }
  return false;
}

/** The longest chain of calls in which each began after the one before had ended, and the time that any was open. */
export function modelTime(calls) {
  const sorted = calls.toSorted((a, b) => a.start - b.start);
  const depths = [];
  let busyMs = 0;
  let until = 0;
  for (const call of sorted) {
    depths.push(1 + Math.max(0, ...depths.filter((_, index) => sorted[index].end <= call.start)));
    busyMs += Math.max(0, call.end - Math.max(until, call.start));
    until = Math.max(until, call.end);
  }
  return { roundTrips: Math.max(0, ...depths), busyMs };
}
