import { z } from "zod";

const MAX_TEXT_LENGTH = 8000;

export const words = z.string().trim().max(MAX_TEXT_LENGTH);

export const conversationName = z
  .string()
  .regex(/^[\p{L}\p{N}_.-]{1,64}$/u, "must be 1 to 64 letters, digits, dots, hyphens or underscores")
  .describe("Any name. A conversation starts on first use, and remembers its papers and questions.");

export const idempotency = z.looseObject({
  "idempotency-key": z.string().min(1).max(200).optional().describe("The same key and request give the same task."),
});

export const waiting = z.object({
  wait: z.coerce.number().min(0).max(120).default(0).describe("Seconds to wait for the task to finish."),
});

const problem = z.object({ code: z.string(), message: z.string() });

export const failures = { default: z.object({ error: problem }).describe("What failed, and what to do.") };

const message = z.object({
  id: z.string(),
  text: z.string().describe("Markdown."),
  working: z.boolean().describe("It reports progress, and will be replaced."),
  buttons: z.array(z.object({ id: z.string(), label: z.string() })),
  files: z.array(z.object({ id: z.string(), name: z.string(), mediaType: z.string() })),
  error: problem.optional(),
});

export const taskView = z
  .object({
    id: z.string(),
    status: z.enum(["running", "done", "failed"]),
    conversation: z.string().optional(),
    createdAt: z.iso.datetime(),
    results: z.array(z.unknown()).describe("What `carrel --json` prints for the command, an item a line."),
    error: problem.optional().describe("The first failure. Other parts of the task may still have results."),
    messages: z.array(message).describe("What Carrel would have said in a chat."),
  })
  .describe("The task as it stands.");

export type Message = z.infer<typeof message>;
export type TaskView = z.infer<typeof taskView>;
