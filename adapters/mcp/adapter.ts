import type { Adapter } from "../../src/chat/adapter.ts";
import type { Card } from "../../src/chat/cards.ts";
import type { Account, Place } from "../../src/chat/events.ts";

/** The terminal's account, and so its library, in a conversation of its own. */
export function editorUser(name: string): { sender: Account; place: Place } {
  return { sender: { platform: "terminal", id: name, name }, place: { platform: "mcp", channel: name, direct: true } };
}

export interface EditorAdapter extends Adapter<Card> {
  /** What was posted while the work of one request ran, each card as it was last edited. */
  collect<Result>(requestId: string, work: (posted: () => Card[]) => Promise<Result>): Promise<Result>;
}

/** An editor is told nothing unasked, so a post goes to the tool call that caused it, or nowhere. */
export function createEditorAdapter(): EditorAdapter {
  const calls = new Map<string, Map<string, Card>>();
  async function keep(key: string, card: Card): Promise<string> {
    for (const [requestId, cards] of calls) if (key.startsWith(requestId)) cards.set(key, card);
    return key;
  }
  const nothing = async (): Promise<void> => {};
  return {
    platform: "mcp",
    readEmoji: "",
    start: nothing,
    stop: nothing,
    remove: nothing,
    offerRead: nothing,
    whisper: nothing,
    render: async (card) => [card],
    paces: () => [],
    post: (_place, card, { key }) => keep(key, card),
    edit: async (_place, key, card) => void (await keep(key, card)),
    isAdmin: async () => true,
    commandLine: (name) => `carrel ${name}`,
    download: () => Promise.reject(new Error("An editor attaches no files")),
    async collect(requestId, work) {
      const cards = new Map<string, Card>();
      calls.set(requestId, cards);
      return work(() => [...cards.values()]).finally(() => calls.delete(requestId));
    },
  };
}
