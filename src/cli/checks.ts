/** The checks that `doctor` and `init` share. */
import type { Db } from "mongodb";
import { z } from "zod";
import type { Finding } from "../chat/adapter.ts";
import { CarrelError } from "../errors.ts";
import { hideSecrets } from "../log.ts";
import { complete } from "../models/completion.ts";
import { Endpoint } from "../models/endpoint.ts";
import { readReply } from "../models/reply.ts";
import { discoverServer } from "../models/server-profile.ts";
import { type Settings, secretsOf } from "../settings/settings.ts";
import { doctorWords } from "../wording/doctor.ts";

const COMFORTABLE_CONTEXT_TOKENS = 8192;

export async function within<Result>(seconds: number, work: Promise<Result>): Promise<Result> {
  const late = Promise.withResolvers<never>();
  const timer = setTimeout(
    () => late.reject(new CarrelError("timed_out", doctorWords.timedOut(seconds))),
    seconds * 1000,
  );
  return Promise.race([work, late.promise]).finally(() => clearTimeout(timer));
}

export function faultOf(error: unknown): Finding[] {
  const reason = error instanceof Error ? error.message : String(error);
  return [{ status: "fault", wording: error instanceof CarrelError ? error.wording : doctorWords.failed(reason) }];
}

/** It goes round `createModels`, which records usage, so that it works without the database. */
export async function checkModel(settings: Settings): Promise<Finding[]> {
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
export function absentDatabase(): Db {
  const refuse = (): never => {
    throw new CarrelError("database_unreachable", doctorWords.needsDatabase);
  };
  return { collection: () => new Proxy({}, { get: () => refuse }) } as unknown as Db;
}

/** A finding as a person reads it, with no secret in it. */
export function messageOf(settings: Settings, { wording }: Finding): string {
  return hideSecrets(wording[settings.CARREL_LANGUAGE], secretsOf(settings));
}

export function lineOf(settings: Settings, finding: Finding): string {
  return `  ${doctorWords.statuses[finding.status][settings.CARREL_LANGUAGE]}  ${messageOf(settings, finding)}`;
}
