import { address, text } from "./fields.ts";

export const slackSettings = {
  SLACK_BOT_TOKEN: text("Starts Slack. It begins with xoxb-."),
  SLACK_API_URL: address("Slack's Web API.").default("https://slack.com/api"),
};
