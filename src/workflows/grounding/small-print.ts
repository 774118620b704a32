import { type Block, context } from "../../chat/cards.ts";
import type { Language, Phrase } from "../../wording/phrase.ts";

/** One line of the phrases that apply, or nothing when none does. */
export function smallPrint(language: Language, phrases: (Phrase | false | null)[]): Block[] {
  const sentences = phrases.flatMap((phrase) => (phrase ? [phrase[language]] : []));
  return sentences.length > 0 ? [context(sentences.join(language === "zh" ? "" : " "))] : [];
}
