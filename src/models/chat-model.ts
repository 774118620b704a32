import type { ZodType } from "zod";

export interface ChatMessage {
  role: "system" | "user" | "assistant";
  content: string;
}

export interface ModelCall<Reply> {
  /** Names the step in logs and usage, and the schema on the wire: "note", "answer", "repair". */
  purpose: string;
  messages: ChatMessage[];
  /** A PNG that goes with the last message. The reply to such a call is not kept: its caller does that. */
  image?: Uint8Array;
  /** An object whose properties are all required, as strict JSON schemas must be. */
  schema: ZodType<Reply>;
  maxOutputTokens: number;
  /** Within one request, a call that has finished is never made again, even after a crash. */
  requestId: string;
  signal?: AbortSignal;
}

export interface ChatModel {
  readonly name: string;
  /** Who receives the text, as people know them: "OpenAI", or the server's host name. */
  readonly provider: string;
  /** Text sent to it leaves this machine. */
  readonly remote: boolean;
  /** Prompt and reply together must fit in this. */
  contextTokens(): Promise<number>;
  /**
   * Throws a `CarrelError`: model_unavailable (temporary), model_quota, model_auth, model_not_found,
   * model_context, model_rejected, budget_exceeded, budget_monthly_cap or budget_price_unknown; or a `ModelReplyError`:
   * model_refused, model_cut_off or model_malformed.
   */
  ask<Reply>(call: ModelCall<Reply>): Promise<Reply>;
}
