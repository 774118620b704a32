import type { Finding } from "../../src/chat/adapter.ts";
import { slackWords } from "../../src/wording/slack.ts";
import { deliveryFault, type SlackClient } from "./client.ts";
import { BOT_SCOPES } from "./manifest.ts";
import { startFailure } from "./receivers.ts";

function checkScopes(granted: string[] | undefined): Finding {
  if (!granted) return { status: "warning", wording: slackWords.scopesUnknown };
  const missing = BOT_SCOPES.filter((scope) => !granted.includes(scope));
  return missing.length > 0
    ? { status: "fault", wording: slackWords.scopesMissing(missing) }
    : { status: "ok", wording: slackWords.scopesGranted };
}

async function checkBot(client: SlackClient): Promise<Finding[]> {
  try {
    const { user = "", team, team_id = "", response_metadata } = await client.call((web) => web.auth.test());
    const wording = slackWords.signedIn(user, team ?? team_id);
    return [{ status: "ok", wording }, checkScopes(response_metadata?.scopes)];
  } catch (error) {
    return [{ status: "fault", wording: startFailure(error, "SLACK_BOT_TOKEN").wording }];
  }
}

/** It asks for a socket's address and never connects, as a second socket would take events from a running Carrel. */
async function checkReceiver({ settings, call }: SlackClient): Promise<Finding> {
  const token = settings.SLACK_APP_TOKEN;
  if (!token && settings.SLACK_SIGNING_SECRET) return { status: "warning", wording: slackWords.secretUntested };
  if (!token) return { status: "fault", wording: slackWords.noReceiver };
  try {
    await call((web) => web.apps.connections.open({ token }));
    return { status: "ok", wording: slackWords.socketReady };
  } catch (error) {
    const lacksScope = deliveryFault(error).message === "missing_scope";
    const wording = lacksScope ? slackWords.appTokenLacksScope : startFailure(error, "SLACK_APP_TOKEN").wording;
    return { status: "fault", wording };
  }
}

export async function diagnose(client: SlackClient): Promise<Finding[]> {
  return (await Promise.all([checkBot(client), checkReceiver(client)])).flat();
}
