import { randomBytes } from "node:crypto";
import type { Db } from "mongodb";
import { type Account, accountKey } from "../chat/events.ts";
import { defineCollection } from "../storage/collections.ts";
import { fingerprint, sha256 } from "../storage/keys.ts";
import { type Person, people } from "./people.ts";

export interface Token {
  /** No secret: it names the token in lists, and stands in its text. */
  _id: string;
  /** The text has 256 random bits, so a slow or salted hash would add nothing. */
  hash: string;
  /** The account that asked for it. People can be merged, so the person is looked up on each use. */
  issuer: string;
  label: string;
  issuedAt: Date;
  usedAt?: Date;
}

export interface Bearer {
  person: Person;
  /** The same for all of one issuer's tokens, so that a new token keeps the old one's conversations. */
  account: Account;
}

const ID_LENGTH = 10;
const ID_IN_TEXT = new RegExp(`^(?:carrel_)?([0-9a-f]{${ID_LENGTH}})(?:_[0-9a-f]+)?$`);

export const tokens = defineCollection<Token>("tokens", [{ key: { hash: 1 }, unique: true }, { key: { issuer: 1 } }]);

/** The only time that the text is known. The same request again replaces its token, rather than adding one. */
export async function issueToken(db: Db, requestId: string, issuer: Account, label: string) {
  const id = fingerprint("token", requestId).slice(0, ID_LENGTH);
  const token = `carrel_${id}_${randomBytes(32).toString("hex")}`;
  const row = { hash: sha256(token), issuer: accountKey(issuer), label, issuedAt: new Date() };
  await tokens(db).replaceOne({ _id: id }, row, { upsert: true });
  return { id, token };
}

async function issuedBy(db: Db, account: Account): Promise<{ issuer: { $in: string[] } }> {
  return { issuer: { $in: (await people(db).findOne({ accounts: accountKey(account) }))?.accounts ?? [] } };
}

/** The tokens of the person who has this account, oldest first. */
export async function listTokens(db: Db, account: Account): Promise<Token[]> {
  return tokens(db)
    .find(await issuedBy(db, account))
    .sort({ issuedAt: 1 })
    .toArray();
}

/** `which` is an id, a whole token or "all". Returns how many of this person's tokens were revoked. */
export async function revokeTokens(db: Db, account: Account, which: string): Promise<number> {
  const chosen = which === "all" ? {} : { _id: ID_IN_TEXT.exec(which)?.[1] ?? "" };
  return (await tokens(db).deleteMany({ ...chosen, ...(await issuedBy(db, account)) })).deletedCount;
}

/** Whom a token speaks for, if anyone. */
export async function bearerOf(db: Db, text: string): Promise<Bearer | undefined> {
  const token = await tokens(db).findOneAndUpdate({ hash: sha256(text) }, { $set: { usedAt: new Date() } });
  if (!token) return undefined;
  const account = { platform: "http", id: fingerprint("http", token.issuer) };
  const person = await people(db).findOneAndUpdate(
    { accounts: token.issuer },
    { $addToSet: { accounts: accountKey(account) } },
    { returnDocument: "after" },
  );
  return person ? { person, account } : undefined;
}
