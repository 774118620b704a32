type Role = "query" | "passage";

/** These families were trained with a word before each text, and do much worse without it. */
const FAMILIES: [RegExp, Record<Role, string>][] = [
  [/\be5-/i, { query: "query: ", passage: "passage: " }],
  [/nomic-embed-text/i, { query: "search_query: ", passage: "search_document: " }],
];

export function prefixOf(model: string, role: Role): string {
  return FAMILIES.find(([pattern]) => pattern.test(model))?.[1][role] ?? "";
}
