import { startSlack } from "../../support/slack/start-slack.ts";
import { adapterContract } from "../contract.ts";

adapterContract("Slack in Socket Mode", () => startSlack({ mode: "socket" }));
