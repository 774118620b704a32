import type { Db } from "mongodb";
import type { Finding } from "../chat/adapter.ts";
import { createLog } from "../log.ts";
import { createEncoders } from "../models/encoders/encoders.ts";
import { diagnoseVectorIndex } from "../retrieval/index/diagnose.ts";
import { NO_MODEL } from "../settings/local-models.ts";
import type { Settings } from "../settings/settings.ts";
import { openDatabase } from "../storage/database.ts";
import { doctorWords } from "../wording/doctor.ts";
import { checkEncoders } from "./check-encoders.ts";
import { absentDatabase, checkModel, faultOf, lineOf, messageOf, within } from "./checks.ts";
import { platformsSetUp } from "./platforms.ts";

export interface DoctorOptions {
  json: boolean;
  /** For each check. */
  timeoutSeconds: number;
}

/** The first start of the managed database includes fetching it. */
const FETCH_SECONDS = 300;

/** Opening it has already refused a standalone server and a newer schema. */
async function checkDatabase(db: Db): Promise<Finding[]> {
  const [{ version }, schema] = await Promise.all([
    db.command({ buildInfo: 1 }),
    db.collection<{ version: number }>("schema").findOne(),
  ]);
  return [{ status: "ok", wording: doctorWords.database(String(version), schema?.version) }];
}

async function checkVectorIndex(db: Db, settings: Settings): Promise<Finding[]> {
  return [await diagnoseVectorIndex(db, settings)];
}

function print(settings: Settings, json: boolean, check: string, findings: Finding[]): void {
  const lines = findings.map((finding) =>
    json
      ? JSON.stringify({ check, status: finding.status, message: messageOf(settings, finding) })
      : lineOf(settings, finding),
  );
  process.stdout.write(`${(json ? lines : [check, ...lines]).join("\n")}\n`);
}

/** Runs every check at once, each under its own time limit, and returns the exit code. */
export async function doctor(settings: Settings, { json, timeoutSeconds }: DoctorOptions): Promise<number> {
  const run = (check: Promise<Finding[]>): Promise<Finding[]> => within(timeoutSeconds, check).catch(faultOf);
  const opening = within(
    timeoutSeconds + (settings.MONGODB_URI ? 0 : FETCH_SECONDS),
    openDatabase(settings, (line) => process.stderr.write(`${line}\n`)),
  );
  const opened = opening.catch(() => undefined);
  const skipped: Finding[] = [{ status: "warning", wording: doctorWords.needsDatabase }];
  const checks = new Map([
    ["database", opening.then(({ db }) => run(checkDatabase(db)), faultOf)],
    ["vector index", opened.then((database) => (database ? run(checkVectorIndex(database.db, settings)) : skipped))],
    ["model", run(checkModel(settings))],
  ]);
  if (settings.CARREL_EMBEDDING_MODEL !== NO_MODEL || settings.CARREL_RERANK_MODEL !== NO_MODEL) {
    const show = (line: string) => process.stderr.write(`${line}\n`);
    const encoders = createEncoders({ settings, log: { warn() {} }, show });
    const tried = within(timeoutSeconds + FETCH_SECONDS, checkEncoders(encoders)).catch(faultOf);
    checks.set("search models", tried.finally(encoders.close));
  }
  const platforms = platformsSetUp(settings);
  for (const { name, create } of platforms) {
    const diagnose = async (db = absentDatabase()): Promise<Finding[]> =>
      (await create({ db, settings, log: createLog(settings, "file") })).diagnose?.() ?? [];
    checks.set(
      name,
      opened.then((database) => run(diagnose(database?.db))),
    );
  }
  if (platforms.length === 0)
    checks.set("platforms", Promise.resolve([{ status: "warning", wording: doctorWords.noPlatform }]));

  let isSound = true;
  for (const [name, check] of checks) {
    const findings = await check;
    print(settings, json, name, findings);
    isSound &&= findings.every(({ status }) => status !== "fault");
  }
  await (await opened)?.close();
  return isSound ? 0 : 1;
}
