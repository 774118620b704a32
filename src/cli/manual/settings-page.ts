import { z } from "zod";
import { settingGroups } from "../../settings/settings.ts";
import { code, GENERATED, page, table } from "./markdown.ts";

const OPENING = `Carrel reads its settings from the environment, then from \`.env\` in the folder where it is run
([example](../config/carrel.env.example)). All are optional, and an empty value counts as none. A line of \`.env\` is
\`NAME=value\`, with or without quotes; \`#\` starts a comment at the start of a line or after a space. \`carrel doctor\`
checks what is set.

## \`carrel init\`

It asks for a model, each platform's tokens and the operator, and checks each part against its service. After a failed
check you can retry, keep the answers anyway, or skip them.

- It writes each part to \`.env\` as soon as it is settled, for its owner alone to read; root keeps a group's right
  to read it. Other lines, comments and line ends stay, and so does the encoding, but for GBK, which becomes UTF-8.
- Ctrl-C also saves the part in hand, unless that failed its check or would replace a value.
- A new server address clears the stored key and model name, so that one server's key never goes to another.
- Piped input gives one answer a line, and its end skips the rest. An answer that does not fit ends the run.
- It exits with 1 if a check is left failing or a setting faulty. \`--json\` prints \`{file, saved, checks}\`.`;

/** These differ from one machine to the next. */
const DEFAULTS_IN_WORDS: Record<string, string> = {
  CARREL_DATA_DIR: "`~/.local/share/carrel`, `~/Library/Application Support/carrel` or `%LOCALAPPDATA%\\carrel\\Data`",
  CARREL_CACHE_DIR: "`~/.cache/carrel`, `~/Library/Caches/carrel` or `%LOCALAPPDATA%\\carrel\\Cache`",
};

const innerOf = (field: z.ZodType): z.ZodType | undefined =>
  field instanceof z.ZodOptional || field instanceof z.ZodDefault ? (field.unwrap() as z.ZodType) : undefined;

function layersOf(field: z.ZodType | undefined): z.ZodType[] {
  return field ? [field, ...layersOf(innerOf(field))] : [];
}

function rowOf([name, field]: [string, z.ZodType]): string[] {
  const layers = layersOf(field);
  const description = layers.find((layer) => layer.description)?.description;
  if (!description) throw new Error(`${name} has no description`);
  const choices = layers.find((layer) => layer instanceof z.ZodEnum)?.options.map((option) => code(String(option)));
  const byDefault = String(field.safeParse(undefined).data ?? "");
  return [
    code(name),
    DEFAULTS_IN_WORDS[name] ?? (byDefault && code(byDefault)),
    choices ? `${description} One of ${choices.join(", ")}.` : description,
  ];
}

export function settingsPage(): string {
  const groups = Object.entries(settingGroups).flatMap(([heading, fields]) => {
    const rows = Object.entries<z.ZodType>(fields).map(rowOf);
    return rows.length > 0 ? [`## ${heading}`, table(["Setting", "Default", "Meaning"], rows)] : [];
  });
  return page(["# Settings", GENERATED, OPENING, ...groups]);
}
