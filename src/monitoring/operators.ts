import type { Db } from "mongodb";
import type { Adapter } from "../chat/adapter.ts";
import type { Card } from "../chat/cards.ts";
import { people } from "../library/people.ts";
import type { Settings } from "../settings/settings.ts";
import { fingerprint, randomId } from "../storage/keys.ts";
import type { Language } from "../wording/phrase.ts";

const CHAT_ACCOUNT = /^(slack|discord|telegram):/;

export interface Operator {
  /** A hash, since it is stored with what they were told. */
  id: string;
  /** Those in CARREL_OPERATORS first, then the ones linked to them. */
  accounts: string[];
  language?: Language;
}

export const listedOperators = (settings: Settings): Operator[] =>
  settings.CARREL_OPERATORS.filter((account) => CHAT_ACCOUNT.test(account)).map((account) => ({
    id: fingerprint("operator", account),
    accounts: [account],
  }));

/** One for each person, however many of their accounts are listed. */
export async function findOperators(db: Db, settings: Settings): Promise<Operator[]> {
  const known = await people(db)
    .find({ accounts: { $in: settings.CARREL_OPERATORS } })
    .toArray();
  const personOf = ({ accounts: [account = ""] }: Operator) => known.find(({ accounts }) => accounts.includes(account));
  const groups = Map.groupBy(listedOperators(settings), (listed) => personOf(listed) ?? listed);
  return [...groups.values()].flatMap(([first, ...others]) => {
    if (!first) return [];
    const { accounts: linked = [], language } = personOf(first) ?? {};
    const accounts = new Set([...first.accounts, ...others.flatMap((other) => other.accounts), ...linked]);
    return { id: first.id, accounts: [...accounts].filter((account) => CHAT_ACCOUNT.test(account)), language };
  });
}

/** One attempt at a direct message. It goes round the outbox, which cannot post while the database refuses writes. */
export async function sendDirectly(adapter: Adapter, id: string, card: Card): Promise<void> {
  const { platform } = adapter;
  const place = { platform, channel: id, direct: true };
  for (const part of await adapter.render(card)) {
    // Slack's whispers vanish, and on Discord only a whisper opens a chat from a person's id.
    if (platform === "slack") await adapter.post(place, part, { key: randomId(), repeated: false });
    else await adapter.whisper(place, { platform, id }, part);
  }
}
