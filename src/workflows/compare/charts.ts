import type { Block } from "../../chat/cards.ts";
import { readable } from "../../citations/render.ts";
import { comparisonWords as words } from "../../wording/compare.ts";
import { citationWords } from "../../wording/notes.ts";
import type { Language } from "../../wording/phrase.ts";
import type { Names } from "./names.ts";
import type { PaperMeasure } from "./numbers.ts";

const MOST_CHARTS = 3;
const MOST_BARS = 24;

export function setTitle([first]: PaperMeasure[], language: Language): string {
  const { metric = "", dataSet = "", unit = "" } = first ?? {};
  return readable(words.chartTitle(unit && !metric.includes(unit) ? `${metric} (${unit})` : metric, dataSet)[language]);
}

export const largestFirst = (set: PaperMeasure[]): PaperMeasure[] => set.toSorted((a, b) => b.value - a.value);

/** A chart for each of the widest sets of comparable numbers. */
export async function chartsOf(sets: PaperMeasure[][], names: Names, language: Language): Promise<Block[]> {
  if (sets.length === 0) return [];
  const { drawBarChart } = await import("../../charts/bar-chart.ts");
  const charts = sets.slice(0, MOST_CHARTS).map(async (set, index): Promise<Block> => {
    const bars = largestFirst(set)
      .slice(0, MOST_BARS)
      .map(({ paperId, system, value, written, citation }) => {
        const place = citation.role === "abstract" ? citationWords.abstract : citationWords.page(citation.page);
        const detail = [system !== names(paperId) && readable(system), place[language]].filter(Boolean).join(", ");
        return { label: names(paperId), detail, value, text: readable(written) };
      });
    const title = setTitle(set, language);
    const cut = set.length > bars.length ? words.chartCut(bars.length, set.length)[language] : "";
    const png = await drawBarChart({ title, note: words.chartNote(set[0]?.split ?? "")[language] + cut, bars });
    const description = `${title}: ${bars.map(({ label, text }) => `${label} ${text}`).join("; ")}`;
    return { kind: "image", name: `comparison-${index + 1}.png`, description, png };
  });
  return Promise.all(charts);
}
