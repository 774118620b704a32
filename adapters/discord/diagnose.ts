import { ApplicationFlags, Routes } from "discord.js";
import { z } from "zod";
import type { Finding } from "../../src/chat/adapter.ts";
import { discordWords } from "../../src/wording/discord.ts";
import { type Call, startFailure } from "./client.ts";
import { application, permissionBits, snowflake } from "./payloads.ts";
import { inviteLink, missingPermissions } from "./permissions.ts";

const READS_MESSAGES = ApplicationFlags.GatewayMessageContent | ApplicationFlags.GatewayMessageContentLimited;

const membership = z.object({ id: snowflake, name: z.string(), permissions: permissionBits });

export const fetchApplication = (call: Call): Promise<z.infer<typeof application>> =>
  call(async (rest) => application.parse(await rest.get(Routes.currentApplication())));

function serverFinding({ id, name, permissions }: z.infer<typeof membership>): Finding {
  const missing = missingPermissions(permissions);
  return missing.length > 0
    ? { status: "fault", wording: discordWords.permissionsMissing(name, missing) }
    : { status: "ok", wording: discordWords.permissionsHeld(name, id) };
}

export async function diagnose(call: Call): Promise<Finding[]> {
  const findings: Finding[] = [];
  try {
    const app = await fetchApplication(call);
    findings.push(
      { status: "ok", wording: discordWords.tokenWorks(app.name) },
      { status: "ok", wording: discordWords.invite(inviteLink(app.id)) },
      app.flags & READS_MESSAGES
        ? { status: "ok", wording: discordWords.intentOn }
        : { status: "fault", wording: discordWords.intentOff },
    );
    if (app.interactions_endpoint_url) findings.push({ status: "fault", wording: discordWords.endpointSet });
    const servers = await call(async (rest) => z.array(membership).parse(await rest.get(Routes.userGuilds())));
    if (servers.length === 0) findings.push({ status: "warning", wording: discordWords.noServer });
    findings.push(...servers.map(serverFinding));
  } catch (error) {
    findings.push({ status: "fault", wording: startFailure(error).wording });
  }
  return findings;
}
