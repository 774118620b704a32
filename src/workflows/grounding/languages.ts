const CODES =
  "en zh ja ko fr de es pt it nl ru uk pl cs sv da no fi el tr ar he fa hi bn ur ta th vi id ms ro hu bg ca sw".split(
    " ",
  );
const ALIASES: Record<string, string[]> = {
  zh: ["mandarin", "汉语", "简体中文"],
  en: ["英文"],
  ja: ["日文"],
  ko: ["韩文"],
  fr: ["法文"],
  de: ["德文"],
  ru: ["俄文"],
};

/** "French" for "fr". What is not a code comes back as it is. */
export function languageName(code: string, inLanguage = "en"): string {
  if (!/^[a-z]{2,3}(?:-[A-Z][a-z]{3})?$/.test(code)) return code;
  return new Intl.DisplayNames([inLanguage], { type: "language" }).of(code) ?? code;
}

function namesOf(code: string): string[] {
  return [...["en", "zh", code].map((reader) => languageName(code, reader).toLowerCase()), ...(ALIASES[code] ?? [])];
}

/** The code for a language's code or name, in English, Chinese or itself. Any other name comes back as it is. */
export function languageCode(name: string): string {
  const wanted = name.trim().toLowerCase();
  if (/^(?:traditional chinese|繁[体體]中文|zh-(?:hant|tw))$/.test(wanted)) return "zh-Hant";
  return CODES.find((code) => code === wanted || namesOf(code).includes(wanted)) ?? name.trim();
}

/** The language that an instruction asks for: "in French", "auf Deutsch", "用中文", but not "results in French corpora". */
export function languageAskedFor(instruction: string): string | undefined {
  const text = instruction.toLowerCase();
  if (/\bin traditional chinese|繁[体體]中文/.test(text)) return "zh-Hant";
  const before = "(?:\\b(?:in|into|en|auf|em|op|på)\\s+(?:simplified\\s+|plain\\s+)?|用|以|译成|(?:^|[,;，；])\\s*)";
  const after = "(?=\\s*(?:$|[\\p{P}\\d]|please|and\\b|with\\b|in\\b|focus|写|回答|总结|输出|撰写|笔记|解释|介绍|で))";
  return CODES.find((code) => new RegExp(`${before}(?:${namesOf(code).join("|")})${after}`, "u").test(text));
}
