import { DeliveryError } from "../chat/adapter.ts";
import type { Place } from "../chat/events.ts";
import type { Services } from "../services.ts";
import { channels } from "./channels.ts";
import { currentPerson, type Person, people } from "./people.ts";
import { type Scope, scopeOf } from "./scope.ts";

const ASK_AGAIN_MS = 10 * 60_000;

type Asking = Pick<Services, "db" | "outbox" | "log">;

async function confirm({ db, outbox, log }: Asking, person: Person, workspace: string): Promise<void> {
  const earlier = person.memberships?.find((membership) => membership.workspace === workspace);
  if (earlier && Date.now() - earlier.checkedAt.getTime() < ASK_AGAIN_MS) return;
  const [platform = "", id = ""] = workspace.split(/:(.*)/);
  const adapter = outbox.connected(platform);
  if (!adapter?.isMember) return;
  const accounts = person.accounts.filter((account) => account.startsWith(`${platform}:`));
  try {
    const answers = await Promise.all(accounts.map((key) => adapter.isMember?.(id, key.slice(platform.length + 1))));
    const latest = { workspace, isMember: answers.includes(true), checkedAt: new Date() };
    const others = { input: { $ifNull: ["$memberships", []] }, cond: { $ne: ["$$this.workspace", workspace] } };
    const memberships = { $concatArrays: [{ $filter: others }, { $literal: [latest] }] };
    await people(db).updateOne({ _id: person._id }, [{ $set: { memberships } }]);
  } catch (error) {
    // With no earlier answer to go by, an outage would look like an empty shelf.
    if (!earlier || !(error instanceof DeliveryError)) throw error;
    log.warn({ err: error, recovery: "keep the earlier answer" }, "a membership could not be checked");
  }
}

/** A request's scope. Before shared shelves count in a direct chat, the platform is asked if the person still belongs. */
export async function checkedScope(services: Asking, personId: string, place: Place): Promise<Scope> {
  const { db } = services;
  const person = place.direct ? await currentPerson(db, personId) : null;
  if (person?.workspaces.length) {
    const sharing = await channels(db).distinct("workspace", { workspace: { $in: person.workspaces }, shared: true });
    await Promise.all(sharing.map((workspace) => workspace && confirm(services, person, workspace)));
  }
  return scopeOf(db, personId, place);
}
