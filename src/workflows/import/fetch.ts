import type { Turn } from "../../chat/turn.ts";
import { CarrelError } from "../../errors.ts";
import { mayBeOneWork } from "../../library/bibliography/duplicates.ts";
import { detailsOf, type Entry } from "../../library/bibliography/entry.ts";
import { hold, holdings } from "../../library/holdings.ts";
import { papers } from "../../library/papers.ts";
import { indexFile } from "../../retrieval/index/library-search.ts";
import type { PaperRef } from "../../sources/record.ts";
import { describeRef, findPaperRefs } from "../../sources/references.ts";
import { importWords } from "../../wording/import.ts";
import { type Acquired, completeRecord, fetchLink, fetchPublished, type Identifier } from "../read/fetch.ts";
import { faultOf } from "./contents.ts";
import { hasFullText, type Known } from "./known.ts";
import { addMarks, saveNotes } from "./marks.ts";
import { Merger, type Settled } from "./merger.ts";
import { pdfsAtOnce } from "./pace.ts";
import { eachItem } from "./pdfs.ts";
import type { Run } from "./run.ts";
import { type ImportItem, importItems, imports, itemsAt } from "./store.ts";

/** After so many outages in a row, the rest would only wait for the same answer. */
const MOST_OUTAGES = 5;
const MOST_CANDIDATES_NAMED = 3;

type Outcome = Partial<Pick<ImportItem, "papers" | "warning" | "fault" | "fileIds">>;

const unreported = () => undefined;

function identifierOf({ doi, arxivId }: { doi?: string; arxivId?: string }): Identifier | undefined {
  if (doi) return { kind: "doi", doi };
  return arxivId ? { kind: "arxiv", id: arxivId } : undefined;
}

async function refOfTitle({ services, signal }: Turn, title: string): Promise<Exclude<PaperRef, { kind: "title" }>> {
  const { candidates, certain } = await services.sources.findByTitle(title, signal);
  const [best] = candidates;
  if (!best) throw new CarrelError("not_found", importWords.noSuchTitle);
  const [linked] = findPaperRefs(best.pdfUrls[0] ?? "");
  const ref = best.arxivId ? identifierOf({ arxivId: best.arxivId }) : (identifierOf(best) ?? linked);
  if (certain && ref && ref.kind !== "title") return ref;
  const named = candidates
    .slice(0, MOST_CANDIDATES_NAMED)
    .map((one) => `${one.title} (${one.arxivId ?? one.doi ?? one.url})`);
  throw new CarrelError("ambiguous_paper", importWords.unsureTitle(named));
}

async function fetchWhole(turn: Turn, ref: Identifier): Promise<Acquired> {
  const acquired = await fetchPublished(turn, ref, unreported);
  const paper = await papers(turn.services.db).findOne({ _id: acquired.paperId });
  if (!paper?.catalogued) await completeRecord(turn, ref);
  // Completing a record may have joined it with another.
  const current = await papers(turn.services.db).findOne({ keys: acquired.paperId });
  return { ...acquired, paperId: current?._id ?? acquired.paperId };
}

async function shelve(
  { turn, scope }: Run,
  merger: Merger,
  { paperId, file }: Acquired,
  sameAs?: Known,
): Promise<Settled> {
  const { services, signal } = turn;
  await hold(services.db, scope.home, { paperId, personId: scope.personId, files: file ? [file] : [] });
  if (file) await indexFile(services, file.fileId, { signal });
  return merger.settle(paperId, { sameAs });
}

/** Looks for a record's PDF. Its DOI may be a slip, so what comes is taken only if it is the paper that the record names. */
async function fetchFor(run: Run, merger: Merger, item: ImportItem): Promise<Outcome> {
  const known = merger.get(item.papers?.[0]?.paperId ?? "");
  const ref = known && identifierOf(known.details);
  if (!known || !ref || hasFullText(known)) return {};
  const acquired = await fetchWhole(run.turn, ref);
  const paper = await papers(run.turn.services.db).findOne({ _id: acquired.paperId });
  if (!paper) return {};
  if (paper._id !== known.paperId && !mayBeOneWork(known.details, detailsOf(paper)))
    return { warning: importWords.otherPaper(describeRef(ref), paper.title) };
  await shelve(run, merger, acquired, known);
  return {};
}

