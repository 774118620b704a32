import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Adapter } from "../../src/chat/adapter.ts";
import type { Card } from "../../src/chat/cards.ts";
import type { Account, Place } from "../../src/chat/events.ts";
import { CarrelError } from "../../src/errors.ts";
import { randomId } from "../../src/storage/keys.ts";
import { terminalWords } from "../../src/wording/terminal.ts";
import { folderFor, saveFile } from "./files.ts";
import { renderText } from "./render.ts";

export interface Shown {
  messageId: string;
  card: Card;
  text: string;
  /** Where its files and pictures were saved. */
  files: string[];
}

export function terminalUser(name: string): { sender: Account; place: Place } {
  return {
    sender: { platform: "terminal", id: name, name },
    place: { platform: "terminal", channel: name, direct: true },
  };
}

/**
 * A direct chat on a screen that cannot be edited: each post and each edit is handed to `show`.
 * A card's files are saved in `outDir`, or else in a folder of their own under `filesDir`.
 */
export function createTerminalAdapter(
  filesDir: string,
  prefix: string,
  show: (shown: Shown) => void,
  outDir?: string,
): Adapter<Card> {
  const print = async (card: Card, messageId = randomId()): Promise<string> => {
    const folder = outDir ?? folderFor(card, filesDir);
    const files: string[] = [];
    const text = renderText(card, (name, data) => {
      const path = saveFile(folder, name, data);
      files.push(path);
      return path;
    });
    show({ messageId, card, text, files });
    return messageId;
  };
  const nothing = async (): Promise<void> => {};
  return {
    platform: "terminal",
    readEmoji: "📖",
    start: nothing,
    stop: nothing,
    remove: nothing,
    offerRead: nothing,
    render: async (card) => [card],
    paces: () => [],
    post: (_place, card) => print(card),
    edit: async (_place, messageId, card) => void (await print(card, messageId)),
    whisper: async (_place, _account, card) => void (await print(card)),
    isAdmin: async () => true,
    saveFile: outDir
      ? (path, data) => saveFile(join(outDir, ...path.slice(0, -1)), path.at(-1) ?? "", data)
      : undefined,
    commandLine: (name) => `${prefix}${name}`,
    async download({ handle }, _maxBytes, signal) {
      try {
        return await readFile(handle, { signal });
      } catch (cause) {
        const code = cause instanceof Error && "code" in cause ? String(cause.code) : "";
        if (code === "ENOENT") throw new CarrelError("file_not_found", terminalWords.noFile(handle), { cause });
        throw new CarrelError("file_unreadable", terminalWords.unreadable(handle, code), { cause });
      }
    },
  };
}
