import { join } from "node:path";
import { createInterface } from "node:readline";
import { styleText } from "node:util";
import { createTerminalAdapter, type Shown, terminalUser } from "../../adapters/terminal/adapter.ts";
import { splitFiles } from "../../adapters/terminal/inbound.ts";
import type { ChatEvent } from "../chat/events.ts";
import { languageOf } from "../chat/language.ts";
import { createLog } from "../log.ts";
import type { Settings } from "../settings/settings.ts";
import { randomId } from "../storage/keys.ts";
import { terminalWords } from "../wording/terminal.ts";
import { wire } from "./wiring.ts";

/** The terminal chat: the commands of every platform, with numbers to type for buttons. */
export async function chat(settings: Settings, userName: string): Promise<void> {
  const language = settings.CARREL_LANGUAGE;
  const user = terminalUser(userName);
  const say = (text: string): void => void process.stdout.write(`${text}\n`);
  const choices: { messageId: string; buttonId: string }[] = [];
  const finished = new Set<string>();

  function show({ messageId, card, text }: Shown): void {
    // A card that is edited after it was printed has only gained better metadata.
    if (finished.has(messageId)) return;
    if (!card.error && !card.working) finished.add(messageId);
    say(card.working ? styleText("dim", text) : text);
    if (!card.buttons?.length) return;
    // Numbers go on counting, so that an earlier card's buttons can still be reached.
    const first = choices.length;
    choices.push(...card.buttons.map(({ id }) => ({ messageId, buttonId: id })));
    const labels = card.buttons.map(({ label }, index) => `${styleText("cyan", `[${first + index + 1}]`)} ${label}`);
    const hint = first === 0 ? [styleText("dim", terminalWords.typeNumber[languageOf(labels.join()) ?? language])] : [];
    say(`\n${[...labels, ...hint].join("  ")}`);
  }

  function eventFor(line: string): ChatEvent | undefined {
    const id = randomId();
    if (!/^\d{1,3}$/.test(line) || choices.length === 0) {
      return { kind: "message", id, messageId: id, ...user, ...splitFiles(line), mentionsCarrel: true };
    }
    const choice = choices[Number(line) - 1];
    if (!choice) say(terminalWords.noSuchChoice(choices.length)[language]);
    return choice && { kind: "button", id, ...user, ...choice };
  }

  const { services, inbox, stop } = await wire({
    settings,
    log: createLog(settings, "file"),
    lane: { name: `chat ${randomId()}`, passing: true },
    willParse: true,
    adapters: () => [createTerminalAdapter(join(settings.CARREL_DATA_DIR, "files"), "/", show)],
  });
  const lines = createInterface({ input: process.stdin, output: process.stdout, prompt: "\n> " });
  let isBusy = false;
  let isOpen = true;
  lines.on("close", () => {
    isOpen = false;
  });
  lines.on("SIGINT", () => (isBusy ? services.queue.cancel([]) : lines.close()));
  say(terminalWords.welcome[language]);
  lines.prompt();
  for await (const typed of lines) {
    const line = typed.trim();
    if (/^\/?(quit|exit)$/i.test(line)) break;
    const event = line === "" ? undefined : eventFor(line);
    if (event) {
      isBusy = true;
      await inbox.accept(event);
      await services.queue.idle();
      isBusy = false;
    }
    if (isOpen) lines.prompt();
  }
  lines.close();
  await stop();
}
