/** How `--help` and the manual arrange the commands. One that is not named here goes under "More". */
export const TOPICS: Record<string, string[]> = {
  "Read and ask": ["chat", "read", "ask", "note", "show", "verify", "unlock", "cancel", "clear", "parse"],
  Library: ["library", "import", "export", "remove", "index"],
  "Find and write": ["search", "related", "compare", "cite", "survey", "screen", "digest", "queue"],
  "You and your channel": ["language", "link", "token", "usage", "feedback", "forget", "uploads", "mute", "unmute"],
  "Run Carrel": ["init", "doctor", "serve", "mcp", "allow", "deny", "trace", "backup", "restore"],
  More: ["help"],
};

const ORDER = Object.values(TOPICS).flat();

export const topicOf = (name: string): string =>
  Object.keys(TOPICS).find((topic) => TOPICS[topic]?.includes(name)) ?? "More";

export const rankOf = (name: string): number => (ORDER.includes(name) ? ORDER.indexOf(name) : ORDER.length);
