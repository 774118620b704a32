/** Reading what is typed. Each reader gives the value, or what is wrong without repeating it, as it may be a secret. */
import type { ZodType } from "zod";
import { assignmentIn } from "../../settings/env-file.ts";
import { settingGroups } from "../../settings/settings.ts";
import { initWords } from "../../wording/init.ts";
import type { Phrase } from "../../wording/phrase.ts";

export type Reading<Value> = { value: Value } | { fault: Phrase };
export type Decision = "retry" | "keep" | "skip";

const FIELDS = new Map<string, ZodType>(Object.values(settingGroups).flatMap((group) => Object.entries(group)));
const DECISIONS: Decision[] = ["retry", "keep", "skip"];
const ACCOUNT = /^(?:slack:[UW][A-Z0-9]+|(?:discord|telegram):\d+)$/;

export function faultIn(name: string, value: string | undefined): string | undefined {
  return value?.trim() ? FIELDS.get(name)?.safeParse(value.trim()).error?.issues[0]?.message : undefined;
}

/** People paste a value with its quotes, or its whole line from another .env. */
export function readSetting(name: string, typed: string): Reading<string> {
  const pasted = assignmentIn(typed);
  const value = (pasted?.name === name ? pasted : assignmentIn(`${name}=${typed}`))?.value.trim() ?? typed;
  const reason = faultIn(name, value);
  return reason ? { fault: initWords.badValue(name, reason) } : { value };
}

export function readDecision(typed: string): Reading<Decision> {
  const value = DECISIONS.find((decision) => [decision, decision[0]].includes(typed.toLowerCase()));
  return value ? { value } : { fault: initWords.badDecision };
}

/** With one platform, its name may be left out. */
export function readOperators(typed: string, platforms: string[]): Reading<string> {
  const prefix = platforms.length === 1 ? `${platforms[0]}:` : "";
  const words = typed.replace(/\s*[:：]\s*/g, ":").split(/[\s,，;]+/);
  const accounts = words
    .filter(Boolean)
    .map((word) => (word.includes(":") ? word.replace(/^\w+/, (platform) => platform.toLowerCase()) : prefix + word));
  return accounts.every((account) => ACCOUNT.test(account))
    ? { value: accounts.join(",") }
    : { fault: initWords.badAccount };
}
