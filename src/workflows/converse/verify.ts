/** The support check, on request: for an answer, or for a note. */
import { type Button, bold, context, list, paragraph } from "../../chat/cards.ts";
import type { Turn } from "../../chat/turn.ts";
import { whileWorking } from "../../chat/working-sign.ts";
import type { Claim } from "../../citations/citation.ts";
import { claimSpans } from "../../citations/render.ts";
import type { Action } from "../../commands/command.ts";
import { CarrelError } from "../../errors.ts";
import { openSources } from "../../library/shelf.ts";
import { supportNames, supportWords } from "../../wording/feedback.ts";
import { libraryWords } from "../../wording/library.ts";
import type { Turn as AnsweredTurn } from "../ask/turns.ts";
import { checkSupport } from "../grounding/support.ts";
import { workflowEnv } from "../read/model-access.ts";
import { stillHeld } from "../review/remove.ts";
import { type AboutAnswer, openAnswered } from "./answered.ts";
import { papersById } from "./focus.ts";

/** Extracts are their own quotes, so only a model's claims can be checked. */
export async function verifyButtons(turn: Turn, { _id: turnId, fileIds, answer }: AnsweredTurn): Promise<Button[]> {
  if (answer.kind !== "model" || answer.abstained) return [];
  return [await turn.button({ label: supportWords.button, action: verifyAction, data: { turnId }, fileIds })];
}

/** Has the model judge the cited claims, and posts those that it doubts. */
export async function postSupport(turn: Turn, all: Claim[]): Promise<void> {
  const { services, signal } = turn;
  const claims = all.filter(({ standing }) => standing === "cited");
  if (claims.length === 0) throw new CarrelError("nothing_to_verify", supportWords.noClaims);
  const citations = claims.flatMap((claim) => claim.citations);
  const fileIds = [...new Set(citations.map(({ fileId }) => fileId))];
  const papers = await papersById(turn, [...new Set(citations.map(({ paperId }) => paperId))]);
  const used = papers.map((shelved) => ({
    shelved,
    files: shelved.files.filter(({ fileId }) => fileIds.includes(fileId)),
  }));
  const files = used.flatMap((paper) => paper.files);
  if (files.length < fileIds.length) throw new CarrelError("file_removed", libraryWords.fileRemoved);
  const env = workflowEnv(turn, files);
  if (!env.model)
    throw new CarrelError("no_model", services.models.writer ? supportWords.withheld : supportWords.needsModel);

  const verdicts = await whileWorking(turn, undefined, async () => {
    const sources = await Promise.all(used.map((paper) => openSources(services, paper.shelved, paper.files, signal)));
    return checkSupport(env, claims, { sources: sources.flat() });
  });
  await Promise.all(used.map((paper) => stillHeld(turn, paper.shelved.paper._id, paper.files)));
  const judged = claims.map((claim, at) => ({ claim, support: verdicts[at] ?? "unchecked" }));
  const doubted = judged.filter(({ support }) => support !== "supported");
  const items = doubted.map(({ claim, support }) => [
    bold(turn.say(supportNames[support])),
    " ",
    ...claimSpans(claim, turn.request.language),
  ]);
  const blocks = [
    paragraph(turn.say(supportWords.tally(claims.length - doubted.length, claims.length))),
    ...(items.length > 0 ? [list(items)] : []),
    context(turn.say(supportWords.caveat)),
  ];
  const result = { claims: judged.map(({ claim, support }) => ({ text: claim.text, support })) };
  await services.outbox.show(turn.envelope({ fileIds }), { blocks, result });
}

export const verifyAction: Action<AboutAnswer> = {
  name: "answer.verify",
  run: async (turn, about) => postSupport(turn, (await openAnswered(turn, about)).answer.claims),
};
