import { z } from "zod";
import { CarrelError } from "../errors.ts";
import { setupWords } from "../wording/setup.ts";
import { coreSettings, limitSettings } from "./core.ts";
import { modelSettings } from "./models.ts";
import { slackSettings } from "./slack.ts";
import { sourceSettings } from "./sources.ts";

const schema = z.object({ ...coreSettings, ...limitSettings, ...modelSettings, ...sourceSettings, ...slackSettings });

/** Settings keep the names that operators type, so that an error can name the one at fault. */
export type Settings = z.infer<typeof schema>;

export function loadSettings(environment: Record<string, string | undefined>): Settings {
  const given = Object.entries(environment)
    .map(([name, value]) => [name, value?.trim()])
    .filter(([, value]) => value);
  const parsed = schema.safeParse(Object.fromEntries(given));
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map((issue) => `${issue.path.join(".")}: ${issue.message}`);
  throw new CarrelError("bad_setting", setupWords.badSettings(faults));
}

/** The values that must never reach a log or a message. */
export function secretsOf(settings: Settings): string[] {
  return Object.entries(settings).flatMap(([name, value]) =>
    /_(TOKEN|KEY|SECRET|URI)$/.test(name) && typeof value === "string" ? [value] : [],
  );
}
