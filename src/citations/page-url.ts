import type { Source } from "./citation.ts";

/** An abstract that stands in for a paper has no pages to open. */
export function pageUrl({ role, url }: Source, page: number): string | undefined {
  return role === "abstract" ? url : url?.replace(/(#.*)?$/, `#page=${page}`);
}
