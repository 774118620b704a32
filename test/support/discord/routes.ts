import { pingsOf } from "./markup.ts";
import {
  BOT,
  directChannel,
  GUILD,
  guildOf,
  isThread,
  MANAGER_ROLE,
  messageJson,
  newId,
  Refusal,
  threadOf,
  USERS,
} from "./server-state.ts";
import { messageFaults } from "./spec.ts";

const EPHEMERAL = 64;

function refuse(status, code, message) {
  throw new Refusal(status, code, message);
}

/** Discord's REST API, as far as Carrel uses it: "METHOD /path" to a handler of the path's parameters. */
export function createRoutes(state, dispatch) {
  const byNonce = new Map();
  const channelAt = (id) => state.channels.get(id) ?? refuse(404, 10003, "Unknown Channel");
  const messageAt = (channel, id) =>
    state.messages.find((message) => message.id === id && message.channel === channelAt(channel).id) ??
    refuse(404, 10008, "Unknown Message");
  const drop = (message) => void state.messages.splice(state.messages.indexOf(message), 1);

  function check(faults) {
    state.violations.push(...faults);
    if (faults.length > 0) refuse(400, 50035, "Invalid Form Body");
  }

  const checkName = (name) => check(name.trim() && name.length <= 100 ? [] : ["a thread's name is empty or too long"]);

  function writable(id) {
    const channel = channelAt(id);
    if (state.forbidden.has(channel.parent_id ?? id)) refuse(403, 50013, "Missing Permissions");
    if (channel.thread_metadata?.locked) refuse(403, 160005, "Thread is locked");
    return channel;
  }

  function unarchived(id) {
    if (channelAt(id).thread_metadata?.archived) refuse(400, 50083, "Thread is archived");
  }

  function create(channel, body, files, more = {}) {
    check(messageFaults(body, files));
    const replyTo = body.message_reference?.message_id;
    const message = { id: newId(), channel, author: BOT, body, files, edits: 0, replyTo, ...more };
    state.messages.push(message);
    state.pings.push(...pingsOf(body));
    if (!message.privateTo) dispatch("MESSAGE_CREATE", messageJson(state, message));
    return message;
  }

  function openThread(id, parent, name) {
    checkName(name);
    state.channels.set(id, threadOf(id, parent, name));
    dispatch("THREAD_CREATE", channelAt(id));
    return channelAt(id);
  }

  function acknowledged(token) {
    const interaction = state.interactions.get(token);
    if (!interaction?.response) refuse(404, 10015, "Unknown Webhook");
    if (Date.now() - interaction.at > 15 * 60_000) refuse(401, 50027, "Invalid Webhook Token");
    return interaction;
  }

  return {
    "GET /gateway/bot": () => ({
      url: state.url.replace("http", "ws"),
      shards: 1,
      session_start_limit: { total: 1000, remaining: 1000, reset_after: 0, max_concurrency: 1 },
    }),
    "GET /users/@me": () => BOT,
    "GET /users/@me/guilds": () => [{ id: GUILD, name: "Lab", permissions: String(state.botPermissions) }],
    "POST /users/@me/channels": ({ body }) => channelAt(directChannel(state, body.recipient_id)),
    "GET /applications/@me": () => ({ id: BOT.id, name: BOT.username, flags: state.hasContentIntent ? 1 << 19 : 0 }),
    "GET /applications/*/commands": ({ query }) =>
      state.commands.map((command) => ({
        ...command,
        id: newId(),
        type: 1,
        options: command.options?.length ? command.options : undefined,
        description_localizations: query.has("with_localizations") ? command.description_localizations : undefined,
      })),
    "PUT /applications/*/commands": ({ body }) => {
      const named = body.flatMap((command) => [command, ...command.options]);
      const isBad = ({ name, description }) => !/^[a-z0-9_-]{1,32}$/.test(name) || !/^.{1,100}$/.test(description);
      check(named.filter(isBad).map(({ name }) => `${name} has a bad name or description`));
      state.commands = body;
      return body;
    },
    "GET /guilds/*": () => guildOf(state),
    "GET /guilds/*/threads/active": () => ({ threads: guildOf(state).threads }),
    "GET /guilds/*/members/*": (_, _guild, user) =>
      USERS.includes(user)
        ? { roles: user === USERS.at(-1) ? [MANAGER_ROLE] : [] }
        : refuse(404, 10007, "Unknown Member"),
    "GET /channels/*": (_, id) => channelAt(id),
    "PATCH /channels/*": ({ body }, id) => {
      const thread = writable(id);
      if (body.archived === false) thread.thread_metadata.archived = false;
      unarchived(id);
      if (body.name !== undefined) checkName(body.name);
      return Object.assign(thread, { name: body.name ?? thread.name });
    },
    "POST /channels/*/typing": (_, id) => void writable(id),
    "POST /channels/*/messages": ({ body, files }, id) => {
      const channel = writable(id);
      if (channel.isShut) refuse(403, 50007, "Cannot send messages to this user");
      if (channel.type === 15) refuse(400, 50008, "Cannot send messages in a non-text channel");
      if (body.message_reference && !state.mayReadHistory) refuse(400, 160002, "Cannot reply without history");
      if (isThread(channel)) channel.thread_metadata.archived = false;
      // Discord does not say that deleting a message frees its nonce.
      const message = (body.enforce_nonce && byNonce.get(body.nonce)) || create(id, body, files, { nonce: body.nonce });
      byNonce.set(body.nonce, message);
      return messageJson(state, message);
    },
    "GET /channels/*/messages/*": (_, channel, id) => messageJson(state, messageAt(channel, id)),
    "PATCH /channels/*/messages/*": ({ body, files }, channel, id) => {
      const message = messageAt(channel, id);
      unarchived(channel);
      check([...messageFaults(body, files), ...(body.flags & ~4 ? ["an edit sets a flag that it cannot"] : [])]);
      Object.assign(message, { body: { ...message.body, ...body }, files, edits: message.edits + 1 });
      return messageJson(state, message);
    },
    "DELETE /channels/*/messages/*": (_, channel, id) => drop(messageAt(channel, id)),
    "PUT /channels/*/messages/*/reactions/*/@me": (_, channel, message, emoji) => {
      messageAt(channel, message);
      unarchived(channel);
      if (state.reactions.some((one) => one.message === message && one.emoji === emoji)) return;
      state.reactions.push({ message, emoji });
      const { guild_id } = channelAt(channel);
      const on = { channel_id: channel, message_id: message, guild_id };
      dispatch("MESSAGE_REACTION_ADD", { ...on, user_id: BOT.id, emoji: { id: null, name: emoji } });
    },
    "POST /channels/*/messages/*/threads": ({ body }, channel, id) => {
      messageAt(channel, id);
      if (writable(channel).type !== 0) refuse(400, 50024, "Cannot execute action on this channel type");
      if (!state.mayOpenThreads) refuse(403, 50013, "Missing Permissions");
      if (state.channels.has(id)) refuse(400, 160004, "A thread has already been created for this message");
      return openThread(id, channel, body.name);
    },
    "POST /channels/*/threads": ({ body, files }, forum) => {
      writable(forum);
      const thread = openThread(newId(), forum, body.name);
      create(thread.id, body.message, files, { id: thread.id });
      return thread;
    },
    "POST /interactions/*/*/callback": ({ body }, _id, token) => {
      const interaction = state.interactions.get(token);
      interaction.heard();
      if (interaction.response) refuse(400, 40060, "Interaction has already been acknowledged.");
      if (Date.now() - interaction.at > 3000) refuse(404, 10062, "Unknown interaction");
      interaction.response = body;
      const { channel, user } = interaction;
      if (body.type !== 4 && body.type !== 5) return;
      const shown = body.type === 5 ? { ...body.data, content: "thinking…", allowed_mentions: {} } : body.data;
      interaction.original = create(channel, shown, [], { privateTo: shown.flags & EPHEMERAL ? user : undefined });
    },
    "POST /webhooks/*/*": ({ body, files }, _app, token) => {
      const { channel, user } = acknowledged(token);
      return messageJson(state, create(channel, body, files, { privateTo: body.flags & EPHEMERAL ? user : undefined }));
    },
    "DELETE /webhooks/*/*/messages/@original": (_, _app, token) => {
      const { original } = acknowledged(token);
      drop(messageAt(original.channel, original.id));
    },
  };
}
