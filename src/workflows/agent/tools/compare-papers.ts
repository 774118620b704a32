import { z } from "zod";
import { CarrelError } from "../../../errors.ts";
import { agentWords } from "../../../wording/agent.ts";
import { choosePapers, libraryOf } from "../../compare/choose.ts";
import { isEnough, MOST_PAPERS, startComparison } from "../../compare/start.ts";
import { isPlainlyOfPapers, readWish, type Wish } from "../../compare/wish.ts";
import { askInConversation } from "../../converse/ask.ts";
import { foundAs, inOwnWords } from "../papers.ts";
import { defineTool } from "../tool.ts";

const COMPARING =
  /^(?:compare|contrast|(?:make|build|give|draw up)(?: me| us)? an? (?:comparison(?: table)?|table comparing)(?: of| between)?)\s+|^(?:比较|对比)(?:一?下)?\s*/i;
const name = z.string().trim().min(1).max(300);

function wishIn(clause: string): Wish | undefined {
  try {
    return COMPARING.test(clause) ? readWish(clause.replace(COMPARING, "")) : undefined;
  } catch (error) {
    if (error instanceof CarrelError) return undefined;
    throw error;
  }
}

export const comparePapers = defineTool({
  name: "compare_papers",
  description: "Compares 2 to 20 whole papers in a cited table, with agreements, contradictions and charts.",
  schema: z.object({
    papers: z.array(name).max(MOST_PAPERS).default([]).describe("Ids, titles or numbers of the latest list"),
    tags: z.array(name).max(MOST_PAPERS).default([]).describe("Library tags, whose papers are compared"),
    here: z.boolean().default(false).describe("Also the papers under discussion"),
    columns: z.array(name).max(MOST_PAPERS).default([]).describe("Only if the person named what to compare"),
  }),
  changesLibrary: true,
  needsChat: true,
  rule(clause, { earlier }) {
    const wish = earlier.length === 0 ? wishIn(clause) : undefined;
    if (!wish || (wish.names.length === 1 && !wish.withFocus && wish.tags.length === 0)) return undefined;
    const latest = wish.latest > 0 ? [`the last ${wish.latest}`] : [];
    return { papers: [...wish.names, ...latest], tags: wish.tags, here: wish.withFocus, columns: wish.columns };
  },
  async run(use, { papers, tags, here, columns }) {
    const { turn, message = "" } = use;
    const latest = Math.max(0, ...papers.map((one) => Number(/^the last (\d+)$/.exec(one)?.[1] ?? 0)));
    const named = papers.filter((one) => !/^the last \d+$/.test(one));
    if (named.some((one) => !foundAs(use, one) && !inOwnWords(use, one))) {
      throw new CarrelError("not_allowed", agentWords.notNamed);
    }
    const names = named.map((one) => foundAs(use, one) ?? one);
    const wish = { names, tags, latest, columns, withFocus: here || papers.length + tags.length === 0 };
    const chosen = await choosePapers(turn, await libraryOf(turn), wish);
    if (isEnough(chosen) || isPlainlyOfPapers(wish) || use.found.length > 0) {
      return { card: await startComparison(turn, chosen, columns, use.label), posted: true };
    }
    // Its words name no two papers, so it is a question about what papers say.
    await askInConversation(turn, message);
    return { card: { blocks: [] }, posted: true };
  },
});
