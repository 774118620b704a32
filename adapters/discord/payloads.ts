import { z } from "zod";

/** The parts of Discord's objects that Carrel reads. */

/** Ids go into request paths. */
export const snowflake = z.string().regex(/^\d{1,20}$/);
export const identified = z.object({ id: snowflake });
export const permissionBits = z.coerce.bigint();

export const user = z.object({
  id: snowflake,
  username: z.string().optional(),
  global_name: z.string().nullish(),
  bot: z.boolean().optional(),
});
export type User = z.infer<typeof user>;

export const channel = z.object({
  id: snowflake,
  type: z.number(),
  name: z.string().nullish(),
  parent_id: snowflake.nullish(),
  owner_id: snowflake.nullish(),
  permission_overwrites: z.array(z.object({ id: snowflake, allow: permissionBits, deny: permissionBits })).nullish(),
});
export type Channel = z.infer<typeof channel>;

export const attachment = z.object({
  id: snowflake,
  filename: z.string(),
  content_type: z.string().nullish(),
  size: z.number(),
  url: z.string(),
});

const said = z.object({ content: z.string().default(""), attachments: z.array(attachment).default([]) });

export const message = said.extend({
  id: snowflake,
  type: z.number(),
  channel_id: snowflake,
  guild_id: snowflake.optional(),
  author: user,
  webhook_id: snowflake.nullish(),
  mentions: z.array(user).default([]),
  message_reference: z.object({ message_id: snowflake.optional() }).nullish(),
  /** What a forwarded message holds. */
  message_snapshots: z.array(z.object({ message: said })).default([]),
});
export type Message = z.infer<typeof message>;

export const reaction = z.object({
  user_id: snowflake,
  channel_id: snowflake,
  message_id: snowflake,
  guild_id: snowflake.optional(),
  member: z.object({ user }).optional(),
  emoji: z.object({ name: z.string().nullable() }),
});

export const interaction = z.object({
  id: snowflake,
  application_id: snowflake,
  type: z.number(),
  token: z.string(),
  guild_id: snowflake.optional(),
  channel,
  member: z.object({ user }).optional(),
  user: user.optional(),
  locale: z.string().optional(),
  message: identified.optional(),
  data: z.object({
    name: z.string().optional(),
    custom_id: z.string().optional(),
    options: z.array(z.object({ name: z.string(), value: z.unknown() })).default([]),
    resolved: z.object({ attachments: z.record(z.string(), attachment).optional() }).optional(),
  }),
});
export type Interaction = z.infer<typeof interaction>;

export const guild = z.object({
  id: snowflake,
  owner_id: snowflake,
  system_channel_id: snowflake.nullish(),
  joined_at: z.string().optional(),
  roles: z.array(
    z.object({
      id: snowflake,
      permissions: permissionBits,
      tags: z.object({ bot_id: snowflake.optional() }).nullish(),
    }),
  ),
  channels: z.array(channel).default([]),
  threads: z.array(channel).default([]),
});
export type Guild = z.infer<typeof guild>;

export const application = z.object({
  id: snowflake,
  name: z.string(),
  flags: z.number().default(0),
  interactions_endpoint_url: z.string().nullish(),
});
