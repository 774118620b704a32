import type { ToolUse } from "../agent/tool.ts";

/** Who a card is made for: a person by a command, or the agent or an editor by a tool. */
export type Viewer = Pick<ToolUse, "turn" | "label" | "mayShow">;
