import type { Db } from "mongodb";
import type { Attachment } from "../chat/events.ts";
import type { Turn } from "../chat/turn.ts";
import type { PersonMerger } from "../library/merge-people.ts";
import type { Services } from "../services.ts";
import type { Job } from "../storage/job.ts";
import type { Phrase } from "../wording/phrase.ts";

export interface CommandInput {
  text: string;
  files: Attachment[];
  /** It was an ordinary message that starts with the name, so it may be no command after all. */
  isSpoken?: boolean;
}

export interface Command {
  /** Lower-case letters only, as every platform allows. */
  name: string;
  summary: Phrase;
  /** What follows the name, such as "PAPER [instruction]". */
  usage?: string;
  takesFile?: boolean;
  /** Its text names a paper in the library, so platforms can offer completions. */
  takesPaper?: boolean;
  /** It does not wait behind the conversation's earlier turns. */
  urgent?: boolean;
  /** Its text is never stored, so it is handled at once by the process that received it. */
  secret?: boolean;
  /**
   * Whether a message that starts with the name, without a slash, means the command: "help" does, and
   * "help me with table 2" does not. By default any text does if the command has a usage, and otherwise none.
   */
  meantBy?(text: string): boolean;
  /** Runs under the conversation's lease, so it hands long work to a job. It may be run again after a crash. */
  run(turn: Turn, input: CommandInput): Promise<unknown>;
}

/** What a button, a reaction or an awaited reply sets off. Its name and data are stored, so they keep their form. */
export interface Action<Data> {
  name: string;
  /** Whether its awaited reply may be a bare id or link, which is otherwise a paper to read. */
  takesPapers?(data: Data): boolean;
  /** `text` is the awaited reply, and empty otherwise. */
  run(turn: Turn, data: Data, text: string): Promise<unknown>;
}

export interface Registry {
  commands: Command[];
  actions: Action<never>[];
  jobs: Job<Services, never>[];
  /** For features that keep something for a person, beyond the library itself. */
  personMergers: PersonMerger[];
  personalData: PersonalData[];
  /** For features that keep something made from a file. Each runs once nobody holds that file. */
  fileErasers: ((db: Db, fileId: string) => Promise<unknown>)[];
}

/** What a feature keeps about one person, for `forget me`. */
export interface PersonalData {
  /** Its key in the export. */
  name: string;
  export(db: Db, personId: string): Promise<unknown>;
  /** It may be cut short, so it must bear running again. */
  erase(db: Db, personId: string): Promise<unknown>;
}

/** One feature's share of the registry. */
export type Feature = Partial<Registry>;
