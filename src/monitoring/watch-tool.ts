import { keepToRestrictions } from "../commands/restrictions.ts";
import type { Tool } from "../workflows/agent/tool.ts";
import { serving, servingRequest, whileServing } from "./context.ts";
import { runStep } from "./steps.ts";

/** The tool's `run`, as a step that keeps to the restrictions, for the agent and for an editor alike. */
export function watchedRun({ name, run }: Tool): Tool["run"] {
  return (use, args) => {
    const { services, request } = use.turn;
    return whileServing(serving() ?? servingRequest(services.log, request), () =>
      runStep("tool", { route: name }, async () => {
        await keepToRestrictions(services, request, "tools", name);
        return run(use, args);
      }),
    );
  };
}
