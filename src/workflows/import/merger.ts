import type { Db } from "mongodb";
import pLimit from "p-limit";
import { combine, type Duplicates, type Likeness } from "../../library/bibliography/duplicates.ts";
import type { Details } from "../../library/bibliography/entry.ts";
import { holdings, moveHolding } from "../../library/holdings.ts";
import { papers } from "../../library/papers.ts";
import type { Scope } from "../../library/scope.ts";
import { indexOf, type Known, learn, loadKnown, show } from "./known.ts";

export interface Settled {
  paperId: string;
  by?: Likeness | undefined;
}

/** Joins papers that have just come to a library or shelf with those that it has. No one else's copy changes. */
export class Merger {
  readonly #db: Db;
  readonly #scope: Scope;
  readonly #duplicates: Duplicates<Known>;
  /** Papers that are still held under their own id. */
  readonly #byId: Map<string, Known>;
  readonly #inTurn = pLimit(1);

  private constructor(db: Db, scope: Scope, known: Known[]) {
    this.#db = db;
    this.#scope = scope;
    this.#duplicates = indexOf(known);
    this.#byId = new Map(known.map((one) => [one.paperId, one]));
  }

  /** Papers in `unsettled` are held already, but wait for their turn to be compared. */
  static async open(db: Db, scope: Scope, unsettled: (known: Known) => boolean = () => false): Promise<Merger> {
    return new Merger(
      db,
      scope,
      (await loadKnown(db, scope)).filter((known) => !unsettled(known)),
    );
  }

  /** For a paper that has just been read: it takes the place of imported records that have its DOI or arXiv id. */
  static async takeInRecords(db: Db, scope: Scope, paperId: string): Promise<void> {
    const { catalogued, doi, arxivId } = (await papers(db).findOne({ _id: paperId })) ?? {};
    const named = [...(doi ? [{ doi }] : []), ...(arxivId ? [{ arxivId }] : [])];
    if (!catalogued || named.length === 0) return;
    const $or = named.map((identifier) => ({ ...identifier, importedBy: { $exists: true } }));
    const recordIds = await papers(db).distinct("_id", { $or });
    if (recordIds.length === 0) return;
    for (const home of new Set([scope.home, scope.library])) {
      const records = await loadKnown(db, { ...scope, home }, recordIds);
      await new Merger(db, { ...scope, home }, records).settle(paperId);
    }
  }

  /** By its id, or the id of a record that it has taken in. */
  get(paperId: string): Known | undefined {
    return this.#byId.get(paperId) ?? this.#byId.values().find(({ keys }) => keys.includes(paperId));
  }

  holderOf(fileId: string): Known | undefined {
    return this.#byId.values().find(({ files }) => files.some((file) => file.fileId === fileId));
  }

  find(details: Details, accepts: (known: Known) => boolean = () => true) {
    return this.#duplicates.find(details, (known) => this.#byId.get(known.paperId) === known && accepts(known));
  }

  #remember(known: Known): void {
    this.#byId.set(known.paperId, known);
    this.#duplicates.add(known);
  }

  async #move(from: Known, into: Known): Promise<void> {
    const db = this.#db;
    const owner = this.#scope.home;
    const { paperId, correction } = into;
    if (Object.keys(correction).length > 0) await holdings(db).updateOne({ owner, paperId }, { $set: { correction } });
    const holding = await holdings(db).findOne({ owner, paperId: from.paperId });
    if (holding) await moveHolding(db, { ...holding, correction: undefined }, { paperId });
    // A private record that nobody holds would outlive its file's erasure.
    if (from.from !== "catalogue" && from.keys.length === 1 && !(await holdings(db).findOne({ paperId: from.paperId })))
      await papers(db).deleteOne({ _id: from.paperId });
    this.#byId.delete(from.paperId);
    this.#remember((await loadKnown(db, this.#scope, [paperId]))[0] ?? into);
  }

  /** A record gives way to the catalogue's paper, which takes its id as a key, so notes and threads still find it. */
  async #replace(record: Known, published: Known): Promise<void> {
    show(published, { ...combine(record.details, published.details), ...published.correction });
    await papers(this.#db).updateOne({ _id: published.paperId }, { $addToSet: { keys: record.paperId } });
    await this.#move(record, published);
  }

  /** Compares a paper that is now held with the others. `sameAs` is the one for which it was fetched. */
  settle(
    paperId: string,
    { sameAs, accepts }: { sameAs?: Known | undefined; accepts?: (known: Known) => boolean } = {},
  ): Promise<Settled> {
    return this.#inTurn(async () => {
      const [newcomer] = await loadKnown(this.#db, this.#scope, [paperId]);
      if (!newcomer) return { paperId: sameAs?.paperId ?? paperId };
      const wasHere = this.#byId.has(paperId);
      const stated = sameAs && sameAs.paperId !== paperId ? { known: sameAs, by: "same" as const } : undefined;
      const match = stated ?? (wasHere ? undefined : this.find(newcomer.details, accepts));
      const givesWay = match?.known.from === "record" && newcomer.from === "catalogue";
      if (!match || (wasHere && !givesWay)) {
        this.#remember(newcomer);
        return { paperId };
      }
      const { known, by } = match;
      if (givesWay) await this.#replace(known, newcomer);
      else {
        if (newcomer.from !== "parser") learn(known, newcomer.details);
        await this.#move(newcomer, known);
      }
      return { paperId: givesWay ? paperId : known.paperId, by };
    });
  }
}
