import { setTimeout as sleep } from "node:timers/promises";
import { InteractionResponseType, InteractionType, MessageFlags, Routes } from "discord.js";
import type { Logger } from "pino";
import type { Inbox } from "../../src/chat/adapter.ts";
import { notice } from "../../src/chat/cards.ts";
import type { Account, ChatEvent, Place } from "../../src/chat/events.ts";
import { delayWords } from "../../src/wording/delays.ts";
import { discordWords } from "../../src/wording/discord.ts";
import type { Language } from "../../src/wording/phrase.ts";
import { placeIn } from "./channels.ts";
import { type Call, Code, type DiscordSettings, hasCode, isPassing } from "./client.ts";
import { TEXT_OPTION } from "./commands.ts";
import { attachmentOf } from "./files.ts";
import { accountOf, directPlace } from "./inbound.ts";
import { ACKNOWLEDGE_WITHIN_MS, LISTING_LENGTH, SUGGESTIONS } from "./limits.ts";
import { type Interaction, user } from "./payloads.ts";
import { buttonIdOf, oneLine, renderCard } from "./render.ts";
import { type Replies, replyHandleOf } from "./replies.ts";
import { readTyped } from "./typed-text.ts";

/** The rest of Discord's three seconds is left for the network. */
const PATIENCE_MS = ACKNOWLEDGE_WITHIN_MS / 2;
/** A receipt goes after this long even if nothing has been posted. */
const RECEIPT_MS = 60_000;

interface Desk {
  call: Call;
  replies: Replies;
  inbox: Inbox;
  settings: DiscordSettings;
  log: Logger;
}

const patience = (): Promise<undefined> => sleep(PATIENCE_MS, undefined, { ref: false });

function textOf({ data }: Interaction): string {
  const value = data.options.find(({ name }) => name === TEXT_OPTION)?.value;
  return typeof value === "string" ? readTyped(value, [], new Set()).text : "";
}

async function respond({ call, log }: Desk, { id, token }: Interaction, body: object): Promise<void> {
  const attempt = () => call((rest) => rest.post(Routes.interactionCallback(id, token), { body, auth: false }));
  try {
    await attempt().catch((error: unknown) => (isPassing(error) ? attempt() : Promise.reject(error)));
  } catch (error) {
    if (hasCode(error, Code.InteractionHasAlreadyBeenAcknowledged)) return;
    log.warn({ err: error, recovery: "skip" }, "Discord did not take an acknowledgement");
  }
}

async function suggest(desk: Desk, interaction: Interaction, sender: Account, place: Place): Promise<void> {
  // If this fails, Discord says that the options did not load, which an empty list would hide.
  const found = await desk.inbox.suggest(sender, place, textOf(interaction));
  const choices = found
    .filter(({ value }) => value.length <= LISTING_LENGTH)
    .slice(0, SUGGESTIONS)
    .map(({ label, value }) => ({ name: oneLine(label, LISTING_LENGTH) || value, value }));
  const type = InteractionResponseType.ApplicationCommandAutocompleteResult;
  await respond(desk, interaction, { type, data: { choices } });
}

function eventOf(interaction: Interaction, sender: Account, place: Place, replyHandle: string): ChatEvent | undefined {
  const { id, type, data, message } = interaction;
  const base = { id: `interaction:${id}`, place, sender, replyHandle };
  if (type === InteractionType.ApplicationCommand && data.name) {
    const files = Object.values(data.resolved?.attachments ?? {}).map((file) => attachmentOf(file));
    return { ...base, kind: "command", name: data.name, text: textOf(interaction), files };
  }
  if (type !== InteractionType.MessageComponent || !data.custom_id || !message) return undefined;
  return { ...base, kind: "button", messageId: message.id, buttonId: buttonIdOf(data.custom_id) };
}

/** A command gets a finished private line, not a deferral, so that no crash can leave "thinking…" behind. */
function acknowledgement(event: ChatEvent, language: Language, isStored: boolean): object {
  if (event.kind === "button") return { type: InteractionResponseType.DeferredMessageUpdate };
  const content = (isStored ? discordWords.received : delayWords.slowToStore)[language];
  const data = { content, flags: MessageFlags.Ephemeral, allowed_mentions: { parse: [] } };
  return { type: InteractionResponseType.ChannelMessageWithSource, data };
}

/** Stores, then acknowledges. Discord never delivers again, so a slow or failed store is told. */
export async function answerInteraction(desk: Desk, interaction: Interaction): Promise<void> {
  const { inbox, replies, settings } = desk;
  const { channel, guild_id: guild, locale } = interaction;
  const sender = accountOf(user.parse(interaction.member?.user ?? interaction.user), locale);
  const place = guild ? placeIn(channel, guild) : directPlace(channel.id);
  if (interaction.type === InteractionType.ApplicationCommandAutocomplete) {
    return suggest(desk, interaction, sender, place);
  }
  const handle = replyHandleOf(interaction);
  const event = eventOf(interaction, sender, place, handle);
  if (!event) return;
  const language = locale?.startsWith("zh") ? "zh" : settings.CARREL_LANGUAGE;

  const storing = inbox.accept(event);
  const isStored = await Promise.race([
    storing.then(
      () => true,
      () => false,
    ),
    patience(),
  ]);
  await respond(desk, interaction, acknowledgement(event, language, isStored === true));
  try {
    await storing;
    setTimeout(() => replies.clearReceipt(handle), RECEIPT_MS).unref();
  } catch (error) {
    for (const part of renderCard(notice(discordWords.notStored[language]), language)) {
      await replies.tellPrivately(handle, part);
    }
    await replies.clearReceipt(handle);
    throw error;
  }
}
