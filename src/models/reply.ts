import { type ZodType, z } from "zod";
import { CarrelError } from "../errors.ts";
import { modelWords } from "../wording/models.ts";

const WORDING = {
  model_refused: modelWords.refused,
  model_cut_off: modelWords.cutOff,
  model_malformed: modelWords.malformed,
};

/** The model replied, but not with what was asked for. Whether to ask again is the workflow's choice. */
export class ModelReplyError extends CarrelError {
  /** Unchecked text, which is never shown. A private field keeps it out of logged errors. */
  readonly #raw: string;
  /** What was wrong, in words for a repair prompt. */
  readonly detail: string;

  constructor(code: keyof typeof WORDING, raw: string, detail: string) {
    super(code, WORDING[code]);
    this.#raw = raw;
    this.detail = detail;
  }

  get raw(): string {
    return this.#raw;
  }
}

const textParts = z.array(z.object({ type: z.string(), text: z.string().optional() })).transform((parts) =>
  parts
    .filter(({ type }) => type === "text")
    .map(({ text }) => text)
    .join(""),
);

const choice = z.object({
  finish_reason: z.string().nullish(),
  message: z.object({
    content: z.union([z.string(), textParts]).nullish(),
    refusal: z.string().nullish(),
    reasoning: z.unknown().optional(),
    reasoning_content: z.unknown().optional(),
  }),
});

export const completionSchema = z.object({
  choices: z.tuple([choice], choice),
  usage: z
    .object({
      prompt_tokens: z.number().nonnegative(),
      completion_tokens: z.number().nonnegative(),
      completion_tokens_details: z.object({ reasoning_tokens: z.number().nullish() }).nullish(),
    })
    .optional()
    .catch(undefined),
});

export type Completion = z.infer<typeof completionSchema>;

export function showsReasoning({ choices: [{ message }], usage }: Completion): boolean {
  return Boolean(
    message.reasoning ||
      message.reasoning_content ||
      usage?.completion_tokens_details?.reasoning_tokens ||
      /<\/?think>/.test(message.content ?? ""),
  );
}

/** The reply's JSON, once it is known to fit the schema. */
export function readReply({ choices: [{ message, finish_reason }] }: Completion, schema: ZodType): unknown {
  const raw = withoutThinking(message.content ?? "");
  if (message.refusal || finish_reason === "content_filter") {
    throw new ModelReplyError("model_refused", message.refusal ?? raw, "The request was refused.");
  }
  if (finish_reason === "length") throw new ModelReplyError("model_cut_off", raw, "The reply was too long.");
  // Fences and a sentence of preamble lie outside the outermost braces. What lies inside is never mended.
  const json = parseJson(raw) ?? parseJson(raw.slice(raw.indexOf("{"), raw.lastIndexOf("}") + 1));
  if (json === undefined) throw new ModelReplyError("model_malformed", raw, "The reply was not valid JSON.");
  const parsed = schema.safeParse(json);
  if (!parsed.success) throw new ModelReplyError("model_malformed", raw, z.prettifyError(parsed.error));
  return json;
}

/** Some templates put the opening tag in the prompt. A tag inside the JSON is a paper's word, and stays. */
function withoutThinking(content: string): string {
  const text = content.trim();
  const opened = text.startsWith("<think>");
  const close = text.indexOf("</think>");
  if (close < 0) return opened ? "" : text;
  return !opened && /^(\{|```)/.test(text) ? text : text.slice(close + "</think>".length).trim();
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
