import { setTimeout as sleep } from "node:timers/promises";
import { channelLink, GatewayDispatchEvents } from "discord.js";
import type { Logger } from "pino";
import { ZodError } from "zod";
import type { Adapter, Inbox } from "../../src/chat/adapter.ts";
import { commandListings } from "../../src/commands/registry.ts";
import { withFormulaImages } from "../shared/formula.ts";
import { createChannels } from "./channels.ts";
import { createCall, type DiscordSettings, deliveryFault, isPassing, startFailure } from "./client.ts";
import { registerCommands } from "./commands.ts";
import { diagnose, fetchApplication } from "./diagnose.ts";
import { download } from "./files.ts";
import { createGateway, type Gateway } from "./gateway.ts";
import { createTranslator, type Packet } from "./inbound.ts";
import { answerInteraction } from "./interactions.ts";
import { discordPaces, UPLOAD_BYTES } from "./limits.ts";
import { edit, placeAfter, post, react, remove, showTyping } from "./outbound.ts";
import { type Interaction, interaction } from "./payloads.ts";
import { isAdmin, isMember } from "./permissions.ts";
import { type DiscordPart, renderCard } from "./render.ts";
import { createReplies } from "./replies.ts";
import { whisperDirectly } from "./whisper.ts";

const READ_EMOJI = "📖";
/** The gateway takes no acknowledgement and never delivers again, so storing is tried after each of these waits. */
const STORE_WAITS_MS = [250, 1000, 4000, 15_000, 40_000];

export function createDiscordAdapter(base: { settings: DiscordSettings; log: Logger }): Adapter<DiscordPart> {
  const { settings, log } = base;
  const call = createCall(settings);
  const channels = createChannels(call);
  const sender = { call, channels, log };
  const replies = createReplies(call, log);
  const translate = createTranslator(channels);
  const arriving = new Set<Promise<void>>();
  const answering = new Set<string>();
  let stopping = new AbortController();
  let gateway: Gateway | undefined;

  async function store(inbox: Inbox, packet: Packet, [waitMs, ...laterWaits] = STORE_WAITS_MS): Promise<void> {
    try {
      const event = await translate(packet);
      if (event) await inbox.accept(event);
    } catch (error) {
      if (waitMs === undefined || error instanceof ZodError || !isPassing(error)) throw error;
      await sleep(waitMs, undefined, { signal: stopping.signal }).catch(() => Promise.reject(error));
      await store(inbox, packet, laterWaits);
    }
  }

  /** A copy that came meanwhile would repeat whatever the asker is told. */
  async function answerOnce(inbox: Inbox, asked: Interaction): Promise<void> {
    if (answering.has(asked.id)) return;
    answering.add(asked.id);
    await answerInteraction({ call, replies, inbox, settings, log }, asked).finally(() => answering.delete(asked.id));
  }

  async function receive(inbox: Inbox, packet: Packet): Promise<void> {
    try {
      if (packet.t !== GatewayDispatchEvents.InteractionCreate) await store(inbox, packet);
      else await answerOnce(inbox, interaction.parse(packet.d));
    } catch (error) {
      log.error({ err: error, type: packet.t }, "An event from Discord was lost");
    }
  }

  async function start(inbox: Inbox): Promise<void> {
    stopping = new AbortController();
    const { signal } = stopping;
    try {
      const app = await fetchApplication(call);
      await registerCommands(call, app.id, commandListings()).catch((error: unknown) => {
        // The older list and mentions still work, so only an outage holds up the start.
        if (deliveryFault(error).fault === "temporary") throw error;
        log.error({ err: error }, "Discord did not take the list of commands. It is sent again at the next start.");
      });
    } catch (error) {
      throw startFailure(error);
    }
    if (signal.aborted) return;
    gateway = createGateway(settings, log, (packet) => {
      const arrival = receive(inbox, packet).finally(() => arriving.delete(arrival));
      arriving.add(arrival);
    });
    await gateway.connect();
  }

  async function stop(): Promise<void> {
    stopping.abort();
    await gateway?.close();
    gateway = undefined;
    await Promise.all(arriving);
  }

  return {
    platform: "discord",
    readEmoji: READ_EMOJI,
    largestFile: UPLOAD_BYTES,
    start,
    stop,
    render: async (card) => renderCard(await withFormulaImages(card), settings.CARREL_LANGUAGE),
    paces: discordPaces,
    async post(place, part, options) {
      const messageId = await post(sender, place, part, options);
      await replies.clearReceipt(options.replyHandle);
      return messageId;
    },
    placeAfter: (place, firstId) => placeAfter(sender, place, firstId),
    edit: (place, messageId, part) => edit(sender, place, messageId, part),
    remove: (place, messageId) => remove(sender, place, messageId),
    offerRead: (place, messageId) => react(sender, place, messageId, READ_EMOJI),
    async whisper(place, account, part, replyHandle, position = "only") {
      const language = account.locale?.startsWith("zh") ? "zh" : settings.CARREL_LANGUAGE;
      if (!(await replies.tellPrivately(replyHandle, part)))
        await whisperDirectly(sender, { place, account, language }, part, position);
      await replies.clearReceipt(replyHandle);
    },
    download: (file, maxBytes, signal) => download({ call, settings }, file, maxBytes, signal),
    isAdmin: (place, account) => isAdmin(call, place, account),
    isMember: (server, accountId) => isMember(call, server, accountId),
    permalink: async ({ workspace, channel, thread }) => workspace && channelLink(thread ?? channel, workspace),
    commandLine: (name) => `/${name}`,
    showTyping: (place) => showTyping(call, place),
    diagnose: () => diagnose(call),
  };
}
