import { type Block, bold, context, italic, paragraph, prose, type Span } from "../chat/cards.ts";
import { reportFailure } from "../chat/failure.ts";
import { type Request, Turn } from "../chat/turn.ts";
import type { CitedPaper } from "../citations/reference.ts";
import { bibtexEntries } from "../citations/reference-bibtex.ts";
import { type Run, referenceList, textOf } from "../citations/reference-list.ts";
import { type Style, styleCalled } from "../citations/reference-styles.ts";
import { CarrelError } from "../errors.ts";
import type { Services } from "../services.ts";
import { mergeRecords } from "../sources/records.ts";
import { describeRef } from "../sources/references.ts";
import { sameTitle } from "../sources/title-match.ts";
import type { Job } from "../storage/job.ts";
import { citeWords } from "../wording/cite.ts";
import { summaries } from "../wording/summaries.ts";
import { choosePapers, libraryOf } from "../workflows/compare/choose.ts";
import { isPlainlyOfPapers, readWish } from "../workflows/compare/wish.ts";
import type { Identifier } from "../workflows/read/fetch.ts";
import type { Command } from "./command.ts";

const STYLE_OPTION =
  /(?:^|\s)(?:--|[—–])style(?:=|\s+)(?:["“]([^"”]+)["”]|((?:(?!\s--).)+?\.csl(?!\S)|gb\/?t \d+\S*|\S+))/i;
const STYLE_WORD =
  /(?:^|\s)(?:(?:in|as) )?(apa|ieee|gb[/-]?t?[ -]?7714\S*|国标|harvard|vancouver|mla|chicago|bibtex)(?: (?:style|format)|\s?格式)?$/i;
const MOST_LISTED = 5;
/** A longer BibTeX list comes as a file alone. */
const MOST_SHOWN = 5;

/** A paper that is not here is looked up by its title, and taken only if it is surely the one. */
async function byTitle({ services, signal }: Turn, title: string): Promise<CitedPaper> {
  const { candidates, certain } = await services.sources.findByTitle(title, signal);
  if (certain && candidates[0]) return candidates[0];
  const listed = candidates.slice(0, MOST_LISTED).map((one) => `${one.title} (${one.arxivId ?? one.doi ?? one.year})`);
  throw new CarrelError(listed.length > 0 ? "ambiguous_paper" : "not_found", citeWords.notFound(title, listed));
}

/** arXiv knows a published paper's DOI, but not its year, volume or pages. */
async function byIdentifier({ services: { sources }, signal }: Turn, ref: Identifier): Promise<CitedPaper | undefined> {
  const record = await sources.fetchRecord?.(ref, signal);
  if (ref.kind === "doi" || !record?.doi) return record;
  const published = await sources.fetchRecord?.({ kind: "doi", doi: record.doi }, signal).catch((error: unknown) => {
    if (signal.aborted || !(error instanceof CarrelError)) throw error;
    return undefined;
  });
  // Authors type that DOI themselves, and it may be an erratum's.
  return published && sameTitle(published.title, record.title) ? mergeRecords(published, record) : record;
}

async function papersToCite(turn: Turn, text: string) {
  const library = await libraryOf(turn);
  const titles = library.map(({ title }) => title);
  const wish = readWish(text, titles);
  const whole = { ...wish, names: [text.replace(/^["“《]|["”》]$/g, "")], withFocus: false };
  let chosen = await choosePapers(turn, library, wish.columns.length > 0 && !isPlainlyOfPapers(wish) ? whole : wish);
  // The commas and the "and" of one title are not those of a list.
  if (chosen.unknown.length > 0 && !isPlainlyOfPapers(wish) && !/[;；"“]/.test(text)) {
    chosen = { papers: [], outside: [], unknown: whole.names, order: whole.names };
  }
  const found = new Map<string, CitedPaper>(chosen.papers.map(({ paper, title }) => [paper._id, { ...paper, title }]));
  for (const ref of chosen.outside) {
    const record = await byIdentifier(turn, ref);
    if (record) found.set(describeRef(ref), record);
  }
  for (const title of chosen.unknown) found.set(title, await byTitle(turn, title));
  const papers = [...new Set(chosen.order)].flatMap((name) => found.get(name) ?? []);
  if (papers.length === 0) throw new CarrelError("not_found", citeWords.whichPaper(turn.commandLine("cite")));
  const fileIds = chosen.papers.flatMap(({ files }) =>
    files.filter((file) => file.private).map(({ fileId }) => fileId),
  );
  const uncatalogued = chosen.papers.filter(
    ({ paper, holdings }) => !paper.catalogued && paper.importedBy === undefined && !holdings[0]?.correction,
  );
  return { papers, fileIds, uncatalogued };
}

const spanOf = (run: Run): Span => (run.italic ? italic(run.text) : run.bold ? bold(run.text) : run.text);

async function format(papers: CitedPaper[], style: Style): Promise<{ blocks: Block[]; references: string[] }> {
  if (style === "bibtex") {
    const references = bibtexEntries(papers);
    const data = new TextEncoder().encode(`${references.join("\n\n")}\n`);
    const shown = references.length > MOST_SHOWN ? [] : references;
    const blocks = shown.map((entry) => paragraph({ kind: "code", text: entry.replace(/\s+/g, " ") }));
    return {
      blocks: [...blocks, { kind: "file", name: "references.bib", mediaType: "application/x-bibtex", data }],
      references,
    };
  }
  const { entries } = await referenceList(papers, style);
  const lines = entries.map(({ label, runs }) =>
    label && entries.length > 1 ? [{ text: `${label} ` }, ...runs] : runs,
  );
  return { blocks: lines.map((runs) => paragraph(...runs.map(spanOf))), references: lines.map(textOf) };
}

/** A job, since a paper that is not here may wait for a turn at arXiv. */
export const citeJob: Job<Services, { request: Request; text: string; style: Style }> = {
  name: "cite",
  concurrency: ({ settings }) => settings.CARREL_READS_AT_ONCE,
  async run(services, { request, text, style }, { signal }) {
    const turn = new Turn(services, request, signal);
    const { papers, fileIds, uncatalogued } = await papersToCite(turn, text);
    const { blocks, references } = await format(papers, style);
    const warnings = [
      ...papers.filter(({ retracted }) => retracted).map(({ title }) => citeWords.retracted(title)),
      ...uncatalogued.slice(0, MOST_LISTED).map(({ title }) => citeWords.fromFile(title)),
    ].map((phrase) => turn.say(phrase));
    const result = { style: typeof style === "string" ? style : style.name, references, warnings };
    await turn.reply({ blocks: [...blocks, ...warnings.map((line) => context(...prose(line)))], result }, { fileIds });
    return undefined;
  },
  giveUp: (services, { request }, error) => reportFailure(new Turn(services, request), error),
};

export const cite: Command = {
  name: "cite",
  summary: summaries.cite,
  usage: "[PAPER] [--tag TAG] [--style NAME]",
  takesPaper: true,
  // "cite your sources" asks for an answer's evidence.
  meantBy: (text) =>
    !/^(?:(?:your|the|a|some) )?(?:sources?|evidence|pages?|passages?|sentences?|quotes?)\b/i.test(text),
  async run(turn, input) {
    const { services, request, tags } = turn;
    const [written = "", quoted, bare] = STYLE_OPTION.exec(input.text) ?? STYLE_WORD.exec(input.text) ?? [];
    const name = quoted ?? bare ?? (request.language === "zh" ? "gb-t-7714" : "apa");
    const mayReadFiles = request.place.platform === "terminal";
    const style = /^bib(?:tex)?$/i.test(name) ? "bibtex" : await styleCalled(name, { mayReadFiles });
    const text = input.text.replace(written, " ").trim();
    const [option] = /(?<=^|\s)--(?!tags?\b)[a-z]\S*/i.exec(text) ?? [];
    if (option) throw new CarrelError("bad_option", citeWords.badOption(option));
    await services.queue.enqueue(citeJob, { request, text, style }, { key: `${request.id} cite`, tags });
  },
};
