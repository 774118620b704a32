import { z } from "zod";
import { address, text, wholeNumber } from "./fields.ts";

/** Slack's pages show several tokens, and the wrong one fails later with a far vaguer error. */
const token = (prefix: string, description: string) =>
  z.string().startsWith(prefix, `must begin with ${prefix}`).optional().describe(description);

export const slackSettings = {
  SLACK_BOT_TOKEN: token("xoxb-", "Starts Slack. It begins with xoxb-."),
  SLACK_APP_TOKEN: token("xapp-", "Receives from Slack in Socket Mode. It begins with xapp-."),
  SLACK_SIGNING_SECRET: text("Receives from Slack over HTTP, when there is no SLACK_APP_TOKEN."),
  SLACK_HOST: z.string().default("127.0.0.1").describe("The address that listens for Slack's HTTP requests."),
  SLACK_PORT: wholeNumber("The port that listens for Slack's HTTP requests.")
    .max(65_535, "must be at most 65535")
    .default(3000),
  SLACK_TIMEOUT_MS: wholeNumber("How long one call to Slack may take.").default(15_000),
  SLACK_API_URL: address("Slack's Web API.").default("https://slack.com/api"),
};
