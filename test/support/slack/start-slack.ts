import { BOT_EVENTS, BOT_SCOPES } from "../../../adapters/slack/manifest.ts";
import { closeAfterTest, type Driver, freePort, idOf, PACE_FACTOR, waitForMessage } from "../driver.ts";
import { createDelivery, httpTransport, socketTransport } from "./delivery.ts";
import { startWebApi } from "./web-api.ts";
import {
  APP_ID,
  APP_TOKEN,
  BOT_TOKEN,
  BOT_USER,
  CHANNELS,
  createWorkspace,
  directOf,
  EMOJI,
  SIGNING_SECRET,
  TEAM,
  USERS,
} from "./workspace.ts";

/** What Slack makes of typed text: entities, and addresses in angle brackets. */
function asTyped(text) {
  const escaped = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  return escaped.replace(/https?:\/\/(?:(?!&[lg]t;)\S)*[\w/=]/g, (url) => `<${url}>`).replace(/@(U\d{4})\b/g, "<@$1>");
}

/** A Slack workspace in which Carrel is installed with the scopes and events of its manifest. */
export async function startSlack({ mode = "socket", paceFactor = PACE_FACTOR, ackMs = 3000 } = {}) {
  const workspace = createWorkspace(BOT_SCOPES);
  const api = await startWebApi(workspace, paceFactor);
  const port = mode === "http" ? await freePort() : undefined;
  const requestUrl = `http://127.0.0.1:${port}/slack/events`;
  const transport = port ? httpTransport(requestUrl, ackMs) : socketTransport(api.server, ackMs);
  const delivery = createDelivery(transport, paceFactor);
  let last = [];

  /** Slack sends only the events that the app subscribes to, from conversations that it is in. */
  function envelopes(...events) {
    const kind = ({ type, channel }) =>
      type === "message" ? `message.${channel[0] === "D" ? "im" : "channels"}` : type;
    return events
      .filter((event) => BOT_EVENTS.includes(kind(event)) && workspace.joined.has(event.channel ?? event.item.channel))
      .map((event) => ({
        type: "events_api",
        payload: { type: "event_callback", team_id: TEAM, api_app_id: APP_ID, event_id: workspace.nextId("Ev"), event },
      }));
  }

  async function act(deliveries, attempt = 0) {
    last = deliveries;
    await Promise.all(deliveries.map((envelope) => delivery.deliver(envelope, attempt)));
  }

  workspace.echo = (event) => envelopes(event).map((envelope) => delivery.deliver(envelope));

  function interaction(target) {
    const id = workspace.nextId("R");
    workspace.responseUrls.set(id, { ...target, uses: 0 });
    return { response_url: `${api.url}/respond/${id}`, trigger_id: `${workspace.nextTs()}.${id}`, api_app_id: APP_ID };
  }

  function stored(reference) {
    const message = workspace.messages.find(({ ts }) => ts === idOf(reference));
    if (!message) throw new Error(`There is no message ${idOf(reference)}`);
    return message;
  }

  function slash({ user, channel, command, text = "" }) {
    const channel_name = channel.startsWith("D") ? "directmessage" : "papers";
    const who = { team_id: TEAM, user_id: user, user_name: user.toLowerCase(), channel_id: channel, channel_name };
    const payload = { ...who, ...interaction({ user, channel }), command, text: asTyped(text) };
    return act([{ type: "slash_commands", payload }]);
  }

  const messages = () =>
    workspace.messages
      .filter((message) => message.user === BOT_USER)
      .map(({ ts, channel, thread, seen, files, edits, privateTo }) => ({
        id: ts,
        channel,
        thread,
        text: seen?.text ?? "",
        buttons: seen?.buttons.map((button) => button.label) ?? [],
        files: files.map(({ name, bytes }) => ({ name, bytes })),
        links: seen?.links ?? [],
        edits,
        privateTo,
      }));

  const driver: Driver = {
    platform: "slack",
    env: {
      SLACK_BOT_TOKEN: BOT_TOKEN,
      SLACK_API_URL: `${api.url}/api`,
      CARREL_PACE_FACTOR: String(paceFactor),
      ...(port
        ? { SLACK_SIGNING_SECRET: SIGNING_SECRET, SLACK_HOST: "127.0.0.1", SLACK_PORT: String(port) }
        : { SLACK_APP_TOKEN: APP_TOKEN }),
    },
    users: USERS,
    channel: CHANNELS[0],
    otherChannel: CHANNELS[1],
    direct: directOf,

    command: ({ user, channel, name, text = "" }) =>
      name === "read"
        ? slash({ user, channel, command: "/read", text })
        : slash({ user, channel, command: "/carrel", text: `${name} ${text}`.trim() }),

    async say({ user, channel, thread, text = "", mention = false, files = [] }) {
      const shared = files.map((file) => ({ ...file, id: workspace.nextId("F") }));
      for (const file of shared) workspace.files.set(file.id, file);
      const typed = `${mention ? `<@${BOT_USER}> ` : ""}${asTyped(text)}`.trim();
      const root = thread && (workspace.find(channel, thread)?.thread ?? thread);
      const message = workspace.add({ user, channel, thread: root, text: typed, files: shared });
      const event = workspace.messageEvent(message);
      const twin = { ...event, type: "app_mention", subtype: undefined, channel_type: undefined };
      await act(mention && event.channel_type !== "im" ? envelopes(twin, event) : envelopes(event));
      return message.ts;
    },

    async press({ user, message: reference, label }) {
      const message = stored(reference);
      const { channel, ts, thread, privateTo, seen } = message;
      const button = seen.buttons.find((candidate) => candidate.label === label);
      if (!button) throw new Error(`No button "${label}" among [${seen.buttons.map((b) => b.label)}] on: ${seen.text}`);
      const payload = {
        type: "block_actions",
        ...interaction({ user, channel, message }),
        team: { id: TEAM },
        user: { id: user, username: user.toLowerCase(), team_id: TEAM },
        channel: { id: channel, name: channel.startsWith("D") ? "directmessage" : "papers" },
        container: { type: "message", message_ts: ts, channel_id: channel, is_ephemeral: Boolean(privateTo) },
        // The first message of a thread names itself as the thread.
        message: privateTo ? undefined : { ...workspace.wire(message), thread_ts: thread ?? rootOfReplies(ts) },
        actions: [{ ...button.element, block_id: "generated", action_ts: workspace.nextTs() }],
      };
      await act([{ type: "interactive", payload }]);
    },

    async react({ user, message, emoji, added = true }) {
      const { channel, ts } = stored(message);
      const event = { user, reaction: EMOJI[emoji] ?? emoji, item: { type: "message", channel, ts } };
      await act(envelopes({ ...event, type: `reaction_${added ? "added" : "removed"}`, event_ts: workspace.nextTs() }));
    },

    redeliverLast: () => act(last, 1),
    throttleNext: () => void api.planned.push({ method: "chat.postMessage", status: 429 }),
    loseNextAnswer: () => void api.planned.push({ method: "chat.postMessage", loseAnswer: true }),
    dropConnection() {
      transport.drop();
      api.server.closeAllConnections();
    },
    forbid: (channel) => void workspace.joined.delete(channel),

    messages,
    reactions: () =>
      workspace.reactions.map(({ ts, name }) => ({
        message: ts,
        emoji: Object.keys(EMOJI).find((emoji) => EMOJI[emoji] === name) ?? name,
      })),
    pings: () => [...workspace.pings],
    throttled: () => api.counts.throttled,
    waitFor: (wanted, timeoutMs) => waitForMessage(messages, wanted, timeoutMs),
    async close() {
      delivery.close();
      await api.close();
      const violations = workspace.violations.splice(0);
      if (violations.length > 0) throw new Error(`Carrel broke Slack's rules:\n${violations.join("\n")}`);
    },
  };

  function rootOfReplies(ts) {
    return workspace.messages.some((message) => message.thread === ts) ? ts : undefined;
  }

  await closeAfterTest(driver.close);
  return {
    ...driver,
    // The rest is for tests of Slack alone.
    workspace,
    server: api.server,
    abandoned: delivery.abandoned,
    requestUrl,
    slash,
    emit: (...events) => act(envelopes(...events)),
    failNext: (method, fault) => void api.planned.push({ method, ...fault }),
    refreshConnection: () => transport.refresh(),
  };
}
