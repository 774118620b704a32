import type { Db } from "mongodb";
import { CarrelError } from "../errors.ts";
import { setupWords } from "../wording/setup.ts";
import { defineCollection } from "./collections.ts";
import { withLease } from "./lease.ts";

/** Takes stored data from the version before to `version`. It may be cut short, so it must bear running again. */
export interface Migration {
  version: number;
  run(db: Db): Promise<void>;
}

const FIRST_VERSION = 1;

/** In order, from version 2. New collections and indexes need no migration: see `defineCollection`. */
const MIGRATIONS: Migration[] = [];

/** The newest schema that this release understands. */
export const SCHEMA_VERSION = MIGRATIONS.at(-1)?.version ?? FIRST_VERSION;

export interface SchemaRow {
  _id: "version";
  version: number;
  /** Set from before a restore's first change until after its last. */
  restoring?: true;
}

export const schema = defineCollection<SchemaRow>("schema");

export function refuseNewer(row: SchemaRow | null, latest = SCHEMA_VERSION): void {
  if (row && row.version > latest)
    throw new CarrelError("newer_database", setupWords.newerDatabase(row.version, latest));
}

/** The stored version, if there is one. Throws for a database that this release must leave alone. */
export function usableVersion(row: SchemaRow | null, latest = SCHEMA_VERSION): number | undefined {
  refuseNewer(row, latest);
  if (row?.restoring) throw new CarrelError("restore_unfinished", setupWords.restoreUnfinished);
  return row?.version;
}

export async function migrate(db: Db, leaseMs: number, migrations: Migration[] = MIGRATIONS): Promise<void> {
  const latest = migrations.at(-1)?.version ?? FIRST_VERSION;
  const stored = async () => usableVersion(await schema(db).findOne({ _id: "version" }), latest);
  const record = (version: number) => schema(db).updateOne({ _id: "version" }, { $max: { version } }, { upsert: true });

  const found = await stored();
  if (found === undefined) return void (await record(latest));
  if (found === latest) return;

  await withLease(db, { key: "migration", leaseMs }, async () => {
    const from = (await stored()) ?? latest;
    for (const migration of migrations.filter(({ version }) => version > from)) {
      await migration.run(db);
      await record(migration.version);
    }
  });
}
