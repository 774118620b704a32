import { startSlack } from "../../support/slack/start-slack.ts";
import { adapterContract } from "../contract.ts";

adapterContract("Slack over HTTP", () => startSlack({ mode: "http" }));
