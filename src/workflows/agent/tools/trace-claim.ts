import { z } from "zod";
import { outcomeOf, refuseBorrowedWords } from "../../search/tool-outcome.ts";
import { showTrace } from "../../search/trace/card.ts";
import { statementIn } from "../../search/trace/statement.ts";
import { defineTool } from "../tool.ts";

export const traceClaim = defineTool({
  name: "trace_claim",
  description: "Traces a statement back through references to the earliest paper that makes it.",
  schema: z.object({
    statement: z.string().trim().max(500).default("").describe("In the person's words; empty for the last answer's"),
  }),
  rule(clause) {
    const statement = statementIn(clause);
    return statement === undefined ? undefined : { statement };
  },
  async run(use, { statement }) {
    refuseBorrowedWords(use, statement);
    return outcomeOf(use, await showTrace(use, { statement }));
  },
});
