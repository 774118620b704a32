import { allowanceFor, allowances, askerIsOperator, isServed, OPEN_PLATFORMS } from "../chat/access.ts";
import { notice } from "../chat/cards.ts";
import type { Turn } from "../chat/turn.ts";
import { CarrelError } from "../errors.ts";
import { people } from "../library/people.ts";
import { tokens } from "../library/tokens.ts";
import type { Services } from "../services.ts";
import { accessWords } from "../wording/access.ts";
import { summaries } from "../wording/summaries.ts";
import type { Command } from "./command.ts";
import { welcome } from "./welcome.ts";

const ALLOWANCE = new RegExp(`^(${OPEN_PLATFORMS.join("|")}):-?\\d+$`, "i");

/** The ids in the text or, with none, the server or group where the operator is speaking. */
async function chosen(turn: Turn, text: string): Promise<string[]> {
  const { personId, place } = turn.request;
  if (!(await askerIsOperator(turn.services, personId)))
    throw new CarrelError("not_allowed", accessWords.operatorsOnly);
  const keys = text
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean);
  const bad = keys.find((key) => !ALLOWANCE.test(key));
  if (bad) throw new CarrelError("bad_id", accessWords.badAllowance(bad));
  return keys.length === 0 && !place.direct && OPEN_PLATFORMS.includes(place.platform)
    ? [allowanceFor(turn.request)]
    : keys;
}

async function list(turn: Turn): Promise<unknown> {
  const { db, settings } = turn.services;
  // Where a platform has no private replies, a whisper may be said aloud.
  if (!turn.request.place.direct) return turn.whisper(accessWords.listInDirect);
  const allowed = [...new Set([...settings.CARREL_ALLOW, ...(await allowances(db).distinct("_id"))])];
  return turn.whisper({ ...notice(turn.say(accessWords.allowedList(allowed))), result: { allowed } });
}

/** A token is never checked against the list, so it goes when its issuer could no longer ask for one. */
async function revokeUnserved(services: Services): Promise<number> {
  const { db } = services;
  let revoked = 0;
  for (const issuer of await tokens(db).distinct("issuer")) {
    const [platform = "", channel = ""] = issuer.split(":");
    const person = await people(db).findOne({ accounts: issuer });
    if (person && (await isServed(services, person._id, { platform, channel, direct: true }))) continue;
    revoked += (await tokens(db).deleteMany({ issuer })).deletedCount;
  }
  return revoked;
}

export const allow: Command = {
  name: "allow",
  summary: summaries.allow,
  usage: "[PLATFORM:ID]",
  meantBy: (text) => ALLOWANCE.test(text),
  async run(turn, { text }) {
    const keys = await chosen(turn, text);
    if (keys.length === 0) return list(turn);
    const $setOnInsert = { allowedBy: turn.request.personId, allowedAt: new Date() };
    const here = allowanceFor(turn.request);
    for (const _id of keys) {
      await allowances(turn.services.db).updateOne({ _id }, { $setOnInsert }, { upsert: true });
      if (_id !== here) await welcome(turn.services, _id);
    }
    return turn.reply(accessWords.allowed(keys));
  },
};

export const deny: Command = {
  name: "deny",
  summary: summaries.deny,
  usage: "[PLATFORM:ID]",
  meantBy: (text) => ALLOWANCE.test(text),
  async run(turn, { text }) {
    const { db, settings } = turn.services;
    const keys = await chosen(turn, text);
    if (keys.length === 0) return list(turn);
    const fixed = keys.find((key) => settings.CARREL_ALLOW.includes(key));
    if (fixed) throw new CarrelError("allowed_by_setting", accessWords.allowedBySetting(fixed));
    const named = { _id: { $in: keys } };
    const listed = await allowances(db).distinct("_id", named);
    // A mistyped id must not leave the operator thinking that someone is shut out.
    const unknown = keys.filter((key) => !listed.includes(key));
    if (unknown.length === 0) await allowances(db).deleteMany(named);
    // Also when run again after a crash, by which time the ids are gone.
    const revoked = await revokeUnserved(turn.services);
    if (unknown.length > 0)
      throw new CarrelError("not_found", accessWords.notOnList(unknown, turn.commandLine("allow")));
    return turn.reply(accessWords.denied(keys, revoked));
  },
};
