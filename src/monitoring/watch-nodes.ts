import { runStep } from "./steps.ts";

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
