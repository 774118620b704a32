import { readMessage } from "./blocks.ts";
import { BOT_ID, BOT_USER, CHANNELS, directOf, refuseUnless, TEAM, USERS } from "./workspace.ts";

const parsed = (value) => (typeof value === "string" ? JSON.parse(value) : value);

/** Checks what a call wants to show, and notifies whomever it mentions. */
export function contentOf(workspace, args) {
  const blocks = parsed(args.blocks);
  refuseUnless(args.text || blocks?.length, "no_text");
  const seen = readMessage({ ...args, blocks, link_names: /true|1/.test(args.link_names) });
  workspace.violations.push(...seen.faults);
  refuseUnless(seen.faults.length === 0, "invalid_blocks");
  workspace.pings.push(...new Set(seen.pings));
  return { user: BOT_USER, text: args.text, seen };
}

/** The Web API methods, each with its scope, its calls a minute and its behaviour. */
export function createMethods(workspace) {
  const { requireMember, violations } = workspace;

  function threadOf({ channel, thread_ts }) {
    if (!thread_ts) return undefined;
    const root = workspace.find(channel, thread_ts);
    if (root?.thread) violations.push(`thread_ts ${thread_ts} names a reply, not the thread's root`);
    // Slack posts at the top level when it does not know the thread.
    return root?.ts;
  }

  function ownMessage({ channel, ts }, error) {
    requireMember(channel);
    const message = workspace.find(channel, ts);
    refuseUnless(message, "message_not_found");
    refuseUnless(message.user === BOT_USER, error);
    return message;
  }

  function page(messages, args) {
    const start = Number(args.cursor ?? 0);
    const end = start + Math.min(Number(args.limit ?? 100), 999);
    const recent = messages.filter((m) => m.channel === args.channel && !m.privateTo && m.ts > (args.oldest ?? ""));
    const shown = recent.slice(start, end).map(workspace.wire);
    if (args.include_all_metadata !== "true") {
      for (const message of shown) message.metadata &&= { event_type: message.metadata.event_type };
    }
    const has_more = end < recent.length;
    return { messages: shown, has_more, response_metadata: { next_cursor: has_more ? String(end) : "" } };
  }

  function postMessage(given) {
    const args = USERS.includes(given.channel) ? { ...given, channel: directOf(given.channel) } : given;
    requireMember(args.channel);
    const content = contentOf(workspace, args);
    if (content.seen.links.length > 0 && (args.unfurl_links !== "false" || args.unfurl_media !== "false")) {
      violations.push("a post with links allows previews");
    }
    const metadata = parsed(args.metadata);
    refuseUnless(!metadata || (metadata.event_type && metadata.event_payload), "invalid_metadata_format");
    const message = workspace.add({ ...content, channel: args.channel, thread: threadOf(args), metadata });
    workspace.echo(workspace.messageEvent(message));
    return { channel: message.channel, ts: message.ts };
  }

  function update(args) {
    const message = ownMessage(args, "cant_update_message");
    if (args.text?.length > 4000) violations.push("chat.update with more than 4,000 characters of text");
    refuseUnless(!(args.text?.length > 4000), "msg_too_long");
    Object.assign(message, contentOf(workspace, args), { edits: message.edits + 1 });
    const { channel } = message;
    const ts = workspace.nextTs();
    workspace.echo({ type: "message", subtype: "message_changed", channel, ts, message: workspace.wire(message) });
    return { channel, ts: message.ts };
  }

  function remove(args) {
    workspace.messages.splice(workspace.messages.indexOf(ownMessage(args, "cant_delete_message")), 1);
    return { channel: args.channel, ts: args.ts };
  }

  function postEphemeral(args) {
    requireMember(args.channel);
    refuseUnless(USERS.includes(args.user), "user_not_in_channel");
    const where = { channel: args.channel, thread: threadOf(args), privateTo: args.user };
    return { message_ts: workspace.add({ ...contentOf(workspace, args), ...where }).ts };
  }

  function addReaction({ channel, timestamp: ts, name }) {
    requireMember(channel);
    refuseUnless(workspace.find(channel, ts), "message_not_found");
    refuseUnless(/^[a-z0-9_+-]+$/.test(name), "invalid_name");
    refuseUnless(!workspace.reactions.some((given) => given.ts === ts && given.name === name), "already_reacted");
    workspace.reactions.push({ ts, name });
    const item = { type: "message", channel, ts };
    workspace.echo({ type: "reaction_added", user: BOT_USER, reaction: name, item, event_ts: workspace.nextTs() });
  }

  function userInfo({ user: id, include_locale }) {
    refuseUnless(USERS.includes(id), "user_not_found");
    const profile = { display_name: "", real_name: `User ${USERS.indexOf(id) + 1}` };
    const locale = include_locale === "true" ? "en-US" : undefined;
    const user = { id, team_id: TEAM, name: id.toLowerCase(), profile, is_admin: id === USERS[0], locale };
    return { user: { ...user, ...workspace.standing?.[id] } };
  }

  function permalink({ channel, message_ts }) {
    refuseUnless(workspace.find(channel, message_ts), "message_not_found");
    return { channel, permalink: `https://lab.slack.example/archives/${channel}/p${message_ts.replace(".", "")}` };
  }

  function fileOf(id) {
    refuseUnless(workspace.files.has(id), "file_not_found");
    return workspace.files.get(id);
  }

  function openUpload({ filename, length }) {
    refuseUnless(Number(length) > 0, "missing_argument");
    const id = workspace.nextId("F");
    workspace.files.set(id, { id, name: filename, length: Number(length), own: true });
    return { file_id: id, upload_url: `${workspace.url}/upload/${id}` };
  }

  function completeUpload({ files: listed, channel_id: channel, thread_ts }) {
    requireMember(channel);
    const files = parsed(listed).map(({ id }) => fileOf(id));
    refuseUnless(
      files.every((file) => file.bytes?.length === file.length),
      "file_not_found",
    );
    const message = workspace.add({ user: BOT_USER, channel, thread: threadOf({ channel, thread_ts }), files });
    workspace.echo(workspace.messageEvent(message));
    return { files: files.map(({ id, name }) => ({ id, title: name })) };
  }

  function deleteFile({ file: id }) {
    refuseUnless(fileOf(id).own, "cant_delete_file");
    workspace.files.delete(id);
    workspace.messages = workspace.messages.filter((message) => !message.files.some((file) => file.id === id));
  }

  function history(args) {
    requireMember(args.channel);
    return page(workspace.messages.filter((message) => !message.thread).reverse(), args);
  }

  function replies(args) {
    requireMember(args.channel);
    refuseUnless(workspace.find(args.channel, args.ts), "thread_not_found");
    const thread = workspace.messages.filter((message) => message.ts === args.ts || message.thread === args.ts);
    return page(thread, args);
  }

  function channelInfo({ channel: id }) {
    refuseUnless(CHANNELS.includes(id), "channel_not_found");
    return { channel: { id, creator: id === CHANNELS[0] ? USERS[0] : USERS.at(-1) } };
  }

  return {
    "auth.test": [undefined, 600, () => ({ user_id: BOT_USER, bot_id: BOT_ID, team_id: TEAM, user: "carrel" })],
    "chat.postMessage": ["chat:write", 60, postMessage],
    "chat.update": ["chat:write", 50, update],
    "chat.delete": ["chat:write", 50, remove],
    "chat.postEphemeral": ["chat:write", 100, postEphemeral],
    "chat.getPermalink": [undefined, 600, permalink],
    "reactions.add": ["reactions:write", 50, addReaction],
    "users.info": ["users:read", 100, userInfo],
    "files.info": ["files:read", 100, ({ file }) => ({ file: workspace.fileObject(fileOf(file)) })],
    "files.getUploadURLExternal": ["files:write", 100, openUpload],
    "files.completeUploadExternal": ["files:write", 100, completeUpload],
    "files.delete": ["files:write", 50, deleteFile],
    "conversations.history": ["channels:history", 50, history],
    "conversations.replies": ["channels:history", 50, replies],
    "conversations.info": ["channels:read", 50, channelInfo],
  };
}
