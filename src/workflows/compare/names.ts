import { shortened } from "../../citations/render.ts";
import type { PaperCells } from "./comparison.ts";

const LENGTHS = [44, 90];

export type Names = (paperId: string) => string;

/** What papers are called in cells and charts: the name before a title's colon, or its start. No two are alike. */
export function shortNames(papers: Pick<PaperCells, "paperId" | "title">[]): Names {
  const forms = papers.map(({ paperId, title }) => [
    /^(.{2,30}?)(?::\s|：)/u.exec(title)?.[1] ?? shortened(title, LENGTHS[0] ?? 0),
    ...LENGTHS.map((most) => shortened(title, most)),
    `${shortened(title, LENGTHS[0] ?? 0)} (${paperId})`,
  ]);
  const names = new Map(
    papers.map(({ paperId }, index) => {
      const isOwn = (name: string, level: number): boolean =>
        name !== "" && forms.every((other, at) => at === index || other[level] !== name);
      return [paperId, forms[index]?.find(isOwn) ?? paperId];
    }),
  );
  return (paperId) => names.get(paperId) ?? paperId;
}
