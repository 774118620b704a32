import { Parser } from "htmlparser2";
import { asCsl, type CitedPaper, citationKeys } from "./reference-items.ts";
import { cslConfig, loadStyle, type Style } from "./reference-styles.ts";

/** Literal text in one face. */
export interface Run {
  text: string;
  italic?: boolean;
  bold?: boolean;
  raised?: boolean;
}

export interface Entry {
  key: string;
  /** Such as "[1]", in a style that numbers its entries. */
  label: string;
  runs: Run[];
  /** How the text cites it, without a page. */
  mark: Run[];
}

/** One place in a text that cites: indexes into the papers, each with its pages or "". */
export type Cluster = { paper: number; pages: string }[];

export const textOf = (runs: Run[]): string => runs.map(({ text }) => text).join("");

function readHtml(html: string): { label: string; runs: Run[] } {
  const open: string[] = [];
  const runs: Run[] = [];
  let label = "";
  const within = (pattern: RegExp): boolean => open.some((tag) => pattern.test(tag));
  const parser = new Parser({
    onopentag: (name, attributes) => open.push(`${name} ${attributes.class ?? ""}`),
    onclosetag: () => open.pop(),
    ontext(piece) {
      // GB/T 7714 wants "et al" after Western names, which one CSL locale cannot say.
      const text = piece.replace(/\s*\n\s*/g, " ").replace(/(?<=\p{sc=Latin},? )等(?=[.,)]|$)/gu, "et al");
      const face = { italic: within(/^i /), bold: within(/^b /), raised: within(/^sup /) };
      const last = runs.at(-1);
      if (within(/csl-left-margin/)) label += text;
      else if (last && last.italic === face.italic && last.bold === face.bold && last.raised === face.raised) {
        last.text += text;
      } else runs.push({ text, ...face });
    },
  });
  parser.end(html);
  const trimmed = runs.map((run, index) => {
    const text = index === 0 ? run.text.trimStart() : run.text;
    return { ...run, text: index === runs.length - 1 ? text.trimEnd() : text };
  });
  return { label: label.trim(), runs: trimmed.filter(({ text }) => text) };
}

/**
 * The reference list in the style's own order, and the mark for each cluster. Give the papers in the order in which
 * they are first cited.
 */
export async function referenceList(papers: CitedPaper[], style: Style, clusters: Cluster[] = []) {
  const [id, csl] = [await loadStyle(style), await cslConfig()];
  const keys = citationKeys(papers);
  if (papers.length === 0) return { keys, entries: [], marks: [] };
  // The engine is shared, so nothing below may wait.
  const items = papers.map((paper, index) => asCsl(paper, keys[index] ?? ""));
  const engine = csl.engine(items, id, undefined, "html");
  engine.updateItems(keys);
  const known = new Map<string, Run[]>();
  const markOf = (cited: object[]): Run[] => {
    const identity = JSON.stringify(cited);
    const runs = known.get(identity) ?? readHtml(engine.makeCitationCluster(cited)).runs;
    known.set(identity, runs);
    return engine.opt.xclass === "note" ? [{ text: "(" }, ...runs, { text: ")" }] : runs;
  };
  const [{ entry_ids }, bodies] = engine.makeBibliography();
  const entries = bodies.map((html, index): Entry => {
    const key = entry_ids[index]?.[0] ?? "";
    return { key, ...readHtml(html), mark: markOf([{ id: key }]) };
  });
  const marks = clusters.map((cluster) =>
    markOf(cluster.map(({ paper, pages }) => ({ id: keys[paper], ...(pages && { locator: pages, label: "page" }) }))),
  );
  return { keys, entries, marks };
}
