import { draws } from "../support/draws.ts";

const THOUSAND = Array.from({ length: 1000 }, (_, at) => at / 1000);

/** Seeded choices: `one(items)`, and `fraction()` from 0 up to 1. */
export function chance(seed) {
  const { one } = draws(seed);
  return { one, fraction: () => one(THOUSAND) };
}
