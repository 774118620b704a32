import type { Passage } from "../../citations/citation.ts";
import { estimateTokens } from "../../models/tokens.ts";
import { sentencesOf } from "../../retrieval/sentences.ts";
import { judge, keyIn, saysSomething, tidy } from "../grounding/claims.ts";
import type { ModelEnv } from "../grounding/env.ts";
import { batchPassages, fitPassages, type KeyedPassages, oneLine, passageBudget } from "../grounding/keyed-passages.ts";
import { askOnce, askTwice, inParallel, roomLeft } from "../grounding/model-calls.ts";
import { type SectionKind, sectionKindOf } from "../grounding/section-kinds.ts";
import type { Finding, NoteWork, Outline } from "./drafts.ts";
import { FINDING_PARTS, findingsPrompt, type NoteDraft, outlinePrompt, withMaterial } from "./prompts.ts";
import type { Wishes } from "./wishes.ts";

/** Bounds the cost of one note. What lies beyond is reported as not read. */
const MOST_STRETCHES = 64;
/** A longer stretch is read less closely, and in series where it could be in parallel. */
const STRETCH_TOKENS = 16_000;
const GIST_CHARACTERS = 240;
const REMARK_CHARACTERS = 320;
const FRAMING = new Set<SectionKind>(["abstract", "conclusion", "limitations"]);

/** Takes from each list in turn. */
function interleave<Item>(lists: Item[][]): Item[] {
  const rounds = Math.max(0, ...lists.map((list) => list.length));
  return Array.from({ length: rounds }, (_, round) => lists.flatMap((list) => list.slice(round, round + 1))).flat();
}

/** An order of which every beginning is spread evenly over the whole. */
function spread<Item>(items: Item[]): Item[] {
  const goldenRatio = (Math.sqrt(5) - 1) / 2;
  const placed = items.map((item, index) => ({ item, place: (index * goldenRatio) % 1 }));
  return placed.sort((a, b) => a.place - b.place).map(({ item }) => item);
}

export async function readOutline(env: ModelEnv, passages: KeyedPassages, wishes: Wishes): Promise<Outline> {
  const prompt = outlinePrompt(env, wishes);
  const room = roomLeft(env, prompt);
  const opening = passages.show(fitPassages(passages.all.slice(0, 3), room / 3));
  const sections = [...Map.groupBy(passages.all, ({ source, section }) => `${source.fileId} ${section}`).values()];
  let left = room - estimateTokens(opening);
  const lines = sections
    .map((own, index) => ({
      index,
      size: own.length,
      line: `${index + 1}: ${oneLine(own[0]?.section ?? "", 80)} (page ${own[0]?.page})`,
    }))
    .sort((a, b) => b.size - a.size)
    .filter(({ line }) => {
      left -= estimateTokens(line) + 1;
      return left > 0;
    })
    .sort((a, b) => a.index - b.index)
    .map(({ line }) => line);
  const outcome = await askOnce(env, withMaterial(prompt, `${opening}\n<outline>\n${lines.join("\n")}\n</outline>`));
  // The outline only steers the reading, which can go on without it.
  if ("setback" in outcome) return { gist: "", keys: [] };
  const chosen = [...new Set(outcome.reply.sections)].map((number) => sections[number - 1] ?? []);
  return { gist: oneLine(outcome.reply.gist, GIST_CHARACTERS), keys: interleave(chosen).map(passages.keyOf) };
}

/** The paper in stretches that each fit a prompt, the most important first. */
export function planStretches(
  env: ModelEnv,
  passages: KeyedPassages,
  wishes: Wishes,
  outline: Outline | null,
): Passage[][] {
  const room = roomLeft(env, findingsPrompt(env, wishes, outline?.gist ?? ""));
  const tight = batchPassages(passages.all, Math.min(room, STRETCH_TOKENS));
  const stretches = tight.length > MOST_STRETCHES ? batchPassages(passages.all, room) : tight;
  const home = new Map(
    stretches.flatMap((stretch) => stretch.map((passage) => [passages.keyOf(passage), stretch] as const)),
  );
  const framing = stretches.filter((stretch) => stretch.some((passage) => FRAMING.has(sectionKindOf(passage))));
  const chosen = [...new Set(outline?.keys.map((key) => home.get(key) ?? []))].filter((stretch) => stretch.length > 0);
  const first = interleave([[...stretches.slice(0, 1), ...stretches.slice(-1)], chosen, framing.toReversed()]);
  return [...new Set([...first, ...spread(stretches)])].slice(0, MOST_STRETCHES);
}

/** The whole sentences around a quote, so that the writer of the note sees the figures beside it too. */
function sentencesAround(passage: Passage, quote: string): string {
  const start = passage.text.indexOf(quote);
  const touched = sentencesOf(passage.text).filter((span) => span.end > start && span.start < start + quote.length);
  return passage.kind === "table" ? passage.text : passage.text.slice(touched[0]?.start, touched.at(-1)?.end);
}

