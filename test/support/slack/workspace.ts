export const TEAM = "T0LAB";
export const BOT_USER = "U0CARREL";
export const BOT_ID = "B0CARREL";
export const APP_ID = "A0CARREL";
export const BOT_TOKEN = "xoxb-stand-in-bot";
export const APP_TOKEN = "xapp-stand-in-app";
export const SIGNING_SECRET = "stand-in-signing-secret";
export const USERS = ["U0001", "U0002", "U0003", "U0004", "U0005", "U0006"];
export const CHANNELS = ["C0PAPERS", "C0OTHER"];
export const directOf = (user) => `D${user.slice(1)}`;

export const EMOJI = { __proto__: null, "📖": "book", "👍": "+1", "👎": "-1", "👀": "eyes", "🔖": "bookmark" };

/** An answer of `{ok: false}`. */
export class Refusal extends Error {}

export function refuseUnless(holds, error) {
  if (!holds) throw new Refusal(error);
}

/** Everything that the stand-in remembers. */
export function createWorkspace(scopes) {
  let serial = 0;
  const workspace = {
    url: "",
    scopes: new Set(scopes),
    /** The conversations that Carrel is in. */
    joined: new Set([...CHANNELS, ...USERS.map(directOf)]),
    /** Everyone's messages, oldest first. */
    messages: [],
    files: new Map(),
    reactions: [],
    pings: [],
    responseUrls: new Map(),
    calls: [],
    violations: [],
    /** Slack tells an app about its own doings too. */
    echo: (_event) => {},
    nextId: (prefix) => `${prefix}${String(++serial).padStart(6, "0")}`,
    // The final zero is lost by anyone who takes a `ts` for a number.
    nextTs: () => `${Math.floor(Date.now() / 1000)}.${String(++serial).padStart(5, "0")}0`,
    add(fields) {
      const message = { ts: workspace.nextTs(), files: [], edits: 0, ...fields };
      workspace.messages.push(message);
      return message;
    },
    find: (channel, ts) => workspace.messages.find((m) => m.channel === channel && m.ts === ts && !m.privateTo),
    requireMember(channel) {
      refuseUnless(workspace.joined.has(channel), CHANNELS.includes(channel) ? "not_in_channel" : "channel_not_found");
    },
    fileObject: ({ id, name, bytes }) => ({
      id,
      name,
      title: name,
      size: bytes.length,
      mode: "hosted",
      mimetype: /\.pdf$/i.test(name) ? "application/pdf" : "application/octet-stream",
      url_private_download: `${workspace.url}/files/${id}`,
    }),
    /** A message as events and history show it. */
    wire: ({ user, ts, thread, text = "", files, metadata }) => ({
      type: "message",
      user,
      ts,
      text,
      thread_ts: thread,
      metadata,
      ...(user === BOT_USER && files.length === 0 && { bot_id: BOT_ID, app_id: APP_ID }),
      ...(files.length > 0 && { subtype: "file_share", files: files.map(workspace.fileObject) }),
    }),
    messageEvent: (message) => ({
      ...workspace.wire(message),
      channel: message.channel,
      channel_type: message.channel.startsWith("D") ? "im" : "channel",
      event_ts: message.ts,
    }),
  };
  return workspace;
}