/** For a row that has an id and marks, but no title. */
async function keepMarks({ turn, scope }: Run, known: Known, entry: Entry): Promise<Outcome> {
  const { db } = turn.services;
  const warning = addMarks(scope, known, entry);
  const { paperId, tags, starred, status } = known;
  await holdings(db).updateOne({ owner: scope.home, paperId }, { $set: { tags, starred, status } });
  await saveNotes(db, scope, [{ known, notes: entry.notes }]);
  return { warning };
}

async function lookUp(run: Run, merger: Merger, named: PaperRef): Promise<Settled> {
  const { turn } = run;
  const ref = named.kind === "title" ? await refOfTitle(turn, named.title) : named;
  if (ref.kind === "url") return shelve(run, merger, await fetchLink(turn, ref, unreported));
  const held = merger.find({
    title: "",
    authors: [],
    ...(ref.kind === "doi" ? { doi: ref.doi } : { arxivId: ref.id }),
  });
  const wantsVersion = ref.kind === "arxiv" && ref.version !== undefined;
  if (held && hasFullText(held.known) && !wantsVersion) return { paperId: held.known.paperId, by: held.by };
  return shelve(run, merger, await fetchWhole(turn, ref));
}

async function addNamed(run: Run, merger: Merger, { ref, entry }: ImportItem): Promise<Outcome> {
  if (!ref) return {};
  const settled = await lookUp(run, merger, ref);
  const known = merger.get(settled.paperId);
  const fileIds = known?.files.filter((file) => file.private).map(({ fileId }) => fileId);
  return { papers: [settled], fileIds, ...(known && entry && (await keepMarks(run, known, entry))) };
}

async function dropUnwanted({ turn, row }: Run): Promise<void> {
  const { db, settings } = turn.services;
  const waiting = { importId: row._id, step: "fetch" as const };
  const unfetched = await importItems(db).countDocuments(waiting);
  if (row.fetch ?? (row.unfetched === undefined && unfetched <= settings.CARREL_IMPORT_FETCHES)) return;
  if (row.fetch === undefined) await imports(db).updateOne({ _id: row._id }, { $max: { unfetched } });
  await importItems(db).updateMany(waiting, { $set: { step: "done" } });
}

/** Fetches the papers that were only named, and the open copies of records. */
export async function fetchPapers(run: Run): Promise<void> {
  const { turn, scope, row, report } = run;
  const { db } = turn.services;
  await dropUnwanted(run);
  const items = await itemsAt(db, row._id, "lookup", "fetch").toArray();
  if (items.length === 0) return;
  const merger = await Merger.open(db, scope);
  let [done, outages] = [0, 0];

  async function outcomeOf(item: ImportItem): Promise<Outcome> {
    try {
      if (outages >= MOST_OUTAGES)
        throw new CarrelError("service_unavailable", importWords.notTried, { temporary: true });
      const outcome = await (item.step === "fetch" ? fetchFor : addNamed)(run, merger, item);
      outages = 0;
      return outcome;
    } catch (error) {
      const fault = faultOf(error, turn);
      outages = error instanceof CarrelError && error.temporary ? outages + 1 : 0;
      return item.step === "fetch" ? { warning: importWords.notFetched(fault.wording) } : { fault };
    }
  }

  await eachItem(run, items, pdfsAtOnce(turn), async (item) => {
    report("fetch", done++, items.length);
    const $set = { step: "done" as const, ...(await outcomeOf(item)) };
    await importItems(db).updateOne({ _id: item._id }, { $set, $unset: { entry: true } });
  });
}
