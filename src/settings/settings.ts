import { unescape as unescapeUrl } from "node:querystring";
import { z } from "zod";
import { CarrelError } from "../errors.ts";
import { setupWords } from "../wording/setup.ts";
import { answerSettings } from "./answers.ts";
import { backupSettings } from "./backups.ts";
import { budgetSettings } from "./budgets.ts";
import { accessSettings, coreSettings, limitSettings } from "./core.ts";
import { digestSettings } from "./digests.ts";
import { discordSettings } from "./discord.ts";
import { documentSettings } from "./documents.ts";
import { httpSettings } from "./http.ts";
import { importSettings } from "./imports.ts";
import { localModelSettings } from "./local-models.ts";
import { modelSettings } from "./models.ts";
import { monitoringSettings } from "./monitoring.ts";
import { networkSettings } from "./network.ts";
import { retrievalSettings } from "./retrieval.ts";
import { screenSettings } from "./screen.ts";
import { slackSettings } from "./slack.ts";
import { sourceSettings } from "./sources.ts";
import { surveySettings } from "./survey.ts";
import { telegramSettings } from "./telegram.ts";
import { workerSettings } from "./workers.ts";

/** By the heading that each group has in the manual. */
export const settingGroups = {
  General: coreSettings,
  Access: accessSettings,
  Limits: limitSettings,
  Budgets: budgetSettings,
  Workers: workerSettings,
  Monitoring: monitoringSettings,
  Backups: backupSettings,
  Network: networkSettings,
  Documents: documentSettings,
  Import: importSettings,
  "Language models": modelSettings,
  "Local models": localModelSettings,
  Retrieval: retrievalSettings,
  Answers: answerSettings,
  "Scholarly services": sourceSettings,
  Digests: digestSettings,
  Surveys: surveySettings,
  Screening: screenSettings,
  Slack: slackSettings,
  Discord: discordSettings,
  Telegram: telegramSettings,
  "HTTP API": httpSettings,
};

type Merged<Union> = (Union extends unknown ? (one: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;
type Fields = Merged<(typeof settingGroups)[keyof typeof settingGroups]>;

const schema = z.object(Object.assign({}, ...Object.values(settingGroups)) as Fields);

/** Settings keep the names that operators type, so that an error can name the one at fault. */
export type Settings = z.infer<typeof schema> & {
  /** By platform. These keep one platform from starting, and nothing else. */
  platformFaults?: Partial<Record<string, string[]>>;
};

const platformOf = (name: string): string | undefined => /^(SLACK|DISCORD|TELEGRAM)_/.exec(name)?.[1]?.toLowerCase();

export function loadSettings(environment: Record<string, string | undefined>): Settings {
  const given = Object.entries(environment)
    .map(([name, value]) => [name, value?.trim()])
    .filter(([, value]) => value);
  const parsed = schema.safeParse(Object.fromEntries(given));
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map((issue) => `${issue.path.join(".")}: ${issue.message}`);
  if (!faults.every(platformOf)) throw new CarrelError("bad_setting", setupWords.badSettings(faults));
  const faulty = new Set(parsed.error.issues.map(({ path }) => path[0]));
  const sound = schema.parse(Object.fromEntries(given.filter(([name]) => !faulty.has(name))));
  return { ...sound, platformFaults: Object.groupBy(faults, (fault) => platformOf(fault) ?? "") };
}

/** The password in an address, as it is written there and as it is sent. */
function passwordsIn(address: string): string[] {
  const [, user, password] = /^(?:[\w+]+:\/\/)?([^:/@]*):([^/]+)@/.exec(address) ?? [];
  if (!password) return [];
  return [password, unescapeUrl(password), Buffer.from(unescapeUrl(`${user}:${password}`)).toString("base64")];
}

/** The values that must never reach a log or a message. Proxies are set in the environment, where libraries look. */
export function secretsOf(settings: Settings): string[] {
  const proxies = Object.entries(process.env).filter(([name]) => /^(https?|all)_proxy$/i.test(name));
  return [...Object.entries(settings), ...proxies].flatMap(([name, value]) => {
    if (typeof value !== "string") return [];
    return [...(/_(TOKEN|KEY|SECRET|URI|PASSWORD)$/.test(name) ? [value] : []), ...passwordsIn(value)];
  });
}
