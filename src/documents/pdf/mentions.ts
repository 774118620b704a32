/** Finds the paragraphs that refer to each figure, table and equation. */
import type { Exhibit, Section } from "../document.ts";

const NUMBER = "(?:[A-Z][.-]?)?\\d+(?:\\.\\d+)*|[IVX]+(?![A-Za-z])";
const ITEM = `[(（]?(?:${NUMBER})(?:[a-zA-Z](?![a-zA-Z]))?[)）]?(?: ?\\([a-z]\\))?`;
const RANGE = "[-–—~～至到]|to|through";
const LINK = ` ?(?:${RANGE}|,? ?(?:and|or|&)|[,、和与及]) ?`;
const LABEL =
  "\\b(?:([Ff]ig(?:ure)?|FIG(?:URE)?)|([Tt]ab(?:le)?|TABLE)|[Ee]q(?:uatio)?n?|[Ff]ormulae?)[sS]?\\.?|(图)|(?<![代发])(表)|式|方程";
const MENTION = new RegExp(`(?:${LABEL}) ?(${ITEM}(?:${LINK}${ITEM})*)`, "g");
const STEP = new RegExp(`(${RANGE})? ?[(（]?(${NUMBER})`, "g");
/** An equation is also named by its number alone, after a word that a citation or a list's item would not follow. */
const BARE_EQUATION = new RegExp(
  `\\b(?:[Ii]n|[Ff]rom|[Bb]y|of|into|[Uu]sing|with|to|see) (\\((?:${NUMBER})[a-z]?\\)(?:${LINK}\\((?:${NUMBER})[a-z]?\\))*)`,
  "g",
);

type Target = Pick<Exhibit, "kind" | "number" | "mentions">;

/** Adds to each exhibit's `mentions`. The exhibits are in reading order. */
export function addMentions(exhibits: Target[], sections: Section[]): void {
  const kinds = Map.groupBy(exhibits, (exhibit) => exhibit.kind);
  const byNumber = Map.groupBy(exhibits, ({ kind, number }) => `${kind} ${number?.replace(/(?<=\d)[a-z]$/, "")}`);

  function named(kind: Exhibit["kind"], list: string): Target[] {
    const all = kinds.get(kind) ?? [];
    const withNumber = (number: string): Target[] => byNumber.get(`${kind} ${number}`) ?? [];
    // Some papers number by chapter with a hyphen: "Figure 2-4" is then one figure.
    const hyphenated = (list.match(/\d+-\d+/g) ?? []).flatMap(withNumber);
    if (hyphenated.length > 0) return hyphenated;
    const found: Target[] = [];
    let previous: string | undefined;
    for (const [, range, number = ""] of list.matchAll(STEP)) {
      const from = previous;
      if (range && from) found.push(...all.filter((other) => isBetween(other.number, from, number)));
      found.push(...withNumber(number));
      previous = number;
    }
    return found;
  }

  for (const [section, { paragraphs }] of sections.entries()) {
    for (const [paragraph, { text }] of paragraphs.entries()) {
      const labelled = [...text.matchAll(MENTION)].flatMap(([, figure, table, tu, biao, list = ""]) => {
        if (figure || tu) return named("figure", list);
        return named(table || biao ? "table" : "equation", list);
      });
      const bare = [...text.matchAll(BARE_EQUATION)].flatMap(([, list = ""]) => named("equation", list));
      for (const exhibit of new Set([...labelled, ...bare])) exhibit.mentions.push({ section, paragraph });
    }
  }
}

const ROMAN = "I II III IV V VI VII VIII IX X XI XII XIII XIV XV XVI XVII XVIII XIX XX".split(" ");

function isBetween(number: string | undefined, from: string, to: string): boolean {
  if (!number) return false;
  const [own = "", first = "", last = ""] = [number, from, to].map((some) => `${ROMAN.indexOf(some) + 1 || some}`);
  const precedes = (a: string, b: string): boolean => a.localeCompare(b, "en", { numeric: true }) < 0;
  return precedes(first, own) && precedes(own, last);
}
