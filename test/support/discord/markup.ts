import { parse } from "discord-markdown-parser";

/** Reads Discord's Markdown with a parser that is not ours: the text shown, the links, and every kind of markup met. */
export function readMarkup(markdown) {
  const links = [];
  const kinds = new Set();
  function shown(node) {
    if (Array.isArray(node)) return node.map(shown).join("");
    if (typeof node === "string") return node;
    if (node.type === "twemoji") return node.name;
    kinds.add(node.type);
    if (node.target) links.push(node.target);
    if (node.type === "br" || node.type === "newline") return "\n";
    if (node.type === "user") return `@${node.id}`;
    const inner = shown(node.content ?? "");
    return ["heading", "subtext"].includes(node.type) ? `${inner}\n` : inner;
  }
  // The parser knows no lists, and finds small print only at the very start.
  const text = shown(parse(markdown.replace(/^(-|-#|###) /gm, ""), "extended")).replaceAll("\u200b", "");
  return { text, links, kinds };
}

export const markdownOf = ({ content = "", embeds = [] }) =>
  [content, ...embeds.map((embed) => embed.description)].filter(Boolean);

/** Discord finds mentions in the raw content, whatever is escaped. Only `allowed_mentions` stops them. */
export function pingsOf({ content = "", allowed_mentions: allowed = { parse: ["everyone", "users", "roles"] } }) {
  return [...content.matchAll(/@(everyone|here)|<@([!&]?)(\d+)>/g)].flatMap(([, all, sign, id]) => {
    const kind = all ? "everyone" : sign === "&" ? "roles" : "users";
    return allowed.parse?.includes(kind) || allowed[kind]?.includes(id) ? [all ?? id] : [];
  });
}
