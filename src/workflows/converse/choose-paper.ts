import { context, list, paragraph } from "../../chat/cards.ts";
import type { Turn } from "../../chat/turn.ts";
import { shortened } from "../../citations/render.ts";
import type { Shelved } from "../../library/shelf.ts";
import { askWords } from "../../wording/ask.ts";
import type { Phrase } from "../../wording/phrase.ts";
import { askAction } from "./ask.ts";
import { idsOf } from "./focus.ts";
import type { Unsure } from "./which-paper.ts";

const MOST_OFFERED = 4;
const LABEL_CHARACTERS = 32;

function describe({ title, paper: { authors, year, _id } }: Shelved): string {
  const who = authors.length > 1 ? `${authors[0]} et al.` : authors[0];
  return `${title} (${[who, year, _id].filter(Boolean).join(", ")})`;
}

function labelOf(shelved: Shelved, offered: Shelved[]): string {
  const short = ({ title }: Shelved): string => shortened(title, LABEL_CHARACTERS);
  const isShared = offered.some((other) => other !== shelved && short(other) === short(shelved));
  return isShared ? `${shelved.paper._id}: ${short(shelved)}` : short(shelved);
}

/** Asks which paper is meant, with a button for each. To a script it is the error `ambiguous_paper`. */
export async function offerPapers(
  turn: Turn,
  { candidates, settled = [], wording, areGuesses }: Unsure,
  question: string,
) {
  const offered = candidates.slice(0, MOST_OFFERED);
  const fileIds = offered.flatMap(({ files }) => files.map(({ fileId }) => fileId));
  const button = (label: Phrase | string, papers: Shelved[]) => {
    const data = { question, wording, paperIds: idsOf([...settled, ...papers]), isNamed: true };
    return turn.button({ label, action: askAction, data, fileIds, onlyFor: turn.request.personId });
  };
  const buttons = await Promise.all([
    ...offered.map((shelved) => button(labelOf(shelved, offered), [shelved])),
    ...(offered.length > 1 ? [button(askWords.allOfThem, offered)] : []),
  ]);
  const more = candidates.length - offered.length;
  const blocks = [
    ...(areGuesses ? [paragraph(turn.say(askWords.noneFits))] : []),
    paragraph(turn.say(askWords.whichPaper)),
    list(offered.map((shelved) => [describe(shelved)])),
    ...(more > 0 ? [context(turn.say(askWords.moreMatch))] : []),
  ];
  const message = turn.say(askWords.nameOne(offered.map(describe)));
  await turn.services.outbox.show(turn.envelope({ fileIds }), {
    blocks,
    buttons,
    error: { code: "ambiguous_paper", message },
  });
}
