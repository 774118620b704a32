import { honestReply } from "./scripted-model.ts";

export const isPlanning = ({ purpose }) => purpose === "plan";

/** A model that makes `script.calls` in turn for each request, intending `script.plan`, and is honest otherwise. */
export function plannerReply(script) {
  return (call) => {
    if (call.purpose === "explain") return { explanation: `In short: ${call.messages.at(-1).content.split("\n")[1]}` };
    if (!isPlanning(call)) return honestReply(call);
    const made = call.prompt.match(/^Called /gm)?.length ?? 0;
    return { plan: script.plan ?? script.calls.map(({ tool }) => tool), call: script.calls[made] ?? { tool: "done" } };
  };
}
