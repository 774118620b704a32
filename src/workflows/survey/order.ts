export const WORKERS = ["search", "review", "compare", "write"] as const;
export type Worker = (typeof WORKERS)[number];

/** All that the order of work depends on. */
export interface Course {
  /** The workers that have finished, in order. */
  done: Worker[];
  /** The review has named a gap, and a query for it. */
  hasGap: boolean;
}

/** Who may work next. The first is the one who does unless the model names another; none, once all is written. */
function allowedNext({ done, hasGap }: Course, mostGapSearches: number): Worker[] {
  const gapSearches = done.filter((worker) => worker === "search").length - 1;
  switch (done.at(-1)) {
    case undefined:
      return ["search"];
    case "search":
      return ["review"];
    case "review":
      return hasGap && gapSearches < mostGapSearches ? ["compare", "search"] : ["compare"];
    case "compare":
      return ["write"];
    case "write":
      return [];
  }
}

export function nextWorker(course: Course, wished: Worker | null, mostGapSearches: number): Worker | undefined {
  const allowed = allowedNext(course, mostGapSearches);
  return allowed.find((worker) => worker === wished) ?? allowed[0];
}
