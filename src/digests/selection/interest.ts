import type { DigestPaper } from "../subscriptions.ts";

/** An interest with all that has been learnt of it. Nothing else is kept, so leaving a vote out undoes it exactly. */
export interface Interest {
  id: string;
  name: string;
  sentence?: string | undefined;
  /** The papers that it was started from, and those of the library if it draws on one. */
  examples: DigestPaper[];
  authors: string[];
  excluded: string[];
  /** Latest first, a paper once for each person who voted. */
  liked: DigestPaper[];
  read: DigestPaper[];
  disliked: DigestPaper[];
  /** The ids of the candidates in its categories. Without it, it may pick any. */
  within?: ReadonlySet<string> | undefined;
}

export type Reason =
  | { kind: "interest" }
  | { kind: "unranked" }
  | { kind: "author"; author: string }
  | { kind: "resembles"; paper: DigestPaper; as: "liked" | "read" | "example" };

export interface Choice {
  paper: DigestPaper;
  interest: Interest;
  reason: Reason;
}
