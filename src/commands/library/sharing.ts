import { notice } from "../../chat/cards.ts";
import type { Turn } from "../../chat/turn.ts";
import { CarrelError } from "../../errors.ts";
import { updateChannel } from "../../library/channels.ts";
import { uploadsAmong } from "../../library/query-card.ts";
import { listPapers } from "../../library/shelf.ts";
import { chatWords } from "../../wording/chat.ts";
import { shareWords } from "../../wording/sharing.ts";
import type { Action } from "../command.ts";

async function requireAdmin(turn: Turn): Promise<void> {
  const { direct, workspace } = turn.request.place;
  if (direct || !workspace) throw new CarrelError("usage", shareWords.onlyChannels);
  if (!(await turn.isAdmin())) throw new CarrelError("not_allowed", chatWords.adminsOnly);
}

/** The whole channel is told, as it concerns everyone there. */
async function setShared(turn: Turn, shared: boolean): Promise<unknown> {
  await requireAdmin(turn);
  await updateChannel(turn.services.db, turn.request.place, { shared });
  const words = shared ? shareWords.shared(turn.commandLine("library")) : shareWords.unshared;
  return turn.reply({ ...notice(turn.say(words)), result: { shared } });
}

export const shareAction: Action<null> = { name: "shelf.share", run: (turn) => setShared(turn, true) };

export async function share(turn: Turn): Promise<unknown> {
  await requireAdmin(turn);
  const scope = await turn.scope();
  const own = await listPapers(turn.services.db, { ...scope, owners: [scope.home] }, { "files.private": true });
  if (own.length === 0) return setShared(turn, true);
  const offer = { label: shareWords.shareButton, action: shareAction, data: null, style: "danger" as const };
  const buttons = [await turn.button({ ...offer, onlyFor: turn.request.personId, onceIn: turn.request.id })];
  return turn.reply({ ...notice(turn.say(shareWords.confirmUploads(uploadsAmong(own).length))), buttons });
}

export const unshare = (turn: Turn): Promise<unknown> => setShared(turn, false);
