import { z } from "zod";
import { context } from "../../../chat/cards.ts";
import { type LibraryQuery, queryLibrary } from "../../../library/query.ts";
import { libraryCard } from "../../../library/query-card.ts";
import { readFilters, readLibraryQuery } from "../../../library/query-rules.ts";
import { agentWords } from "../../../wording/agent.ts";
import { defineTool, type Outcome, type ToolUse } from "../tool.ts";

const USUALLY_RECENT = 5;
const MOST_RECENT = 20;
const RECENT =
  /^(?:(?:list|show)(?: me)? (?:my |our |the )?(?:most )?(?:recent|recently read) papers|(?:my )?recent papers|what (?:did|have) i (?:read|been reading) (?:recently|lately))$|^(?:列出|显示|看看)?我?最近(?:读过?的|看过?的|的)(?:论文|文献)$/i;

async function listed({ turn, mayShow }: ToolUse, query: LibraryQuery): Promise<Outcome> {
  const page = await queryLibrary(turn.services, await turn.scope(), query);
  const papers = page.papers.filter(mayShow);
  const hidden = page.papers.length - papers.length;
  const card = await libraryCard(turn, {
    ...page,
    papers,
    total: papers.length > 0 || !hidden ? page.total - hidden : 0,
  });
  if (hidden > 0) card.blocks.push(context(turn.say(agentWords.keptFromEditor)));
  return { card, papers, found: papers.map(({ paper }) => paper._id) };
}

export const recentPapers = defineTool({
  name: "recent_papers",
  description: "Lists the papers that were read last.",
  schema: z.object({ count: z.number().int().min(1).max(MOST_RECENT).default(USUALLY_RECENT).describe("Usually 5") }),
  rule: (clause) => (RECENT.test(clause) ? {} : undefined),
  run: (use, { count }) => listed(use, { latest: count }),
});

export const queryMetadata = defineTool({
  name: "query_library",
  description: "Lists the library's papers by when they were read, author, year, tag, star, reading status or topic.",
  schema: z.object({
    filters: z
      .string()
      .max(200)
      .default("")
      .describe('Such as "detection last month", "starred by Hinton", "unread tagged nlp" or "published in 2021"'),
  }),
  rule: (clause) => (readLibraryQuery(clause, new Date()) ? { filters: clause } : undefined),
  run: (use, { filters }) => listed(use, readFilters(filters, new Date())),
});
