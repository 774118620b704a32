import type { Db } from "mongodb";
import type { Claim } from "../../citations/citation.ts";
import { defineCollection } from "../../storage/collections.ts";
import type { Setback } from "../grounding/model-calls.ts";
import type { PartName } from "./parts.ts";

export interface Answer {
  kind: "model" | "extract";
  /** Empty when it abstains. */
  claims: Claim[];
  abstained: boolean;
  model: string | null;
  /** What was searched: all of the text, the passages that match, or abstracts alone. */
  searched: "all" | "passages" | "abstract";
  /** Sentences were judged by their meaning, and not only by their words. */
  byMeaning?: boolean;
  someUnreadable: boolean;
  /** The title of each paper that was asked, by its id. */
  papers: { id: string; title: string }[];
  /** How many of the model's claims failed the check. */
  dropped: number;
  /** Why extracts stand where a model was meant to answer. */
  setback: Setback | null;
  /** The figures, sections and the like that were asked for and not found. */
  missing?: PartName[];
}

export interface Turn {
  _id: string;
  requestId: string;
  conversationId: string;
  personId: string;
  /** The library or shelf of the place where it was asked. */
  owner?: string | undefined;
  /** The files that it tells of. It is recalled only where all of them are open. */
  fileIds: string[];
  /** Every file that was searched for it. It is erased with any of them. */
  openedIds: string[];
  parts?: PartName[];
  inEach?: boolean;
  cacheKey?: string | undefined;
  /** The question as it was searched for, if that differs: without the words that pointed to papers. */
  wording?: string | undefined;
  question: string;
  /** The question that began this line of talk, which is `question` itself unless that leans on an earlier one. */
  subject: string;
  answer: Answer;
  at: Date;
}

export interface History {
  /** Oldest first. */
  own: Turn[];
  colleagues: Turn[];
}

const COLLEAGUE_TURNS = 2;

export const turns = defineCollection<Turn>("turns", [
  { key: { conversationId: 1, at: -1 } },
  { key: { fileIds: 1 } },
  { key: { openedIds: 1 } },
  { key: { personId: 1 } },
]);

export interface TurnPlace extends Pick<Turn, "conversationId" | "personId" | "fileIds"> {
  /** When the conversation last began afresh. */
  since?: Date | undefined;
  before?: Date | undefined;
}

export function visibleIn({ conversationId, fileIds, since = new Date(0), before }: TurnPlace) {
  const at = { $gte: since, ...(before && { $lt: before }) };
  return { conversationId, at, fileIds: { $not: { $elemMatch: { $nin: fileIds } } } };
}

export async function recall(db: Db, place: TurnPlace, turnIds: string[]): Promise<History> {
  const { personId } = place;
  const visible = visibleIn(place);
  const [own, colleagues] = await Promise.all([
    turns(db)
      .find({ ...visible, personId, _id: { $in: turnIds } })
      .toArray(),
    turns(db)
      .find({ ...visible, personId: { $ne: personId } }, { sort: { at: -1 }, limit: COLLEAGUE_TURNS })
      .toArray(),
  ]);
  return { own: own.sort((a, b) => turnIds.indexOf(a._id) - turnIds.indexOf(b._id)), colleagues: colleagues.reverse() };
}

/** A person's latest turn in a conversation, or else anyone's. */
export async function latestTurn(
  db: Db,
  { conversationId, personId, since = new Date(0) }: Omit<TurnPlace, "fileIds">,
) {
  const [here, latest] = [{ conversationId, at: { $gte: since } }, { sort: { at: -1 } } as const];
  return (await turns(db).findOne({ ...here, personId }, latest)) ?? turns(db).findOne(here, latest);
}

/** The papers that an answer cites, or all that it searched if it cites none. */
export function papersOf({ claims, papers }: Answer): string[] {
  const cited = claims.flatMap(({ citations }) => citations.map(({ paperId }) => paperId));
  return [...new Set(cited.length > 0 ? cited : papers.map(({ id }) => id))];
}

/** Erases every turn that drew on a file, and returns the requests that they answered. */
export async function forgetTurns(db: Db, { fileId }: { fileId: string }): Promise<string[]> {
  const drewOnIt = { $or: [{ fileIds: fileId }, { openedIds: fileId }] };
  const requestIds = await turns(db).distinct("requestId", drewOnIt);
  await turns(db).deleteMany(drewOnIt);
  return requestIds;
}
