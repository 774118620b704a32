import { people } from "../library/people.ts";
import { scopeOf } from "../library/scope.ts";
import { listPapers, papersNamed } from "../library/shelf.ts";
import type { Services } from "../services.ts";
import { fingerprint } from "../storage/keys.ts";
import { isServed } from "./access.ts";
import { type Account, accountKey, type Place } from "./events.ts";

/** As many as Discord shows. */
const MOST_SUGGESTED = 25;

export async function suggestPapers(services: Services, sender: Account, place: Place, typed: string) {
  const { db } = services;
  const personId = (await people(db).findOne({ accounts: accountKey(sender) }))?._id ?? fingerprint("unknown");
  if (!(await isServed(services, personId, place))) return [];
  const scope = await scopeOf(db, personId, place);
  const found = typed.trim()
    ? (await papersNamed(db, scope, typed)).found
    : await listPapers(db, scope, {}, MOST_SUGGESTED);
  return found.slice(0, MOST_SUGGESTED).map(({ title, paper }) => ({ label: title, value: paper._id }));
}
