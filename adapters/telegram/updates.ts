import { z } from "zod";

/** The parts of Telegram's updates that Carrel reads. */

const user = z.object({
  id: z.number(),
  is_bot: z.boolean(),
  first_name: z.string(),
  last_name: z.string().optional(),
  language_code: z.string().optional(),
});
const chat = z.object({ id: z.number(), type: z.string(), title: z.string().optional() });
const entities = z
  .array(z.object({ type: z.string(), offset: z.number(), length: z.number(), url: z.string().optional() }))
  .optional();
const file = z.object({
  file_id: z.string(),
  file_name: z.string().optional(),
  mime_type: z.string().optional(),
  file_size: z.number().optional(),
});

const content = z.object({
  message_id: z.number(),
  chat,
  from: user.optional(),
  sender_chat: chat.optional(),
  message_thread_id: z.number().optional(),
  is_topic_message: z.boolean().optional(),
  text: z.string().optional(),
  entities,
  caption: z.string().optional(),
  caption_entities: entities,
  document: file.optional(),
  photo: z.array(file).optional(),
});

const message = content.extend({
  reply_to_message: content.optional(),
  media_group_id: z.string().optional(),
  new_chat_members: z.array(user).optional(),
  group_chat_created: z.boolean().optional(),
  migrate_to_chat_id: z.number().optional(),
  migrate_from_chat_id: z.number().optional(),
});

const reactions = z.array(z.object({ emoji: z.string().optional(), custom_emoji_id: z.string().optional() }));

const kinds = z.object({
  message,
  callback_query: z.object({ id: z.string(), from: user, message: content.optional(), data: z.string().optional() }),
  message_reaction: z.object({
    chat,
    message_id: z.number(),
    user: user.optional(),
    actor_chat: chat.optional(),
    old_reaction: reactions,
    new_reaction: reactions,
  }),
  my_chat_member: z.object({ chat, new_chat_member: z.object({ status: z.string() }) }),
});

/** Telegram sends reactions only when they are asked for by name, and then sends nothing that is not named. */
export const WANTED_UPDATES = kinds.keyof().options;

export const update = kinds.partial().extend({ update_id: z.number() });

export type User = z.infer<typeof user>;
export type ChatInfo = z.infer<typeof chat>;
export type Content = z.infer<typeof content>;
export type Message = z.infer<typeof message>;
export type Press = z.infer<typeof kinds>["callback_query"];
export type ReactionChange = z.infer<typeof kinds>["message_reaction"];
