import { randomInt } from "node:crypto";
import { notice } from "../chat/cards.ts";
import type { Turn } from "../chat/turn.ts";
import { CarrelError } from "../errors.ts";
import { holdings } from "../library/holdings.ts";
import { mergePeople } from "../library/merge-people.ts";
import { currentPerson } from "../library/people.ts";
import { libraryOf } from "../library/scope.ts";
import { defineCollection, EXPIRY_INDEX } from "../storage/collections.ts";
import { sha256 } from "../storage/keys.ts";
import { accessWords } from "../wording/access.ts";
import { summaries } from "../wording/summaries.ts";
import type { Command } from "./command.ts";

const VALID_MINUTES = 10;
/** Without the letters and digits that are mistaken for each other. */
const ALPHABET = "ABCDEFGHJKMNPQRSTUVWXYZ23456789";
const CODE_LENGTH = 10;

interface LinkCode {
  /** The code's hash. */
  _id: string;
  personId: string;
  /** Kept so that a merge which was cut short can be finished by the same request, and by no other. */
  used?: { requestId: string; personId: string };
  expiresAt: Date;
}

export const linkCodes = defineCollection<LinkCode>("linkCodes", [EXPIRY_INDEX]);

const bareCode = (text: string): string => text.toUpperCase().replace(/[^A-Z0-9]/g, "");
export const isLinkCode = (text: string): boolean => /^\W*[a-z0-9]{5}[\s-]?[a-z0-9]{5}\W*$/i.test(text);

async function issue(turn: Turn): Promise<unknown> {
  const { personId, place } = turn.request;
  if (!place.direct) return turn.whisper(accessWords.linkInDirect);
  const letters = Array.from({ length: CODE_LENGTH }, () => ALPHABET[randomInt(ALPHABET.length)]).join("");
  const expiresAt = new Date(Date.now() + VALID_MINUTES * 60_000);
  await linkCodes(turn.services.db).insertOne({ _id: sha256(letters), personId, expiresAt });
  const code = `${letters.slice(0, 5)}-${letters.slice(5)}`;
  return turn.reply({ ...notice(turn.say(accessWords.linkCode(code, VALID_MINUTES))), result: { code, expiresAt } });
}

async function redeem(turn: Turn, code: string): Promise<unknown> {
  const { db, registry } = turn.services;
  const { id: requestId, personId } = turn.request;
  const _id = sha256(bareCode(code));
  const unused = { _id, used: { $exists: false }, expiresAt: { $gt: new Date() } };
  await linkCodes(db).updateOne(unused, { $set: { used: { requestId, personId } } });
  const row = await linkCodes(db).findOne({ _id, "used.requestId": requestId });
  const issuer = row && (await currentPerson(db, row.personId));
  if (!row?.used || !issuer) throw new CarrelError("bad_code", accessWords.badCode);
  if (issuer._id === row.used.personId) throw new CarrelError("already_linked", accessWords.alreadyLinked);
  await mergePeople(db, row.used.personId, issuer._id, registry.personMergers);
  const accounts = (await currentPerson(db, issuer._id))?.accounts ?? [];
  const papers = await holdings(db).countDocuments({ owner: libraryOf(issuer._id) });
  const platforms = [...new Set(accounts.map((account) => account.split(":")[0] ?? ""))];
  return turn.whisper({ ...notice(turn.say(accessWords.linked(platforms, papers))), result: { accounts, papers } });
}

export const link: Command = {
  name: "link",
  summary: summaries.link,
  usage: "[CODE]",
  meantBy: isLinkCode,
  run: (turn, { text }) => (text ? redeem(turn, text) : issue(turn)),
};
