import { expect, test } from "vitest";
import { checkSupport } from "../../src/workflows/grounding/support.ts";
import { workflowBench, writtenSource } from "../support/workflow-bench.ts";

const QUOTE = "The cache holds 64 entries of recent words.";
const claim = (text, standing = "cited") => ({
  text,
  standing,
  citations: [{ fileId: "file", quote: QUOTE, before: "", after: "" }],
});

test("claims are judged in batches and in their passage, and a missing verdict is no approval", async () => {
  const reply = ({ prompt }) => {
    const items = [...prompt.matchAll(/^\{"id".*\}$/gm)].map(([line]) => JSON.parse(line));
    return {
      verdicts: items
        .filter(({ claim }) => claim !== "skip")
        .map(({ id, claim }) => ({ id, verdict: claim }))
        .reverse(),
    };
  };
  const { env, server } = await workflowBench({ reply });
  const texts = ["contradicted", "skip", "not_enough", ...Array(7).fill("supported")];
  const claims = [...texts.map((text) => claim(text)), claim(QUOTE, "extract")];
  const sources = [writtenSource([["Cache", `${QUOTE} It is emptied at night.`]])];
  expect(await checkSupport(env(), claims, { sources })).toEqual([...texts.with(1, "unchecked"), "supported"]);
  expect(server.calls).toHaveLength(2);
  expect(server.calls[0].prompt).toContain("emptied at night");
  expect(await checkSupport({ ...env(), model: undefined }, claims.slice(0, 1))).toEqual(["unchecked"]);
});
