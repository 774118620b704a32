import type { Claim, Passage } from "../../citations/citation.ts";
import { sentencesOf } from "../../retrieval/sentences.ts";
import { countWords } from "../../retrieval/terms.ts";
import { extractOf } from "../grounding/extracts.ts";
import { sentencePicker } from "../grounding/topic-extracts.ts";
import type { Topic } from "../grounding/topics.ts";
import { claimsOf, mapParts, type Note, type NotePart } from "./note.ts";

/** In the order of choosing: the parts with the rarest cues take their sentences first. Formulas need a model. */
const AMOUNTS: [NotePart & Topic, number][] = [
  ["questions", 2],
  ["limitations", 2],
  ["results", 4],
  ["problem", 2],
  ["insight", 1],
  ["experiments", 3],
  ["method", 5],
];
const FRAGMENT_WORDS = { fewest: 5, most: 80 };

/** For slides, lists and scripts without capitals or full stops, in which no sentence counts as whole. */
function fragments(passages: Passage[]): Claim[] {
  return passages
    .flatMap((passage) => sentencesOf(passage.text).map((span) => ({ passage, ...span })))
    .filter(({ passage, start, end }) => {
      const words = countWords(passage.text.slice(start, end));
      return words >= FRAGMENT_WORDS.fewest && words <= FRAGMENT_WORDS.most;
    })
    .slice(0, 2)
    .map(extractOf);
}

/** The paper's own best sentences for each part, other than those in `shown`. */
export function extractNote(passages: Passage[], focus: string, shown: string[] = []): Pick<Note, "summary" | "parts"> {
  const picker = sentencePicker(passages, focus, shown);
  const chosen = new Map<NotePart, Claim[]>(
    AMOUNTS.map(([part, most]) => [part, picker.pick(part, most).map(extractOf)]),
  );
  if (chosen.get("problem")?.length === 0) chosen.set("problem", picker.lead(1).map(extractOf));
  const parts = mapParts((part) => chosen.get(part) ?? []);

  // The card stands apart from the note, so it may use the same sentences.
  const abstracts = passages.filter(({ source }) => source.role !== "supplement");
  const card = sentencePicker(abstracts.length > 0 ? abstracts : passages);
  const aim = card.pick("aim", 1);
  const gist = [...(aim.length > 0 ? aim : card.lead(1)), ...card.pick("outcome", 1)];
  const summary = [...gist, ...card.lead(2 - gist.length)].map(extractOf);
  const note = { summary, parts };
  return claimsOf(note).length > 0
    ? note
    : { summary: fragments(passages), parts: { ...parts, problem: fragments(passages) } };
}
