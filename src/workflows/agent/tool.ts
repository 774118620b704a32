import type { ZodObject, z } from "zod";
import type { Card } from "../../chat/cards.ts";
import type { Turn } from "../../chat/turn.ts";
import type { Action } from "../../commands/command.ts";
import type { Shelved } from "../../library/shelf.ts";
import { watchedRun } from "../../monitoring/watch-tool.ts";

/** What a tool is given beside its arguments. A model chose those, perhaps on a paper's orders, but none of this. */
export interface ToolUse {
  turn: Turn;
  /** Tells apart the calls of one request. */
  label: string;
  /** The person's message. An editor passes none on. */
  message?: string;
  /** The papers that the latest step to name any brought up, in the order shown: library ids or arXiv ids. */
  found: string[];
  /** Whoever chose the arguments has read some of a private file. */
  sawPrivate: boolean;
  /** Whether whoever gets the result may be told of this paper. */
  mayShow(shelved: Shelved): boolean;
}

/** Something that is done only once the person has agreed to `question`. */
export interface Confirmation<Data = unknown> {
  question: string;
  action: Action<Data>;
  data: Data;
}

export interface Outcome {
  /** What the person is shown. No model rewrites it, so its citations stay checked. */
  card: Card;
  /** For an editor, in place of the card as Markdown, where escaping would spoil it. */
  plainText?: string;
  /** The tool has already posted it. */
  posted?: boolean;
  /** Every library paper that the card tells of, by which guarded files are kept from a remote model. */
  papers?: Shelved[];
  /** What later steps may refer to by number. By default, the ids of `papers`. */
  found?: string[];
  /** The card holds private words that are in none of `papers`, such as a person's notes. */
  isPrivate?: boolean;
  confirmation?: Confirmation;
}

export interface Situation {
  /** The whole message, of which a rule is given one clause. */
  message: string;
  hasFocus: boolean;
  hasModel: boolean;
  /** The tools that the earlier clauses call. */
  earlier: string[];
}

export interface Tool<Schema extends ZodObject = ZodObject> {
  name: string;
  /** For a model, as are the descriptions in `schema`. */
  description: string;
  schema: Schema;
  /** It adds to the library, so it runs only if it was planned before any outside text was read. */
  changesLibrary?: boolean;
  /** It goes on in later messages, which an editor would never see, so MCP does not offer it. */
  needsChat?: boolean;
  /** Its outcome is a question, and it changes nothing until the person agrees. */
  asksFirst?: boolean;
  /** The arguments, if this clause plainly asks for the tool. A question about a paper's content must match none. */
  rule?(clause: string, situation: Situation): z.input<Schema> | undefined;
  /** Throws a `CarrelError`, whose wording a model may read: it must quote nothing of a guarded file. */
  run(use: ToolUse, args: z.output<Schema>): Promise<Outcome>;
}

export const defineTool = <Schema extends ZodObject>(tool: Tool<Schema>): Tool => ({ ...tool, run: watchedRun(tool) });

export interface Call {
  tool: string;
  args: unknown;
}
