import type { Passage, Source } from "../../citations/citation.ts";
import { CarrelError } from "../../errors.ts";
import { estimateTokens } from "../../models/tokens.ts";
import { passagesOf } from "../../retrieval/passages.ts";
import { noteWords } from "../../wording/notes.ts";

/** The passages of the sources in reading order, each with the key by which a model cites it. */
export interface KeyedPassages {
  all: Passage[];
  byKey: Map<string, Passage>;
  keyOf(passage: Passage): string;
  /** The passages as a prompt shows them, in reading order. `textOf` may give an excerpt in place of the whole. */
  show(passages: Iterable<Passage>, textOf?: (passage: Passage) => string): string;
}

const TITLE_CHARACTERS = 160;
const TOKENS_PER_CHARACTER = 0.5;
const KEY_TOKENS = 8;
const ROLE_NOTES: Record<Source["role"], string> = {
  paper: "",
  supplement: ' part="supplement"',
  abstract: ' part="abstract only"',
};

/** Text from outside, made unable to close the tag around it or to pass for a passage key. */
export function asData(text: string): string {
  return text
    .replace(/<(?=\s*\/?\s*(?:paper|claims|earlier|outline|notes|evidence)\b|\|)/gi, "‹")
    .replace(/\[(P\d+)\]/g, "($1)");
}

/** Outside text on one line. Scripts that take more tokens are cut sooner, so that a limit bounds the cost too. */
export function oneLine(text: string, characters = Number.POSITIVE_INFINITY): string {
  const line = text.replace(/\s+/g, " ").trim().slice(0, characters);
  const share = Math.min(1, (characters * TOKENS_PER_CHARACTER) / estimateTokens(line));
  return asData(line.slice(0, line.length * share).toWellFormed());
}

function opening(source: Source): string {
  return `<paper title="${oneLine(source.title, TITLE_CHARACTERS).replaceAll('"', "'")}"${ROLE_NOTES[source.role]}>`;
}

const headingOf = (passage: Passage): string => oneLine(passage.section, TITLE_CHARACTERS);

function body(passage: Passage): string {
  const label = passage.label && passage.kind !== "caption" ? `(${oneLine(passage.label)}) ` : "";
  if (passage.kind !== "table") return label + asData(passage.text).replace(/\s*\n\s*/g, "\n  ");
  return `(${passage.label})\n${asData(passage.text).replace(/^/gm, "| ")}`;
}

/** `extra` is for what no search covers, such as an entry of the reference list. */
export function keyPassages(sources: Source[], extra: Passage[] = []): KeyedPassages {
  const all = [...new Set([...sources.flatMap(passagesOf), ...extra])];
  if (all.length === 0) throw new CarrelError("no_text", noteWords.noText);
  const places = new Map(all.map((passage, index) => [passage, index + 1]));
  const placeOf = (passage: Passage): number => places.get(passage) ?? 0;
  const keyOf = (passage: Passage): string => `P${placeOf(passage)}`;
  const show: KeyedPassages["show"] = (passages, textOf = body) => {
    const ordered = [...new Set(passages)].sort((a, b) => placeOf(a) - placeOf(b));
    const papers = [...Map.groupBy(ordered, ({ source }) => source)].map(([source, own]) => {
      // Each heading once, as `passageBudget` counts it.
      const lines = [...Map.groupBy(own, ({ section }) => section).values()].flatMap((group) => [
        ...(group[0]?.section ? [`## ${headingOf(group[0])}`] : []),
        ...group.map((passage) => `[${keyOf(passage)}] ${textOf(passage)}`),
      ]);
      return [opening(source), ...lines, "</paper>"].join("\n");
    });
    return papers.join("\n");
  };
  return { all, byKey: new Map(all.map((passage) => [keyOf(passage), passage])), keyOf, show };
}

/** Counts passages into a prompt, with the titles and headings that they bring along. */
export function passageBudget(tokens: number): (passage: Passage, text?: string) => boolean {
  const paid = new Map<Source, Set<string>>();
  let left = tokens;
  return (passage, text = body(passage)) => {
    const { source, section } = passage;
    const headings = paid.get(source);
    const frame =
      (headings ? "" : `${opening(source)}\n</paper>\n`) + (headings?.has(section) ? "" : `## ${headingOf(passage)}\n`);
    const cost = estimateTokens(frame + text) + KEY_TOKENS;
    if (cost > left) return false;
    left -= cost;
    paid.set(source, (headings ?? new Set<string>()).add(section));
    return true;
  };
}

/** As many as fit, the earlier first. */
export function fitPassages(wanted: Iterable<Passage>, tokens: number): Passage[] {
  const admit = passageBudget(tokens);
  return [...new Set(wanted)].filter((passage) => admit(passage));
}

/** Runs of neighbouring passages, each of which fits. One that fits nowhere is left out. */
export function batchPassages(passages: Passage[], tokens: number): Passage[][] {
  const batches: Passage[][] = [[]];
  let admit = passageBudget(tokens);
  for (const passage of passages) {
    if (admit(passage)) batches.at(-1)?.push(passage);
    else {
      admit = passageBudget(tokens);
      batches.push(admit(passage) ? [passage] : []);
    }
  }
  return batches.filter((batch) => batch.length > 0);
}
