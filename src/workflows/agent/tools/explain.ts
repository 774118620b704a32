import { z } from "zod";
import { context, paragraph } from "../../../chat/cards.ts";
import { CarrelError } from "../../../errors.ts";
import { agentWords } from "../../../wording/agent.ts";
import { tidy } from "../../grounding/claims.ts";
import { languageName } from "../../grounding/languages.ts";
import { workflowEnv } from "../../read/model-access.ts";
import { inOwnWords } from "../papers.ts";
import { defineTool } from "../tool.ts";

const REPLY_TOKENS = 700;
const SYSTEM = `You explain a concept from general knowledge, in at most three short paragraphs of plain text. You have seen no paper, so say nothing of what any particular paper reports, and give no quotes, citations or links.
Reply in JSON: {"explanation": text}.`;

const GENERAL = /\b(?:in general|generally speaking)\b|一般来说|科普/i;
/** Beside a paper, this asks for the paper made simple. */
const SIMPLY = /\b(?:in (?:simple|plain|layman's) (?:terms|words|english)|eli5|like i'm (?:five|5))\b|通俗/i;
const DEFINITION = /^(?:what(?:'s| is) an? |define |什么是|什么叫)/i;
const OF_A_PAPER =
  /\b(?:papers?|authors?|they|their|this|that|it|section|figure|table|equation|results?|library)\b|论文|文章|本文|作者|这|那|[图表]\s*\d|公式/i;

export const explain = defineTool({
  name: "explain",
  description: "Explains a general concept from a model's own knowledge. Never for what a paper says.",
  schema: z.object({ question: z.string().trim().min(1).max(1000).describe("In the person's words") }),
  rule(clause, { hasFocus, hasModel }) {
    const isGeneral =
      GENERAL.test(clause) || (!hasFocus && (SIMPLY.test(clause) || (hasModel && DEFINITION.test(clause))));
    return isGeneral && !OF_A_PAPER.test(clause) && (hasModel || !hasFocus) ? { question: clause } : undefined;
  },
  async run(use, { question }) {
    const { turn, message } = use;
    const { model, requestId } = workflowEnv(turn, []);
    if (!model) throw new CarrelError("no_model", agentWords.explainNeedsModel);
    // This reply is not checked, so no word of a paper may reach its prompt.
    const asked = inOwnWords(use, question) ? question : message;
    const { explanation } = await model.ask({
      purpose: "explain",
      messages: [
        { role: "system", content: SYSTEM },
        { role: "user", content: `Answer in ${languageName(turn.request.language)}.\nQuestion: ${asked}` },
      ],
      schema: z.object({ explanation: z.string().refine((text) => text.trim() !== "") }),
      maxOutputTokens: REPLY_TOKENS,
      requestId,
      signal: turn.signal,
    });
    const paragraphs = explanation.split(/\n+/).map(tidy).filter(Boolean);
    const blocks = [context(turn.say(agentWords.general)), ...paragraphs.map((text) => paragraph(text))];
    return { card: { blocks, result: { explanation: paragraphs.join("\n\n"), fromPaper: false } } };
  },
});
