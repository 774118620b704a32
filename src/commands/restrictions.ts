import { accountKey } from "../chat/events.ts";
import type { Request } from "../chat/turn.ts";
import { CarrelError } from "../errors.ts";
import { currentPerson } from "../library/people.ts";
import type { Services } from "../services.ts";
import type { CostlyCommand } from "../settings/budgets.ts";
import { budgetWords } from "../wording/usage.ts";

/**
 * Every way to a costly command's work besides the command itself. Routes and tools are refused before anything is
 * stored. Jobs are checked too, so that a way which is missing here still leads to no work.
 */
export const WAYS: Record<CostlyCommand, { routes?: string[]; tools?: string[]; jobs: string[] }> = {
  read: {
    routes: ["link", "action read.accept", "action read.resume", "action search.read", "action agent.read"],
    tools: ["read_paper"],
    jobs: ["read", "rewrite", "digest.read"],
  },
  search: {
    routes: ["command related", "search follow-up", "action search.run", "action search.more"],
    tools: ["search_literature", "search_arxiv", "related_papers", "trace_claim"],
    jobs: ["search"],
  },
  compare: { routes: ["action compare.retry"], tools: ["compare_papers"], jobs: ["compare"] },
  survey: {
    routes: ["survey follow-up", "action survey.move", "action survey.retry"],
    tools: ["start_survey"],
    jobs: ["survey"],
  },
  screen: { routes: ["action screen.approve", "action screen.resume"], jobs: ["screen", "screen.dry-run"] },
  import: { routes: ["import"], jobs: ["import", "import.preview"] },
  export: { jobs: ["export"] },
  digest: { jobs: ["digest.now"] },
  index: { jobs: ["index.finish"] },
};

/** Throws if this route, tool or job does the work of a command that is kept from the asker. */
export async function keepToRestrictions(
  { db, settings }: Pick<Services, "db" | "settings">,
  { personId, sender }: Pick<Request, "personId" | "sender">,
  kind: "routes" | "tools" | "jobs",
  name: string,
): Promise<void> {
  const command = settings.CARREL_RESTRICTED_COMMANDS.find(
    (kept) => name === `command ${kept}` || WAYS[kept][kind]?.includes(name),
  );
  if (!command) return;
  const accounts = (await currentPerson(db, personId))?.accounts ?? [];
  const named = [...settings.CARREL_RESTRICTED_TO, ...settings.CARREL_OPERATORS];
  if (accounts.some((account) => named.includes(account))) return;
  // An API token acts for the account that issued it.
  const account =
    sender.platform === "http" ? (accounts.find((key) => !key.startsWith("http:")) ?? "") : accountKey(sender);
  throw new CarrelError("restricted", budgetWords.restricted(command, account));
}
