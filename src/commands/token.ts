import { type Card, code, context, list, notice, paragraph, prose } from "../chat/cards.ts";
import type { Turn } from "../chat/turn.ts";
import { CarrelError } from "../errors.ts";
import { issueToken, listTokens, revokeTokens } from "../library/tokens.ts";
import { summaries } from "../wording/summaries.ts";
import { tokenWords } from "../wording/tokens.ts";
import type { Command } from "./command.ts";

const LABEL_LENGTH = 60;
/** "Token embeddings are…" and "token list of the model?" are questions. */
const MEANT = /^(list|new(\s+\S+)?|revoke\s+\S+)$/i;

const day = (date: Date): string => date.toISOString().slice(0, 10);

async function issue(turn: Turn, label: string): Promise<Card> {
  const { id: requestId, sender } = turn.request;
  // The API stores its answers, and a stolen token must not be able to outlive its revocation.
  if (sender.platform === "http") throw new CarrelError("not_allowed", tokenWords.notByToken);
  const result = await issueToken(turn.services.db, requestId, sender, label.slice(0, LABEL_LENGTH).toWellFormed());
  const advice = tokenWords.howToUse(`${turn.commandLine("token")} revoke ${result.id}`);
  return {
    blocks: [
      paragraph(turn.say(tokenWords.issued)),
      paragraph(code(result.token)),
      context(...prose(turn.say(advice))),
    ],
    result,
  };
}

async function listOwn(turn: Turn): Promise<Card> {
  const own = await listTokens(turn.services.db, turn.request.sender);
  const result = { tokens: own.map(({ _id, label, issuedAt, usedAt }) => ({ id: _id, label, issuedAt, usedAt })) };
  if (own.length === 0) return { ...notice(turn.say(tokenWords.none(turn.commandLine("token")))), result };
  const lines = own.map(({ _id, label, issuedAt, usedAt }) => [
    code(_id),
    label ? ` ${label} ` : " ",
    turn.say(tokenWords.history(day(issuedAt), usedAt && day(usedAt))),
  ]);
  return { blocks: [list(lines)], result };
}

async function revoke(turn: Turn, which: string): Promise<Card> {
  const revoked = await revokeTokens(turn.services.db, turn.request.sender, which.toLowerCase());
  if (revoked === 0) throw new CarrelError("not_found", tokenWords.noSuchToken(turn.commandLine("token")));
  return { ...notice(turn.say(tokenWords.revoked(revoked))), result: { revoked } };
}

function answer(turn: Turn, text: string): Promise<Card> {
  const [first = "", ...rest] = text.split(/\s+/);
  const verb = first.toLowerCase();
  if (verb === "" || verb === "new") return issue(turn, rest.join(" "));
  if (verb === "list") return listOwn(turn);
  if (verb === "revoke" && rest.length > 0) return revoke(turn, rest.join(" "));
  throw new CarrelError("usage", tokenWords.choices(turn.commandLine("token")));
}

export const token: Command = {
  name: "token",
  summary: summaries.token,
  usage: "[new NAME|list|revoke ID]",
  meantBy: (text) => MEANT.test(text),
  async run(turn, { text }) {
    if (!turn.request.place.direct) return turn.whisper(tokenWords.directOnly);
    // After a crash the token is a new one, so it has to replace any that was already posted.
    return turn.services.outbox.show(turn.envelope(), await answer(turn, text));
  },
};