function findingsIn(draft: NoteDraft, passages: KeyedPassages, stretch: Passage[]): Finding[] {
  const verdict = judge(draft, passages);
  if (!("claim" in verdict) || !saysSomething(draft)) return [];
  const named = draft.evidence.flatMap(({ key }) => passages.byKey.get(keyIn(key)) ?? []);
  const remark =
    oneLine(tidy(draft.text), REMARK_CHARACTERS) + (draft.tex ? ` TeX: ${oneLine(draft.tex, REMARK_CHARACTERS)}` : "");
  return verdict.claim.citations.flatMap(({ quote }) => {
    const passage = [...named, ...stretch].find(({ text }) => text.includes(quote));
    return passage ? [{ key: passages.keyOf(passage), excerpt: sentencesAround(passage, quote), remark }] : [];
  });
}

/** Orders findings, given by part and stretch, so that any beginning has every part and as many stretches as it can. */
function takeEvenly(byPart: Finding[][][]): Finding[] {
  const uses = new Map<number, number>();
  const ordered: Finding[] = [];
  while (byPart.some((byStretch) => byStretch.some((left) => left.length > 0))) {
    for (const byStretch of byPart) {
      const open = [...byStretch.keys()].filter((index) => byStretch[index]?.length);
      const [least] = open.sort((a, b) => (uses.get(a) ?? 0) - (uses.get(b) ?? 0));
      if (least === undefined) continue;
      uses.set(least, (uses.get(least) ?? 0) + 1);
      ordered.push(...(byStretch[least]?.splice(0, 1) ?? []));
    }
  }
  const repeated = Map.groupBy(ordered, ({ excerpt, remark }) => `${excerpt} ${remark}`);
  return [...repeated.values()].flatMap((same) => same.slice(0, 1));
}

export async function readStretches(
  env: ModelEnv,
  passages: KeyedPassages,
  wishes: Wishes,
  outline: Outline | null,
  onProgress: (done: number, total: number) => Promise<void>,
): Promise<Pick<NoteWork, "findings" | "readKeys" | "setback">> {
  const stretches = planStretches(env, passages, wishes, outline);
  const prompt = findingsPrompt(env, wishes, outline?.gist ?? "");
  let done = 0;
  const readings = await inParallel(stretches, async (stretch) => {
    const outcome = await askTwice(env, withMaterial(prompt, passages.show(stretch)));
    await onProgress(++done, stretches.length);
    return { stretch, outcome };
  });
  const good = readings.flatMap(({ stretch, outcome }) =>
    "reply" in outcome ? [{ stretch, reply: outcome.reply }] : [],
  );
  const [setback = "ungrounded"] = readings.flatMap(({ outcome }) => ("setback" in outcome ? [outcome.setback] : []));
  const findings = takeEvenly(
    FINDING_PARTS.map((part) =>
      good.map(({ stretch, reply }) => (reply[part] ?? []).flatMap((draft) => findingsIn(draft, passages, stretch))),
    ),
  );
  return {
    findings,
    readKeys: good.flatMap(({ stretch }) => stretch.map(passages.keyOf)),
    setback: findings.length > 0 ? null : setback,
  };
}

/** The abstract and as many findings as fit, shown as excerpts of their passages, to be cited like any other. */
export function showFindings(passages: KeyedPassages, findings: Finding[], tokens: number): string {
  const admit = passageBudget(tokens);
  const abstract = passages.all.filter((passage) => sectionKindOf(passage) === "abstract").slice(0, 2);
  const excerpts = new Map<Passage, string>();
  const remarks = new Map<Passage, string>();
  for (const passage of fitPassages(abstract, tokens / 4)) {
    if (admit(passage)) excerpts.set(passage, oneLine(passage.text));
  }
  for (const { key, excerpt, remark } of findings) {
    const passage = passages.byKey.get(key);
    if (!passage) continue;
    const [shown, said] = [excerpts.get(passage), remarks.get(passage) ?? ""];
    const text = passage.kind === "table" ? oneLine(excerpt.replaceAll("\n", " // ")) : oneLine(excerpt);
    const fresh = shown?.includes(text) ? "" : text;
    const line = said.includes(remark) ? "" : `\nRemark, not for quoting: ${remark}`;
    if (!admit(passage, fresh + line)) continue;
    excerpts.set(passage, [shown, fresh].filter(Boolean).join(" […] "));
    remarks.set(passage, said + line);
  }
  return passages.show(excerpts.keys(), (passage) => `${excerpts.get(passage)}${remarks.get(passage) ?? ""}`);
}
