import { MongoServerError, MongoServerSelectionError } from "mongodb";
import { z } from "zod";
import { DeliveryError } from "../chat/adapter.ts";
import { hideSecrets } from "../log.ts";
import type { Span } from "../models/tallies.ts";
import { type Settings, secretsOf } from "../settings/settings.ts";
import { backupWords } from "../wording/backup.ts";
import { alertWords } from "../wording/monitoring.ts";
import type { Phrase } from "../wording/phrase.ts";
import { budgetWords } from "../wording/usage.ts";
import type { LogLine } from "./observed-log.ts";

/** Something that only an operator can mend. They are told once for each `name` in each day or month. */
export interface Cause {
  name: string;
  span: Span;
  wording: Phrase;
  /** The platform whose token has failed, which is therefore the last to be tried. */
  platform?: string;
}

const daily = (name: string, wording: Phrase): Cause => ({ name, span: "day", wording });

/** How each platform says that it does not know a token. */
const TOKEN_REFUSALS = {
  slack: /^(not_authed|invalid_auth|account_inactive|token_(revoked|expired))$/,
  discord: /^401: Unauthorized/,
  telegram: /^Unauthorized/,
};

function tokenCause({ fields: { err }, message }: LogLine): Cause | undefined {
  const said = err instanceof Error ? err.message : "";
  const whileSending = Object.entries(TOKEN_REFUSALS).find(
    ([, words]) => err instanceof DeliveryError && words.test(said),
  );
  const whileReceiving = / refused ((?:SLACK|DISCORD|TELEGRAM)_\w+_TOKEN)/.exec(`${message} ${said}`);
  const setting = whileSending ? `${whileSending[0].toUpperCase()}_BOT_TOKEN` : whileReceiving?.[1];
  if (!setting) return undefined;
  return { ...daily(setting, alertWords.tokenRefused(setting)), platform: setting.split("_")[0]?.toLowerCase() };
}

const OUT_OF_SPACE = /space quota|no space left|disk space|ENOSPC/i;
/** Unauthorized, AuthenticationFailed, UserWritesBlocked, and Atlas's own. */
const REFUSAL_CODES: unknown[] = [13, 18, 371, 8000];

function storageCause(error: unknown): Cause | undefined {
  if (!(error instanceof Error)) return undefined;
  if (error instanceof MongoServerSelectionError) return daily("database down", alertWords.databaseDown);
  if (error instanceof MongoServerError || "errno" in error) {
    if (OUT_OF_SPACE.test(error.message)) return daily("storage full", alertWords.storageFull);
    // Search indexes are refused on some tiers, and Carrel does without them.
    if ("code" in error && REFUSAL_CODES.includes(error.code) && !/search/i.test(error.message))
      return daily("database refuses", alertWords.databaseRefuses(String(error.code)));
  }
  return storageCause(error.cause);
}

const SERVICE_KEYS = { "Semantic Scholar": "SEMANTIC_SCHOLAR_API_KEY", OpenAlex: "OPENALEX_API_KEY" } as const;
const SERVICE_REFUSAL = /^(arXiv|bioRxiv|Crossref|OpenAlex|Semantic Scholar|Unpaywall) .*\(HTTP (40[123]|429)\)/;

function sourceCause(said: string, settings: Settings): Cause | undefined {
  const [, service, status] = SERVICE_REFUSAL.exec(said) ?? [];
  if (!service) return undefined;
  const key = service in SERVICE_KEYS ? SERVICE_KEYS[service as keyof typeof SERVICE_KEYS] : undefined;
  const hasKey = key !== undefined && settings[key] !== undefined;
  if (status === "401" || status === "403")
    return hasKey ? daily(key, alertWords.serviceKeyRefused(service, key)) : undefined;
  // Without a key, 429 is its usual answer.
  if (service === "Semantic Scholar" && !hasKey) return undefined;
  return daily(`${service} quota`, alertWords.serviceQuota(service, hasKey ? undefined : key));
}

function serviceCause({ fields: { err, errorKind } }: LogLine, settings: Settings): Cause | undefined {
  const said = err instanceof Error ? err.message : "";
  const caps = `${settings.CARREL_MONTHLY_TOKENS}/${settings.CARREL_MONTHLY_COST}`;
  switch (errorKind) {
    case "model_quota":
      return daily("model quota", alertWords.modelQuota);
    case "model_auth":
      return daily("model key", alertWords.modelKey);
    case "embedding_unavailable":
      if (said.includes("(model_quota)")) return daily("embedding quota", alertWords.embeddingQuota);
      return said.includes("(model_auth)") ? daily("embedding key", alertWords.embeddingKey) : undefined;
    case "budget_price_unknown":
      return daily("no price", alertWords.priceUnknown(said.split(" ")[0] ?? ""));
    // A cap that is raised and then reached again is news again.
    case "budget_monthly_cap":
      return { name: `cap ${caps}`, span: "month", wording: alertWords.capReached(/CARREL_\w+/.exec(said)?.[0] ?? "") };
    case "source_rate_limited":
    case "source_unavailable":
      return sourceCause(said, settings);
    default:
      return undefined;
  }
}

const nearing = z.object({ nearing: z.string(), spent: z.number(), limit: z.number(), filesMb: z.number().default(0) });
const ALMOST_FULL = 0.95;

function warningCause({ fields }: LogLine, { CARREL_CURRENCY }: Settings): Cause | undefined {
  if (fields.nearing === undefined) return undefined;
  const { nearing: setting, spent, limit, filesMb } = nearing.parse(fields);
  const name = `nearing ${setting} ${limit}`;
  if (setting === "CARREL_STORAGE_LIMIT_MB") {
    const wording = alertWords.storageFilling(spent, limit, filesMb);
    return { name, span: spent >= ALMOST_FULL * limit ? "day" : "month", wording };
  }
  const cap = budgetWords.amount(setting.endsWith("_COST") ? "cost" : "tokens", limit, CARREL_CURRENCY);
  return { name, span: "month", wording: alertWords.capNear(Math.floor((100 * spent) / limit), cap, setting) };
}

function backupCause({ fields: { err, errorKind } }: LogLine, settings: Settings): Cause | undefined {
  if (errorKind !== "backup_failed") return undefined;
  const reason = hideSecrets(err instanceof Error ? err.message : String(err), secretsOf(settings));
  return daily("backup", backupWords.scheduledFailed(reason));
}

/** Whatever fails is logged, also where Carrel does without it, so the log is the one place to look. */
export function causeIn(line: LogLine, settings: Settings): Cause | undefined {
  if (!line.isTrouble && line.fields.err === undefined) return undefined;
  return (
    backupCause(line, settings) ??
    warningCause(line, settings) ??
    storageCause(line.fields.err) ??
    tokenCause(line) ??
    serviceCause(line, settings)
  );
}
