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

type GraphLibrary = typeof import("@langchain/langgraph");
type AddNode = (name: unknown, action: unknown, ...rest: unknown[]) => unknown;

let areNodesWatched = false;

/** Makes every node of every graph built from now on a step. LangGraph's own callbacks run late and out of context. */
export function watchNodes(library: GraphLibrary): GraphLibrary {
  if (areNodesWatched) return library;
  areNodesWatched = true;
  const graphs = library.StateGraph.prototype as { addNode: AddNode };
  const { addNode } = graphs;
  graphs.addNode = function (name, action, ...rest) {
    if (typeof name !== "string" || typeof action !== "function") return addNode.call(this, name, action, ...rest);
    const node = (...args: unknown[]) => runStep("node", { route: name }, async () => action(...args));
    return addNode.call(this, name, node, ...rest);
  };
  return library;
}
