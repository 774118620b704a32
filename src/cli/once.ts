import { access, constants, mkdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import { createTerminalAdapter, type Shown, terminalUser } from "../../adapters/terminal/adapter.ts";
import { attachmentAt } from "../../adapters/terminal/inbound.ts";
import { requestIdOf } from "../chat/inbox.ts";
import { toMarkdown } from "../chat/markdown.ts";
import { registry } from "../commands/registry.ts";
import { CarrelError } from "../errors.ts";
import { createLog } from "../log.ts";
import type { Settings } from "../settings/settings.ts";
import { randomId } from "../storage/keys.ts";
import { terminalWords } from "../wording/terminal.ts";
import { openLockedFiles } from "./locked-files.ts";
import { wire } from "./wiring.ts";

export interface OnceOptions {
  user: string;
  json?: boolean;
  /** The folder for the files that the command gives. */
  out?: string;
  /** The answer, given beforehand, to whether a sensitive file may go to a remote model. */
  send?: boolean;
  extracts?: boolean;
  /** Whether a locked file's password is read from piped input. A terminal is asked anyway. */
  password?: boolean;
}

/** Before the work starts, so that none is spent on a result that cannot be saved. */
async function writableFolder(folder: string): Promise<string> {
  try {
    await mkdir(folder, { recursive: true });
    await access(folder, constants.W_OK);
    return resolve(folder);
  } catch (cause) {
    throw new CarrelError("bad_folder", terminalWords.unwritable(folder), { cause });
  }
}

/** Runs one command through the same queue and workflows as chat does, and returns the exit code. */
export async function runOnce(
  settings: Settings,
  name: string,
  words: string[],
  options: OnceOptions,
): Promise<number> {
  const user = terminalUser(options.user);
  const outDir = options.out === undefined ? undefined : await writableFolder(options.out);
  const presses: { messageId: string; buttonId: string }[] = [];
  const printed = new Set<string>();
  let failed = false;
  let lastNotice: string | undefined;

  function fail({ code, message }: { code: string; message: string }): void {
    const hint = code === "consent_needed" ? ` ${terminalWords.consentFlags[settings.CARREL_LANGUAGE]}` : "";
    failed = true;
    if (options.json) process.stdout.write(`${JSON.stringify({ error: { code, message: message + hint } })}\n`);
    else process.stderr.write(`${message}${hint}\n`);
  }

  function show({ messageId, card, text, files: saved }: Shown): void {
    const answer =
      card.error?.code === "consent_needed" && card.buttons?.[options.send ? 0 : options.extracts ? 1 : -1];
    if (answer) presses.push({ messageId, buttonId: answer.id });
    else if (card.error?.code === "wrong_password" || card.error?.code === "password_needed") return;
    else if (card.error) fail(card.error);
    else if (card.working) process.stderr.write(`${text}\n`);
    else if (options.json && card.result === undefined) lastNotice = toMarkdown(card.blocks);
    // A card that is edited after it was printed has only gained better metadata.
    else if (!printed.has(messageId)) {
      printed.add(messageId);
      const result = saved.length > 0 ? { ...(card.result as object), files: saved } : card.result;
      process.stdout.write(`${options.json ? JSON.stringify(result) : text}\n`);
    }
  }

  const takesFile = registry.commands.some((command) => command.name === name && command.takesFile);
  const fileAt = (word: string, at: number) =>
    takesFile && words[at - 1] !== "--style" ? attachmentAt(word) : undefined;
  const files = words.flatMap((word, at) => fileAt(word, at) ?? []);
  const text = words.filter((word, at) => !fileAt(word, at)).join(" ");
  const { services, inbox, stop } = await wire({
    settings,
    log: createLog(settings, "file"),
    lane: { name: `once ${randomId()}`, passing: true },
    willParse: takesFile,
    adapters: () => [createTerminalAdapter(join(settings.CARREL_DATA_DIR, "files"), "carrel ", show, outDir)],
  });
  const command = { kind: "command" as const, id: randomId(), ...user, name, text, files };
  try {
    await inbox.accept(command);
    await services.queue.idle();
    await openLockedFiles({
      db: services.db,
      requestId: requestIdOf(command),
      language: settings.CARREL_LANGUAGE,
      piped: options.password === true,
      fail,
      async unlock(password) {
        await inbox.accept({ kind: "command", id: randomId(), ...user, name: "unlock", text: password, files: [] });
        await services.queue.idle();
      },
    });
    for (const press of presses) {
      await inbox.accept({ kind: "button", id: randomId(), ...user, ...press });
      await services.queue.idle();
    }
  } finally {
    await stop();
  }
  if (printed.size === 0 && !failed && lastNotice) process.stdout.write(`${JSON.stringify({ message: lastNotice })}\n`);
  return failed ? 1 : 0;
}
