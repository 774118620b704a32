import { readFile } from "node:fs/promises";
import { downloadAttachment } from "../../chat/download.ts";
import type { Turn } from "../../chat/turn.ts";
import { CarrelError } from "../../errors.ts";
import { importWords } from "../../wording/import.ts";
import { type Archive, openArchive } from "./archive.ts";
import { MEGABYTE } from "./kinds.ts";
import type { Location, Origin } from "./store.ts";

/** Gets the bytes of an import's files from where they came. A zip is opened once, until the opener is disposed of. */
export class Opener {
  readonly origins: Origin[];
  readonly #turn: Turn;
  readonly #archives = new Map<number, Promise<Archive>>();

  constructor(turn: Turn, origins: Origin[]) {
    this.#turn = turn;
    this.origins = origins;
  }

  async #bytesOf(origin: Origin | undefined, mostBytes: number): Promise<Uint8Array> {
    const { signal } = this.#turn;
    if (!origin || "list" in origin) throw new Error("an import's item names no file");
    if ("upload" in origin) return downloadAttachment(this.#turn, origin.upload, mostBytes);
    return readFile(origin.path, { signal }).catch((cause) => {
      signal.throwIfAborted();
      throw new CarrelError("file_unreadable", importWords.unreadable(String(cause.code)), { cause });
    });
  }

  archive(index: number): Promise<Archive> {
    const { CARREL_MAX_IMPORT_MB, CARREL_MAX_IMPORT_FILES } = this.#turn.services.settings;
    const origin = this.origins[index];
    const open = async (): Promise<Archive> =>
      openArchive(
        origin && "path" in origin ? origin.path : await this.#bytesOf(origin, CARREL_MAX_IMPORT_MB * MEGABYTE),
        CARREL_MAX_IMPORT_FILES,
      );
    const archive = this.#archives.get(index) ?? open();
    this.#archives.set(index, archive);
    return archive;
  }

  /** `mostBytes` bounds a download. The sizes of other files are known, and checked, beforehand. */
  async read({ origin, member }: Location, mostBytes: number): Promise<Uint8Array> {
    const inside = member === undefined ? undefined : (await this.archive(origin)).members[member];
    return inside ? inside.read() : this.#bytesOf(this.origins[origin], mostBytes);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.allSettled([...this.#archives.values()].map(async (archive) => (await archive).close()));
  }
}
