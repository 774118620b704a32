const INLINE = ["b", "i", "a", "code"];
const ORDINARY = [...INLINE, "pre", "blockquote"];
const RICH_BLOCKS = ["pre", "blockquote", "p", "ul", "li", "details"];
const RICH = [...INLINE, ...RICH_BLOCKS, "summary", "br"];
const NAMED = { lt: "<", gt: ">", amp: "&", quot: '"' };
const TOKEN = /<(\/?)([a-z]+)(?: href="([^"<>]*)"| (expandable))?>|([^<>]+)|./gs;

function decode(text) {
  return text.replace(/&(?:(lt|gt|amp|quot);)?/g, (_, name) => {
    if (!name) throw new Error("can't parse entities: a bare ampersand");
    return NAMED[name];
  });
}

/** The @names and /commands that Telegram finds by itself, anywhere but in code. */
export function detect(text) {
  const signs = /(?<![\p{L}\p{N}_])@\w{2,32}|(?<![\p{L}\p{N}_/<>])\/\w{1,64}(@\w{3,32})?(?![\p{L}\p{N}_/<>])/gu;
  return [...text.matchAll(signs)].map(({ 0: sign, index }) => ({
    type: sign.startsWith("@") ? "mention" : "bot_command",
    offset: index,
    length: sign.length,
  }));
}

/** Reads HTML by Telegram's rules, for ordinary or rich messages, and throws what Telegram would answer. */
export function parseHtml(html, rich = false) {
  if (!html.isWellFormed()) throw new Error("text must be encoded in UTF-8");
  let text = "";
  const open = [];
  const entities = [];
  for (const [token, closing, tag, href, expandable, words] of html.matchAll(TOKEN)) {
    if (words) text += decode(words);
    else if (!(rich ? RICH : ORDINARY).includes(tag)) throw new Error(`can't parse entities: unsupported ${token}`);
    else if (tag === "br") text += "\n";
    else if (closing) {
      const entity = open.pop();
      if (entity?.tag !== tag) throw new Error(`can't parse entities: unmatched end tag ${tag}`);
      entities.push({ ...entity, end: text.length });
      if (rich && !INLINE.includes(tag)) text += "\n";
    } else {
      const isInside = (outer) => outer.tag === tag || outer.tag === "code" || outer.tag === "pre";
      if (open.some(isInside)) throw new Error(`can't parse entities: ${tag} cannot nest here`);
      open.push({ tag, start: text.length, url: href && decode(href), expandable });
    }
  }
  if (open.length > 0) throw new Error("can't parse entities: can't find end tag");
  if (!text.trim()) throw new Error("message text is empty");
  if (rich ? Buffer.byteLength(text) > 32_768 : text.length > 4096) throw new Error("message is too long");
  const counted = entities.filter(({ tag }) => !rich || RICH_BLOCKS.includes(tag));
  if (counted.length > (rich ? 500 : 100)) throw new Error("ENTITIES_TOO_LONG");

  const isCode = (at) =>
    entities.some(({ tag, start, end }) => /code|pre/.test(tag) && start < at.offset + at.length && at.offset < end);
  const urls = entities.flatMap(({ url }) => url ?? []);
  const detected = detect(text).filter((found) => !isCode(found));
  const fold = entities.find(({ tag, expandable }) => expandable || tag === "details");
  const foldStart = entities.find(({ tag }) => tag === "summary")?.end ?? fold?.start;
  const seen = (shown) => shown.replaceAll("\u2060", "").trim();
  return {
    text: seen(text),
    unfolded: seen(text.slice(0, foldStart)),
    links: urls.filter((url) => !url.startsWith("tg:")),
    mentioned: urls.flatMap((url) => /^tg:\/\/user\?id=(.*)/.exec(url)?.[1] ?? []),
    detected: detected.map(({ offset, length }) => text.slice(offset, offset + length)),
  };
}
