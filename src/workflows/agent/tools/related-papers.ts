import { z } from "zod";
import { CarrelError } from "../../../errors.ts";
import { findPaperRefs } from "../../../sources/references.ts";
import { agentWords } from "../../../wording/agent.ts";
import { showRelated } from "../../search/related.ts";
import { type Seed, seedNamed, seedOf } from "../../search/seed.ts";
import { outcomeOf, refuseBorrowedWords } from "../../search/tool-outcome.ts";
import { foundAs, inOwnWords, nameIn, paperArgument, paperCalled, papersCalled } from "../papers.ts";
import { defineTool, type ToolUse } from "../tool.ts";

const FIND = "(?:(?:find|show|list|get|give)(?: me)? |(?:are|is) there )?(?:any |some |other |more )*";
const REQUESTS = [
  { pattern: `^(?:who|what|which papers|what papers) (?:has |have )?cite[sd]? (?!for\\b)(.+)`, direction: "citers" },
  { pattern: `^${FIND}papers (?:that cite|citing) (.+)`, direction: "citers" },
  { pattern: "^(?:谁|哪些论文)引用了(.+)", direction: "citers" },
  { pattern: "^(?:what|which papers|what papers) does (.+) cite$", direction: "references" },
  { pattern: "^(.+)引用了哪些(?:论文|文献)$", direction: "references" },
  {
    pattern: `^${FIND}(?:(?:related|similar) papers(?: (?:to|for) (.+))?|papers (?:like|similar to) (.+))$`,
    direction: "both",
  },
  { pattern: `^${FIND}papers related to ((?:this|that|it)\\b.*|\\d.*)`, direction: "both" },
  {
    pattern: "^(?:找|有没有|有哪些)?[与和跟]?([这那]篇(?:论文)?)?的?(?:相关|类似|相似)的?(?:论文|文献)$",
    direction: "both",
  },
] as const;

async function seedCalled(use: ToolUse, name: string): Promise<Seed> {
  const listed = foundAs(use, name);
  const isHeld = (await papersCalled(use, name)).length > 0;
  if (isHeld || (!listed && name === "")) return seedOf(await paperCalled(use, name));
  if (!listed) refuseBorrowedWords(use, name);
  if (!listed && findPaperRefs(name).length === 0 && !inOwnWords(use, name)) {
    throw new CarrelError("not_allowed", agentWords.notNamed);
  }
  const seed = await seedNamed(use.turn, listed ?? name);
  if (seed.shelved && !use.mayShow(seed.shelved)) throw new CarrelError("not_found", agentWords.whichPaper);
  return seed;
}

export const relatedPapers = defineTool({
  name: "related_papers",
  description: "Lists the papers that one paper cites, and those that cite it.",
  schema: z.object({ paper: paperArgument, direction: z.enum(["both", "references", "citers"]).default("both") }),
  rule(clause) {
    for (const { pattern, direction } of REQUESTS) {
      const match = new RegExp(pattern, "i").exec(clause);
      if (match) return { paper: nameIn(match.slice(1).find(Boolean)), direction };
    }
    return undefined;
  },
  async run(use, { paper, direction }) {
    const relating = direction === "both" ? { paper } : { paper, direction };
    return outcomeOf(use, await showRelated(use, relating, await seedCalled(use, paper)));
  },
});
