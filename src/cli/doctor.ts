import type { Db } from "mongodb";
import { z } from "zod";
import type { Finding } from "../chat/adapter.ts";
import { CarrelError } from "../errors.ts";
import { createLog, hideSecrets } from "../log.ts";
import { complete } from "../models/completion.ts";
import { createEncoders } from "../models/encoders/encoders.ts";
import { Endpoint } from "../models/endpoint.ts";
import { readReply } from "../models/reply.ts";
import { discoverServer } from "../models/server-profile.ts";
import { diagnoseVectorIndex } from "../retrieval/index/diagnose.ts";
import { NO_MODEL } from "../settings/local-models.ts";
import { type Settings, secretsOf } from "../settings/settings.ts";
import { openDatabase } from "../storage/database.ts";
import { doctorWords } from "../wording/doctor.ts";
import { checkEncoders } from "./check-encoders.ts";
import { platformsSetUp } from "./platforms.ts";

export interface DoctorOptions {
  json: boolean;
  /** For each check. */
  timeoutSeconds: number;
}

/** The first start of the managed database includes fetching it. */
const FETCH_SECONDS = 300;
const COMFORTABLE_CONTEXT_TOKENS = 8192;

async function within<Result>(seconds: number, work: Promise<Result>): Promise<Result> {
  const late = Promise.withResolvers<never>();
  const timer = setTimeout(
    () => late.reject(new CarrelError("timed_out", doctorWords.timedOut(seconds))),
    seconds * 1000,
  );
  return Promise.race([work, late.promise]).finally(() => clearTimeout(timer));
}

function faultOf(error: unknown): Finding[] {
  const reason = error instanceof Error ? error.message : String(error);
  return [{ status: "fault", wording: error instanceof CarrelError ? error.wording : doctorWords.failed(reason) }];
}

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

/** It goes round `createModels`, which records usage, so that it works without the database. */
async function checkModel(settings: Settings): Promise<Finding[]> {
  if (!settings.OPENAI_API_KEY && !settings.OPENAI_BASE_URL)
    return [{ status: "warning", wording: doctorWords.noModel }];
  const endpoint = new Endpoint(settings);
  const profile = await discoverServer(endpoint, settings);
  const schema = z.object({ ready: z.boolean() });
  const messages = [{ role: "user" as const, content: 'Reply with this JSON: {"ready": true}' }];
  const call = { purpose: "doctor", requestId: "doctor", messages, schema, maxOutputTokens: 50 };
  readReply(await complete(endpoint, profile, settings, call), schema);
  const { model, contextTokens } = profile;
  const cramped: Finding = { status: "warning", wording: doctorWords.smallContext(COMFORTABLE_CONTEXT_TOKENS) };
  return [
    { status: "ok", wording: doctorWords.modelAnswers(model, endpoint.provider, contextTokens) },
    ...(contextTokens < COMFORTABLE_CONTEXT_TOKENS ? [cramped] : []),
  ];
}

/** Lets a platform be checked while the database is down: only a query fails. */
function absentDatabase(): Db {
  const refuse = (): never => {
    throw new CarrelError("database_unreachable", doctorWords.needsDatabase);
  };
  return { collection: () => new Proxy({}, { get: () => refuse }) } as unknown as Db;
}

function print(settings: Settings, json: boolean, check: string, findings: Finding[]): void {
  const language = settings.CARREL_LANGUAGE;
  const secrets = secretsOf(settings);
  const lines = findings.map(({ status, wording }) => {
    const message = hideSecrets(wording[language], secrets);
    return json
      ? JSON.stringify({ check, status, message })
      : `  ${doctorWords.statuses[status][language]}  ${message}`;
  });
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
