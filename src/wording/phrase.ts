/** The languages of Carrel's own wording. A model may write in others. */
export type Language = "en" | "zh";

/** One of Carrel's sentences. The files in this folder are the whole catalogue, a file a subject. */
export type Phrase = Record<Language, string>;

/** "1 page", "3 pages". */
export function count(amount: number, singular: string, plural = `${singular}s`): string {
  return `${amount.toLocaleString("en-US")} ${amount === 1 ? singular : plural}`;
}

const PLATFORMS: Record<string, Phrase> = {
  terminal: { en: "the terminal", zh: "终端" },
  http: { en: "the API", zh: "API" },
};

/** "Slack and the terminal". */
export function platformList(platforms: string[], language: Language): string {
  const names = platforms.map((id) => PLATFORMS[id]?.[language] ?? id.replace(/^./, (first) => first.toUpperCase()));
  return new Intl.ListFormat(language).format(names);
}
