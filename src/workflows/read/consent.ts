import { type Card, notice } from "../../chat/cards.ts";
import type { Turn } from "../../chat/turn.ts";
import type { Action } from "../../commands/command.ts";
import { clearFiles, type HeldFile, holdings } from "../../library/holdings.ts";
import { readWords } from "../../wording/read.ts";
import { removeAction } from "../review/remove.ts";
import type { Reading } from "./reading.ts";
import { resumeAction, resumeReading } from "./start.ts";

export const consentAction: Action<{ reading: Reading; fileIds: string[]; provider: string }> = {
  name: "read.consent",
  async run(turn, { reading, fileIds, provider }) {
    await clearFiles(turn.services.db, await turn.scope(), fileIds, provider);
    await resumeReading(turn, reading);
  },
};

/** Who is asked, and about which files: the asker about those they sent themselves, else the first file's sender. */
async function decider(turn: Turn, paperId: string, withheld: HeldFile[]): Promise<[string, HeldFile[]]> {
  const { library, personId } = await turn.scope();
  const held = (await holdings(turn.services.db).findOne({ owner: library, paperId }))?.files ?? [];
  const own = withheld.filter(({ fileId }) => held.some((file) => file.fileId === fileId && file.addedBy === personId));
  const sender = withheld[0]?.addedBy ?? personId;
  return own.length > 0 ? [personId, own] : [sender, withheld.filter(({ addedBy }) => addedBy === sender)];
}

/** Asks whether sensitive files may go to a remote model. The answer covers the files that it names, and no others. */
export async function consentCard(turn: Turn, reading: Reading, paperId: string, withheld: HeldFile[]): Promise<Card> {
  const provider = turn.services.models.writer?.provider ?? "";
  const [onlyFor, files] = await decider(turn, paperId, withheld);
  const fileIds = files.map(({ fileId }) => fileId);
  const named = files.map(({ name = "PDF", guard }) => ({ name, reason: guard?.reason ?? "not_a_paper" }));
  const message = turn.say(readWords.sensitive(named, provider));
  const choice = { onlyFor, fileIds, onceIn: `${turn.request.id} ${reading.card.key}` };
  const send = { label: readWords.sendTo(provider), action: consentAction, data: { reading, fileIds, provider } };
  const keep = { label: readWords.extractsOnly, action: resumeAction, data: { ...reading, extractsOnly: true } };
  const remove = { label: readWords.removeButton, action: removeAction, data: { paperId, fileIds } };
  const buttons = await Promise.all([
    turn.button({ ...choice, ...send, style: "primary" }),
    turn.button({ ...choice, ...keep }),
    turn.button({ ...choice, ...remove, style: "danger" }),
  ]);
  return { ...notice(message), buttons, error: { code: "consent_needed", message } };
}
