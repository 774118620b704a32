import type { Turn } from "../../chat/turn.ts";
import { CarrelError } from "../../errors.ts";
import { papersNamed, type Shelved } from "../../library/shelf.ts";
import type { PaperRef } from "../../sources/record.ts";
import { describeRef, parseReadRequest } from "../../sources/references.ts";
import { readWords } from "../../wording/read.ts";
import { surveyFaults } from "../../wording/survey-faults.ts";
import { type Found, foundInLibrary, foundOutside } from "../search/found.ts";
import { candidates, candidatesOf, isOnList, nextNumber, notePrivateFiles, type Survey } from "./store.ts";

async function inLibrary(turn: Turn, name: string): Promise<Shelved | undefined> {
  const { found } = await papersNamed(turn.services.db, await turn.scope(), name);
  return found.length === 1 ? found[0] : undefined;
}

async function outside({ services: { sources }, signal }: Turn, ref: PaperRef): Promise<Found> {
  if (ref.kind === "url") {
    // A link may be a private one.
    return { ...foundOutside({ title: ref.url, authors: [], pdfUrls: [ref.url] }, []), private: true };
  }
  if (ref.kind !== "title") {
    const ids = ref.kind === "arxiv" ? { arxivId: ref.id } : { doi: ref.doi };
    const record = await sources.fetchRecord?.(ref, signal);
    return {
      ...foundOutside({ title: describeRef(ref), authors: [], pdfUrls: [], ...ids, ...record }, []),
      target: { ref },
    };
  }
  const { candidates: records, certain } = await sources.findByTitle(ref.title, signal);
  const [best] = records;
  if (!best) throw new CarrelError("not_found", readWords.noSuchTitle(ref.title));
  if (certain) return foundOutside(best, []);
  const named = records.map((record) => `${record.title} (${record.arxivId ?? record.doi ?? record.pdfUrls[0]})`);
  throw new CarrelError("ambiguous_title", readWords.ambiguous(ref.title, named));
}

/** Adds papers by arXiv id, DOI, link or title. If one cannot be found, none is added. */
export async function addPapers(turn: Turn, survey: Survey, text: string): Promise<void> {
  const { db, settings } = turn.services;
  const { refs } = parseReadRequest(text);
  if (refs.length === 0) throw new CarrelError("no_paper", surveyFaults.whatToAdd);
  const most = settings.CARREL_SURVEY_MOST_PAPERS;
  if ((await candidatesOf(db, survey)).filter(isOnList).length + refs.length > most)
    throw new CarrelError("too_many_papers", surveyFaults.howManyPapers(most));
  const wanted: Found[] = [];
  for (const ref of refs) {
    const shelved = await inLibrary(turn, ref.kind === "title" ? ref.title : describeRef(ref));
    if (shelved) await notePrivateFiles(db, survey, shelved.files);
    wanted.push(shelved ? foundInLibrary(shelved) : await outside(turn, ref));
  }
  for (const found of wanted) {
    const all = await candidatesOf(db, survey);
    const twin = all.find((paper) => paper.found.keys.some((key) => found.keys.includes(key)));
    if (twin && isOnList(twin)) continue;
    const number = twin?.number ?? nextNumber(all);
    const paper = { surveyId: survey._id, rank: number, found, number, expiresAt: survey.expiresAt };
    const _id = twin?._id ?? `${survey._id} added ${number}`;
    await candidates(db).replaceOne({ _id }, { ...paper, status: "listed" }, { upsert: true });
  }
}

/** Drops papers by their numbers, such as "3, 5 and 8-10". The others keep theirs. */
export async function dropPapers(turn: Turn, survey: Survey, text: string): Promise<void> {
  const { db } = turn.services;
  const numbered = (await candidatesOf(db, survey)).filter(({ number }) => number !== undefined);
  const last = nextNumber(numbered) - 1;
  const ranges = [...text.matchAll(/(\d+)(?:\s*(?:[-–]|to)\s*(\d+))?/g)].map(([, from, to = from]) => ({
    from: Number(from),
    to: Number(to),
  }));
  if (ranges.length === 0 || ranges.some(({ from, to }) => from < 1 || from > to || to > last))
    throw new CarrelError("bad_option", surveyFaults.whatToDrop(last));
  const dropped = numbered.filter(({ number = 0 }) => ranges.some(({ from, to }) => from <= number && number <= to));
  if (numbered.filter(isOnList).every((paper) => dropped.includes(paper)))
    throw new CarrelError("bad_option", surveyFaults.keepOne);
  await candidates(db).updateMany({ _id: { $in: dropped.map(({ _id }) => _id) } }, { $set: { status: "dropped" } });
}
