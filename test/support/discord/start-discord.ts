import { setTimeout as sleep } from "node:timers/promises";
import { closeAfterTest, idOf, listenOnLoopback, waitForMessage } from "../driver.ts";
import { createGateway } from "./gateway.ts";
import { markdownOf, readMarkup } from "./markup.ts";
import { faultsAgainstSpec, restListener } from "./rest-api.ts";
import { createRoutes } from "./routes.ts";
import {
  attachmentOf,
  BOT,
  CHANNELS,
  createState,
  directChannel,
  GUILD,
  isThread,
  messageJson,
  newId,
  STRANGER,
  TOKEN,
  threadOf,
  USERS,
  userOf,
} from "./server-state.ts";

/** Presses the button by which the driver learns that a message has been stored. */
export const PROBE_USER = "398";
const GIVE_UP_MS = 10_000;

/** A `Driver` for Discord, with the scene-setting that only Discord's tests need. Without `probes`, a message is not waited for. */
export async function startDiscord({ probes = true } = {}) {
  const state = createState();
  const faults = { throttleMs: 0, loseAnswer: false, isDown: false, throttled: 0 };
  const { server, url, close: closeServer } = await listenOnLoopback();
  state.url = url;
  const gateway = createGateway(server, state);
  server.on("request", restListener(state, createRoutes(state, gateway.dispatch), faults));
  const probeId = newId();
  let redeliver;

  const messageAt = (message) => state.messages.find(({ id }) => id === idOf(message));
  const memberOf = (user) => ({ user: userOf(user), roles: [], permissions: "0" });

  function keepFiles(files = []) {
    return files.map((file) => {
      const id = newId();
      state.files.set(id, file);
      return id;
    });
  }

  /** Resolves with Carrel's response, once there is one. */
  async function interact({ user, channel, type, data, message, id = newId(), locale = "en-US" }) {
    const token = `interaction-token-${newId()}`;
    const { guild_id } = state.channels.get(channel);
    const interaction = { user, channel, at: Date.now(), original: message };
    state.interactions.set(token, interaction);
    const payload = {
      ...{ id, token, type, data, locale, guild_id, application_id: BOT.id, version: 1, app_permissions: "0" },
      ...{ entitlements: [], authorizing_integration_owners: {}, channel: state.channels.get(channel) },
      ...(guild_id ? { member: memberOf(user) } : { user: userOf(user) }),
      ...(message && { message: messageJson(state, message) }),
    };
    const deliver = () => {
      const heard = new Promise((resolve) => Object.assign(interaction, { heard: resolve }));
      const isSent = gateway.dispatch("INTERACTION_CREATE", payload);
      return isSent && Promise.race([heard, sleep(GIVE_UP_MS, undefined, { ref: false })]);
    };
    if (user !== PROBE_USER) redeliver = deliver;
    await deliver();
    return interaction.response;
  }

  /**
   * The gateway takes no acknowledgement of a message. But a channel's events are stored in order, and a button is
   * acknowledged once stored. Every probe has one id, so only the first is acted on, and that one is in the server.
   */
  async function stored(channel) {
    if (!probes) return;
    await gateway.flush();
    for (const where of state.channels.get(channel).guild_id ? [channel] : [CHANNELS.channel, channel]) {
      const message = { id: probeId, channel: where, author: BOT, body: {} };
      const data = { custom_id: "probe", component_type: 2 };
      await interact({ user: PROBE_USER, channel: where, type: 3, id: probeId, data, message });
    }
  }

  function announce(type, payload) {
    const packet = gateway.dispatch(type, payload);
    redeliver = () => {
      gateway.send(packet);
      return stored(payload.channel_id);
    };
    return stored(payload.channel_id);
  }

  function useCommand(type, { name, text, file, thread, channel, ...action }) {
    const known = state.commands.find((command) => command.name === name);
    const [fileId] = keepFiles(file && [file]);
    const options = [
      text && { name: "text", type: 3, value: text },
      file && { name: "file", type: 11, value: fileId },
    ].filter(Boolean);
    const isOffered = (option) =>
      known.options.some((one) => one.name === option.name && (type === 2 || one.autocomplete));
    if (!known || !options.every(isOffered)) throw new Error(`Discord does not offer /${name} in this form`);
    const resolved = file && { attachments: { [fileId]: attachmentOf(state, fileId) } };
    return interact({
      ...action,
      channel: thread ?? channel,
      type,
      data: { id: newId(), name, type: 1, options, resolved },
    });
  }

  function rootOf({ id, replyTo }) {
    return replyTo ? rootOf(messageAt(replyTo) ?? { id: replyTo }) : id;
  }

  function seen(message) {
    const { id, body, files, edits, privateTo } = message;
    const home = state.channels.get(message.channel);
    const thread = home.type === 11 ? home.id : rootOf(message);
    message.read ??= new WeakMap();
    // Flag 4 stops link previews, and hides the message's own embeds too.
    if (!message.read.has(body))
      message.read.set(body, markdownOf(body.flags & 4 ? { content: body.content } : body).map(readMarkup));
    const read = message.read.get(body);
    return {
      ...{ id, files, edits, privateTo, channel: home.type === 11 ? home.parent_id : home.id },
      thread: thread === id ? undefined : thread,
      text: read.map(({ text }) => text).join("\n"),
      links: read.flatMap(({ links }) => links),
      buttons: (body.components ?? []).flatMap((row) => row.components.map(({ label }) => label)),
    };
  }

  const messages = () =>
    state.messages.filter(({ author, privateTo }) => author.bot && privateTo !== PROBE_USER).map(seen);

  let closing;
  async function shut() {
    gateway.cut();
    await closeServer();
    const broken = [...state.violations, ...faultsAgainstSpec(state.calls)];
    if (broken.length > 0) throw new Error(`Carrel broke Discord's rules:\n${broken.join("\n")}`);
  }
  const close = () => (closing ??= shut());
  await closeAfterTest(close);

  return {
    ...CHANNELS,
    platform: "discord",
    env: {
      DISCORD_BOT_TOKEN: TOKEN,
      DISCORD_API_URL: `${url}/api`,
      CARREL_ALLOW: [GUILD, ...USERS, PROBE_USER].map((id) => `discord:${id}`).join(","),
    },
    users: USERS,
    stranger: STRANGER,
    direct: (user) => directChannel(state, user),
    state,
    faults,
    gateway,
    server,

    command: async (action) => void (await useCommand(2, action)),
    complete: async (action) => (await useCommand(4, action))?.data.choices,

    /** `more` overrides fields of the gateway's payload. */
    async say({ user, channel, thread, text = "", mention, files, replyTo, more }) {
      if (thread && !state.channels.has(thread) && state.channels.get(channel).type === 0 && state.mayOpenThreads) {
        state.channels.set(thread, { ...threadOf(thread, channel, "talk"), owner_id: user });
        gateway.dispatch("THREAD_CREATE", state.channels.get(thread));
      }
      const isInThread = state.channels.has(thread) && isThread(state.channels.get(thread));
      const message = {
        id: newId(),
        channel: isInThread ? thread : channel,
        author: userOf(user),
        body: { content: mention ? `<@${BOT.id}> ${text}` : text },
        fileIds: keepFiles(files),
        replyTo: replyTo ? idOf(replyTo) : isInThread ? undefined : thread,
      };
      state.messages.push(message);
      await announce("MESSAGE_CREATE", { ...messageJson(state, message), ...more });
      return message.id;
    },

    async press({ user, message: wanted, label }) {
      const message = messageAt(wanted);
      const button = message.body.components.flatMap((row) => row.components).find((one) => one.label === label);
      const data = { custom_id: button.custom_id, component_type: 2 };
      await interact({ user, channel: message.channel, type: 3, data, message });
    },

    react({ user, message, emoji, added = true }) {
      const { id, channel } = messageAt(message);
      const { guild_id } = state.channels.get(channel);
      const payload = {
        user_id: user,
        channel_id: channel,
        message_id: id,
        guild_id,
        emoji: { id: null, name: emoji },
      };
      return announce(added ? "MESSAGE_REACTION_ADD" : "MESSAGE_REACTION_REMOVE", payload);
    },

    redeliverLast: async () => void (await redeliver()),
    throttleNext: (throttleMs = 30) => void Object.assign(faults, { throttleMs }),
    loseNextAnswer: () => void Object.assign(faults, { loseAnswer: true }),
    dropConnection() {
      gateway.cut();
      server.closeAllConnections();
    },
    forbid: (channel) => void state.forbidden.add(channel),

    messages,
    reactions: () => state.reactions,
    pings: () => state.pings,
    throttled: () => faults.throttled,
    waitFor: (wanted, timeoutMs) => waitForMessage(messages, wanted, timeoutMs),
    close,
  };
}
