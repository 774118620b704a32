import { z } from "zod";
import { refuseBorrowedWords } from "../../search/tool-outcome.ts";
import { startSurvey } from "../../survey/start.ts";
import { defineTool } from "../tool.ts";

const ASKS_FOR_ONE = [
  /^(?:write|draft|do|make|prepare|start|run|give)(?: me| us)? (?:an? |the )?(?:short |brief |quick )?(?:survey|(?:literature|lit) (?:review|survey)|review of the literature|related[- ]work section) (?:on|of|about|for) (?!(?:this|that|these|it|the paper)\b)(.+)$/i,
  /^(?:review|survey) the literature (?:on|about|for) (.+)$/i,
  /^(?:写|起草|做|生成|整理)(?:一[篇个份下])?(?:关于|有关)?(?!这|本文)(.+?)(?:方面|领域)?的?(?:文献)?综述$/,
];

const ASKS_FOR_NEWS =
  /^what(?:'s| has| is)? (?:happened|new|been happening) in .+ (?:(?:last|past) (?:\w+ )?(?:weeks?|months?|years?)|since \d{4}|this year)$/i;

export const startSurveyTool = defineTool({
  name: "start_survey",
  description:
    "Starts a literature survey on a topic: it finds, reads and compares many papers, and drafts a cited review.",
  schema: z.object({
    question: z.string().trim().min(1).max(500).describe("The topic, with any dates, in the person's words"),
  }),
  changesLibrary: true,
  needsChat: true,
  rule(clause, { hasFocus }) {
    if (!hasFocus && ASKS_FOR_NEWS.test(clause) && !/\b(?:my|our|this channel)\b/i.test(clause))
      return { question: clause };
    const question = ASKS_FOR_ONE.map((pattern) => pattern.exec(clause)?.[1]).find(Boolean);
    return question ? { question } : undefined;
  },
  // It never skips the pauses, so nothing is read before the person has seen the list.
  async run(use, { question }) {
    refuseBorrowedWords(use, question);
    return { card: await startSurvey(use.turn, question, {}, use.label), posted: true };
  },
});
