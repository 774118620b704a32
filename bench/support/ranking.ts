import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
export const rounded = (value, places = 3) => Number(value.toFixed(places));

/** Each JSON Lines file of a folder, in order of name. */
export function readSets(folder) {
  const files = readdirSync(folder).filter((file) => file.endsWith(".jsonl"));
  return files.sort().map((file) => {
    const path = join(folder, file);
    const lines = readFileSync(path, "utf8").split("\n").filter(Boolean);
    return { name: file.replace(".jsonl", ""), path, rows: lines.map((line) => JSON.parse(line)) };
  });
}

/** Area under the ROC curve, where a tie counts half, and nDCG@10 with binary gains. */
export function measureRanking(wanted, scores) {
  const [hits, misses] = [true, false].map((kind) => scores.filter((_, at) => wanted[at] === kind));
  const auc = mean(hits.map((hit) => mean(misses.map((miss) => (Math.sign(hit - miss) + 1) / 2))));
  const gain = (order) => order.slice(0, 10).reduce((sum, hit, at) => sum + Number(hit) / Math.log2(at + 2), 0);
  const ranked = [...scores.keys()].sort((a, b) => scores[b] - scores[a]).map((at) => wanted[at]);
  return { auc, ndcg: gain(ranked) / gain(hits.map(() => true)) };
}
