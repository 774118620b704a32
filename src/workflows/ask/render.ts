import { type Block, list, paragraph } from "../../chat/cards.ts";
import { claimSpans } from "../../citations/render.ts";
import { askWords } from "../../wording/ask.ts";
import { answerWords, citationWords, noteWords } from "../../wording/notes.ts";
import type { Language, Phrase } from "../../wording/phrase.ts";
import { smallPrint } from "../grounding/small-print.ts";
import type { Answer } from "./turns.ts";

function abstention({ papers, searched, setback, missing }: Answer): Phrase {
  if (missing?.length && !setback) return askWords.noSuchPart(missing);
  if (papers.length === 0) return askWords.notInLibrary;
  // A model that failed has not shown that the paper is silent.
  if (setback) return answerWords.setback(setback);
  if (searched === "abstract") return answerWords.notInAbstract;
  return papers.length > 1 ? answerWords.notSaidByAny : answerWords.notSaid;
}

export function answerBlocks(answer: Answer, language: Language): Block[] {
  const { kind, claims, papers, setback, dropped, missing = [] } = answer;
  if (answer.abstained) {
    const howSought = answer.byMeaning ? answerWords.bySentences : answerWords.byWords;
    return [
      paragraph(abstention(answer)[language]),
      ...smallPrint(language, [
        kind === "extract" && !setback && missing.length === 0 && howSought,
        kind === "model" && answer.searched === "passages" && answerWords.byPassages,
        answer.someUnreadable && answerWords.someUnreadable,
      ]),
    ];
  }
  const titles = papers.length > 1 ? Object.fromEntries(papers.map(({ id, title }) => [id, title])) : {};
  const items = claims.map((claim) => claimSpans(claim, language, titles));
  return [
    items.length > 1 ? list(items) : paragraph(...items.flat()),
    ...smallPrint(language, [
      missing.length > 0 && askWords.noSuchPart(missing),
      setback && answerWords.setback(setback),
      kind === "extract" ? noteWords.extracts : citationWords.checked,
      kind === "model" && dropped > 0 && noteWords.dropped(dropped),
    ]),
  ];
}
