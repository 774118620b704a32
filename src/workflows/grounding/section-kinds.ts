import type { Passage, Source } from "../../citations/citation.ts";

export type SectionKind =
  | "abstract"
  | "introduction"
  | "related"
  | "method"
  | "setup"
  | "results"
  | "discussion"
  | "limitations"
  | "conclusion"
  | "appendix"
  /** Thanks, funding and the like. */
  | "back"
  /** A heading of the paper's own, which most often names its method. */
  | "body";

/** The first that matches a heading holds. */
const HEADINGS: [SectionKind, RegExp][] = [
  [
    "back",
    /acknowledg|funding|competing int|conflicts? of int|authors?['’]?s? (?:contrib|info|detail)|disclosure|bibliograph|^\W*references|availability|accessibility|(?:supporting|grant) information|checklist|^(?:table of )?contents|^list of|^index$|copyright|key ?words|abbreviations|open peer review|referee|致谢|参考文献|作者简介/i,
  ],
  ["abstract", /^\W*(?:abstract|(?:author )?summary)\W*$|摘\s*要/i],
  ["appendix", /appendi|supplementa|附录/i],
  ["limitations", /limitation|threats? to|caveat|weakness|局限|不足/i],
  ["conclusion", /conclu|future|outlook|summary|closing|final remarks|open problems|结论|结语|结束语|总结|展望/i],
  ["related", /related|(?:previous|prior) (?:work|research)|literature|preliminar|相关工作|研究现状/i],
  ["introduction", /introduction|motivation|statement of need|^\W*background\W*$|引言|前言|绪论|简介/i],
  ["results", /result|finding|结果/i],
  ["discussion", /discussion|讨论/i],
  [
    "setup",
    /set-?up|settings?\b|data ?sets?|corpus|corpora|participants|subjects|baselines|configuration|materials|experimental (?:design|section|proc)|study (?:design|area|site)|statistical analys|data collection|数据集|实验设/i,
  ],
  ["results", /experiment|evaluation|performance|empirical|case study|experience|实验|评测|评估/i],
  ["method", /method|approach|model|algorithm|architecture|design|implementation|framework|方法|模型|算法/i],
];

/** Under these, a subsection is more of the same, whatever its own heading says. */
const BINDING = new Set<SectionKind>(["back", "appendix", "related", "abstract"]);

const known = new WeakMap<Source, Map<string, SectionKind>>();

function classify({ document }: Source): Map<string, SectionKind> {
  const kinds = new Map<string, SectionKind>();
  let hadMethod = false;
  let parent: { level: number; kind: SectionKind } | undefined;
  for (const { heading, level } of document.sections) {
    const name = heading.replace(/^(?:[\d.]+|[IVX]+\.)\s*/, "");
    const own = HEADINGS.find(([, pattern]) => pattern.test(name))?.[0];
    let kind: SectionKind = own ?? (heading === "" ? "introduction" : "body");
    if (!parent || level <= parent.level || parent.kind === "abstract") {
      // After the experiments have begun, a heading of the paper's own names another of them.
      if (kind === "body" && hadMethod && (parent?.kind === "setup" || parent?.kind === "results")) kind = "results";
      hadMethod ||= kind === "method" || kind === "body";
      parent = { level, kind };
    } else if (!own || BINDING.has(parent.kind) || (own === "method" && parent.kind !== "body")) kind = parent.kind;
    if (!kinds.has(heading)) kinds.set(heading, kind);
  }
  return kinds;
}

export function sectionKindOf({ source, section, text }: Passage): SectionKind {
  if (source.role === "abstract") return "abstract";
  const kinds = known.get(source) ?? classify(source);
  known.set(source, kinds);
  const kind = kinds.get(section) ?? "body";
  if (source.role === "supplement") return kind === "back" ? kind : "appendix";
  return source.document.abstract.includes(text.slice(0, 80)) ? "abstract" : kind;
}
