import { findMentions, type Mention } from "./identifiers.ts";
import { isInstruction, isQuestion, splitTitle } from "./instructions.ts";
import type { PaperRef } from "./record.ts";

/** Stands for an id or a link while the words around it are sorted. */
const SLOT = "\uE000";
const QUOTED = `"[^"\n]{1,400}"|“[^”\n]{1,400}”|《[^》\n]{1,400}》|「[^」\n]{1,400}」|«[^»\n]{1,400}»`;
const SEGMENT = new RegExp(`(?:${QUOTED}|[^;；\n])+`, "g");
/** A quotation that a colon follows is only the start of a title. */
const QUOTED_TITLE = new RegExp(String.raw`^(?:${QUOTED}|'.+?'(?!\w)|‘.+?’(?!\w))(?!\s?[:：])`);
const WRAPPED_SLOT = /[(<[{（【《「"'“‘`*_~]{1,4}\uE000[)>\]}）】》」"'”’`*_~]{1,4}/g;
const BULLET = /^\s*(?:[-*•]|\d{1,2}[.)])\s+/;
const LEADING_MARKS = /^[\s,，、.。:：!！?？&+)）\]>–—-]+/;
const JOINER = /^(?:and|also|plus|和|与|及|以及|还有)\s*(?=[\uE000"“《「«'‘]|$)/i;
const HAS_WORDS = /[\p{L}\p{N}]/u;

/** The same for every spelling of a reference. */
export function refKey(ref: PaperRef): string {
  if (ref.kind === "arxiv") return `arxiv:${ref.id}${ref.version ? `v${ref.version}` : ""}`;
  if (ref.kind === "doi") return `doi:${ref.doi.toLowerCase()}`;
  return ref.kind === "url" ? `url:${ref.url}` : `title:${ref.title.toLowerCase().replace(/\s+/g, " ")}`;
}

/** How a message names a reference. */
export function describeRef(ref: PaperRef): string {
  if (ref.kind === "arxiv") return refKey(ref).replace("arxiv", "arXiv");
  if (ref.kind === "doi") return `doi:${ref.doi}`;
  return ref.kind === "url" ? ref.url : `“${ref.title}”`;
}

function distinct(refs: PaperRef[]): PaperRef[] {
  const byKey = new Map<string, PaperRef>();
  for (const ref of refs) if (!byKey.has(refKey(ref))) byKey.set(refKey(ref), ref);
  return [...byKey.values()];
}

/** Undoes what copying and Chinese keyboards do to ids: invisible characters, full-width letters and digits. */
function tidy(text: string): string {
  return text
    .replace(/[\u00AD\u200B\u200E\u200F\u202A-\u202E\u2060\uFEFF\uE000]/g, "")
    .replace(/[０-９Ａ-Ｚａ-ｚ．／]/g, (wide) => wide.normalize("NFKC"))
    .replace(/\r\n?/g, "\n")
    .replace(/[^\S\n]+/g, " ");
}

function withSlots(text: string, mentions: Mention[]): string {
  const gaps = mentions.map(({ start }, index) => text.slice(mentions[index - 1]?.end ?? 0, start));
  return [...gaps, text.slice(mentions.at(-1)?.end ?? 0)].join(SLOT).replace(WRAPPED_SLOT, SLOT);
}

/** The ids, DOIs and links to papers anywhere in a sentence. */
export function findPaperRefs(text: string): PaperRef[] {
  return distinct(findMentions(tidy(text)).flatMap(({ ref, isPaper }) => (isPaper ? [ref] : [])));
}

/** The papers of a message that holds nothing else. */
export function barePaperLinks(text: string): PaperRef[] {
  const clean = tidy(text);
  const mentions = findMentions(clean);
  const rest = withSlots(clean, mentions).replace(new RegExp(BULLET, "gm"), "");
  if (HAS_WORDS.test(rest) || mentions.some(({ isPaper }) => !isPaper)) return [];
  return distinct(mentions.map(({ ref }) => ref));
}

interface Reading {
  /** The references that the slots still to come stand for. */
  waiting: PaperRef[];
  refs: PaperRef[];
  instructions: string[];
}

function takeSlot(reading: Reading): string {
  const taken = reading.waiting.splice(0, 1);
  reading.refs.push(...taken);
  return taken.map(describeRef).join("");
}

function addTitle(reading: Reading, title: string): void {
  if (HAS_WORDS.test(title)) reading.refs.push({ kind: "title", title: title.trim() });
}

function addInstruction(reading: Reading, text: string): void {
  const named = text.replace(/\uE000/g, () => takeSlot(reading));
  const bare = named.replace(/^[(（]([^()（）]*)[)）]$/, "$1").replace(/[\s,，:：]+$/, "");
  if (HAS_WORDS.test(bare)) reading.instructions.push(bare);
}

/** Words before a link are an instruction, a title that is listed with it, or else only its label. */
function readLead(reading: Reading, lead: string): void {
  const listed = /^(.+?)(?:,? and|\s?[和、])$/.exec(lead)?.[1] ?? /^(\S+(?: [^\s,.]+){2,})[,，]$/.exec(lead)?.[1];
  if (/^(?:please|请)?\s?(?:read|阅?读一?下?)?[:：]?$/i.test(lead)) return;
  if (isInstruction(lead)) addInstruction(reading, lead);
  else if (listed) addTitle(reading, listed);
}

function readSegment(reading: Reading, segment: string): void {
  let rest = segment.replace(BULLET, "").trim();
  let named = false;
  while (rest) {
    const quoted = QUOTED_TITLE.exec(rest)?.[0];
    const slot = rest.indexOf(SLOT);
    if (quoted && !quoted.includes(SLOT)) {
      addTitle(reading, quoted.slice(1, -1).replace(/[,，]$/, ""));
      rest = rest.slice(quoted.length);
    } else if (slot === 0 || (slot > 0 && !named)) {
      readLead(reading, rest.slice(0, slot).trim());
      takeSlot(reading);
      rest = rest.slice(slot + 1);
    } else break;
    named = true;
    rest = rest.replace(LEADING_MARKS, "").replace(JOINER, "");
  }
  const continues = reading.instructions.length > 0 && /^\p{Ll}/u.test(rest);
  const asks = reading.refs.length > 0 && isQuestion(rest);
  if (named || continues || asks || isInstruction(rest)) {
    addInstruction(reading, rest);
    return;
  }
  const { title, instruction } = splitTitle(rest);
  addTitle(reading, title);
  addInstruction(reading, instruction);
}

/** What follows `/read`: the papers, in the order given, and what the reader asks of the notes. */
export function parseReadRequest(text: string): { refs: PaperRef[]; instruction: string } {
  const clean = tidy(text);
  const mentions = findMentions(clean);
  const reading: Reading = { waiting: mentions.map(({ ref }) => ref), refs: [], instructions: [] };
  for (const segment of withSlots(clean, mentions).match(SEGMENT) ?? []) readSegment(reading, segment);
  return { refs: distinct(reading.refs), instruction: reading.instructions.join("; ") };
}
