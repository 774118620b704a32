/** Which papers' numbers may stand side by side. Code decides this, never a model. */
import type { Measure, PaperCells, Warning } from "./comparison.ts";

export type PaperMeasure = Measure & { paperId: string };

const FILLER = /\b(?:the|data ?sets?|benchmark|corpus|task|sets?|split|scores?)\b|数据集|集/g;
const SAME: [RegExp, string][] = [
  [/^(?:acc|准确率)$/, "accuracy"],
  [/^(?:testing|测试)$/, "test"],
  [/^(?:val|valid|验证)$/, "validation"],
  [/^(?:development|开发)$/, "dev"],
  [/^(?:percent|percentage)$/, "%"],
  [/^(?:milliseconds?|毫秒)$/, "ms"],
  [/^(?:secs?|seconds?|秒)$/, "s"],
  [/^(?:hours?|小时)$/, "h"],
  [/^params$/, "parameters"],
];

/** Equal for spellings of one name: "the CIFAR-10 data set" and "CIFAR10", but not "SQuAD 1.1" and "SQuAD 11". */
function keyOf(name: string): string {
  const lower = name.normalize("NFKC").toLowerCase();
  const key = (lower.replace(FILLER, "").trim() || lower)
    .replace(/\bv(?=\d)/g, "")
    .replace(/(?<!\d)\.|\.(?!\d)|[^\p{L}\p{N}%./+×$]/gu, "");
  return SAME.find(([pattern]) => pattern.test(key))?.[1] ?? key;
}

type Field = Warning["differs"] | "metric";

function groups(measures: PaperMeasure[], fields: Field[]): PaperMeasure[][] {
  return [...Map.groupBy(measures, (one) => fields.map((field) => keyOf(one[field])).join("|")).values()];
}

const papersIn = (measures: PaperMeasure[]): string[] => [...new Set(measures.map(({ paperId }) => paperId))];
const ofSeveralPapers = (measures: PaperMeasure[]): boolean => papersIn(measures).length > 1;

function measuresOf(papers: PaperCells[]): PaperMeasure[] {
  const all = papers.flatMap(({ paperId, measures }) => measures.map((measure) => ({ ...measure, paperId })));
  const identity = ({ paperId, metric, dataSet, split, unit, value }: PaperMeasure): string =>
    [paperId, value, ...[metric, dataSet, split, unit].map(keyOf)].join("|");
  return [...Map.groupBy(all, identity).values()].flatMap((same) => same.slice(0, 1));
}

/** An accuracy of 0.91 and one of 91.2 are on different scales, though neither names a unit. */
function withScales(measures: PaperMeasure[]): PaperMeasure[] {
  return groups(measures, ["metric", "dataSet"]).flatMap((same) => {
    const isFraction = ({ unit, value }: Measure): boolean => unit === "" && Math.abs(value) <= 1;
    const isMixed = same.some(({ unit, value }) => unit === "" && value > 1);
    return same.map((one) => (isMixed && isFraction(one) ? { ...one, unit: "0–1" } : one));
  });
}

/** Numbers of several papers with one metric, data set, split and unit; the widest set first. */
export function comparableSets(papers: PaperCells[]): PaperMeasure[][] {
  const named = withScales(measuresOf(papers)).filter(({ dataSet }) => dataSet);
  return groups(named, ["metric", "dataSet", "split", "unit"])
    .filter(ofSeveralPapers)
    .sort((a, b) => papersIn(b).length - papersIn(a).length);
}

function warningAbout(measures: PaperMeasure[], differs: Warning["differs"]): Warning[] {
  const sides = groups(measures, [differs]).map((same) => ({
    value: same[0]?.[differs] ?? "",
    paperIds: papersIn(same),
  }));
  const all = papersIn(measures).length;
  // Papers that all report on the same two data sets can be compared on each.
  const isSound = ({ value, paperIds }: Warning["sides"][number]): boolean =>
    paperIds.length === all && (value !== "" || differs !== "dataSet");
  const [first] = measures;
  if (!first || all < 2 || sides.every(isSound)) return [];
  return [{ differs, metric: first.metric, dataSet: differs === "dataSet" ? "" : first.dataSet, sides }];
}

export function warningsOf(papers: PaperCells[]): Warning[] {
  const measures = withScales(measuresOf(papers));
  const named = measures.filter(({ dataSet }) => dataSet);
  return [
    ...groups(measures, ["metric"]).flatMap((same) => warningAbout(same, "dataSet")),
    ...groups(named, ["metric", "dataSet"]).flatMap((same) => [
      ...warningAbout(same, "split"),
      ...warningAbout(same, "unit"),
    ]),
  ];
}
