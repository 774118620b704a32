import { watchNodes } from "../../monitoring/watch-nodes.ts";

/** LangGraph takes half a second to import, so it is loaded when a graph first runs. */
export function loadGraphLibrary(): Promise<typeof import("@langchain/langgraph")> {
  return import("@langchain/langgraph").then(watchNodes);
}

/** Loads what the workflows need, so that the first request does not wait for it. */
export async function warmUp(): Promise<void> {
  await Promise.all([loadGraphLibrary(), import("@langchain/langgraph-checkpoint-mongodb")]);
}
