import { pino } from "pino";
import type { Finding } from "../../chat/adapter.ts";
import type { Settings } from "../../settings/settings.ts";
import { doctorWords } from "../../wording/doctor.ts";
import { initWords } from "../../wording/init.ts";
import type { Phrase } from "../../wording/phrase.ts";
import { absentDatabase, checkModel } from "../checks.ts";
import { platformsSetUp } from "../platforms.ts";

export type Values = Record<string, string | undefined>;

export interface Question {
  setting: keyof Settings;
  label: Phrase;
  secret?: boolean;
  /** Whether it is asked, given the answers so far. */
  when?(values: Values): unknown;
  /** A change to this setting voids the stored value: one server's key must never go to another. */
  belongsTo?: keyof Settings;
}

export interface Section {
  name: string;
  opening: Phrase;
  questions: Question[];
  isSetUp(values: Values): unknown;
  check(settings: Settings): Promise<Finding[]>;
}

/** It runs without the database, which on a first run would have to be fetched. */
async function checkPlatform(name: string, settings: Settings): Promise<Finding[]> {
  const platform = platformsSetUp(settings).find((one) => one.name === name);
  const adapter = await platform?.create({ db: absentDatabase(), settings, log: pino({ level: "silent" }) });
  return ((await adapter?.diagnose?.()) ?? []).filter(({ wording }) => wording !== doctorWords.needsDatabase);
}

function platform(name: keyof typeof initWords.accountIds, token: Question["setting"], ...more: Question[]): Section {
  return {
    name,
    opening: initWords.openings[name],
    questions: [{ setting: token, label: initWords.labels.botToken, secret: true }, ...more],
    isSetUp: (values) => values[token],
    check: (settings) => checkPlatform(name, settings),
  };
}

const hasModel = (values: Values): unknown => values.OPENAI_API_KEY || values.OPENAI_BASE_URL;

export const MODEL: Section = {
  name: "model",
  opening: initWords.openings.model,
  questions: [
    { setting: "OPENAI_BASE_URL", label: initWords.labels.server },
    { setting: "OPENAI_API_KEY", label: initWords.labels.key, secret: true, belongsTo: "OPENAI_BASE_URL" },
    { setting: "CARREL_MODEL", label: initWords.labels.model, when: hasModel, belongsTo: "OPENAI_BASE_URL" },
  ],
  isSetUp: hasModel,
  check: checkModel,
};

export const PLATFORMS: Section[] = [
  platform("slack", "SLACK_BOT_TOKEN", {
    setting: "SLACK_APP_TOKEN",
    label: initWords.labels.appToken,
    secret: true,
    when: (values) => values.SLACK_BOT_TOKEN,
  }),
  platform("discord", "DISCORD_BOT_TOKEN"),
  platform("telegram", "TELEGRAM_BOT_TOKEN"),
];
