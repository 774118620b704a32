import { z } from "zod";
import { commaList, wholeNumber } from "./fields.ts";

/** For a million tokens. */
export interface Price {
  input: number;
  output: number;
}

/** The commands whose work can be kept for some people. */
export const COSTLY_COMMANDS = [
  "read",
  "search",
  "compare",
  "survey",
  "screen",
  "import",
  "export",
  "digest",
  "index",
] as const;
export type CostlyCommand = (typeof COSTLY_COMMANDS)[number];

const PRICE = /^(\S+)=(\d+(?:\.\d+)?)(?:\/(\d+(?:\.\d+)?))?$/;

const prices = z.string().transform((text, context) => {
  const entries = text.replace(/\s*([=/])\s*/g, "$1").split(/[\s,]+/);
  const found: Record<string, Price> = {};
  for (const entry of entries.filter(Boolean)) {
    const [, model, input, output = input] = PRICE.exec(entry) ?? [];
    if (model) found[model] = { input: Number(input), output: Number(output) };
    else context.addIssue(`"${entry}" must look like MODEL=INPUT/OUTPUT, such as my-model=0.25/2`);
  }
  return found;
});

const money = (description: string) =>
  z.coerce
    .number({ error: "must be a number, without a currency sign" })
    .positive("must be above 0")
    .optional()
    .describe(description);

export const budgetSettings = {
  CARREL_PRICES: prices.optional().describe("Prices for a million tokens, as MODEL=INPUT/OUTPUT, with commas between."),
  CARREL_CURRENCY: z.string().max(12).default("USD").describe("The currency of prices and of budgets in money."),
  CARREL_DAILY_TOKENS: wholeNumber("Model tokens for one person in a day (UTC).").default(2_000_000),
  CARREL_DAILY_COST: money("Money for one person in a day (UTC)."),
  CARREL_CHANNEL_DAILY_TOKENS: wholeNumber("Model tokens for one channel in a day (UTC).").optional(),
  CARREL_CHANNEL_DAILY_COST: money("Money for one channel in a day (UTC)."),
  CARREL_MONTHLY_TOKENS: wholeNumber("Model tokens for the whole installation in a month (UTC).").optional(),
  CARREL_MONTHLY_COST: money("Money for the whole installation in a month (UTC)."),
  CARREL_RESTRICTED_COMMANDS: commaList("")
    .pipe(z.array(z.enum(COSTLY_COMMANDS, { error: `must be among ${COSTLY_COMMANDS.join(", ")}` })))
    .describe("Commands that only CARREL_RESTRICTED_TO and CARREL_OPERATORS may use, such as survey,screen."),
  CARREL_RESTRICTED_TO: commaList("")
    .pipe(
      z.array(z.string().regex(/^(slack|discord|telegram|terminal):\S/, "must look like slack:ID or terminal:NAME")),
    )
    .describe("Accounts that may use the restricted commands, as slack:ID, discord:ID, telegram:ID or terminal:NAME."),
};
