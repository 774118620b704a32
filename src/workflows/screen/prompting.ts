import type { Language } from "../../wording/phrase.ts";
import { oneLine } from "../grounding/keyed-passages.ts";

export const criteriaLine = (criteria: string): string => `Criteria: ${oneLine(criteria)}`;
export const languageLine = (language: Language): string => `Write in ${language === "zh" ? "Chinese" : "English"}.`;

/** After round one the criteria only remind the model of the subject, and the room is needed for the articles. */
export const subjectLine = (criteria: string): string => `The reader's subject: ${oneLine(criteria, 500)}`;
