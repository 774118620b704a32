import { plainText } from "../../sources/plain-text.ts";

const pairs = (list: string): [string, string][] => list.split(/\s+/).map((pair) => [pair.slice(1), pair.slice(0, 1)]);

const ACCENTS = new Map(
  pairs(
    "\u0300` \u0301' \u0302^ \u0303~ \u0304= \u0306u \u0307. \u0308\" \u030Ar \u030BH \u030Cv \u0323d \u0327c \u0328k \u0331b",
  ),
);
const SYMBOLS = new Map(
  pairs(
    `ßss øo ØO łl ŁL æae ÆAE œoe ŒOE åaa ÅAA ıi ȷj ðdh ÐDH þth ÞTH đdj ĐDJ ŋng §S ¶P †dag £pounds ©copyright …ldots …dots
    \\textbackslash ~textasciitilde ^textasciicircum <textless >textgreater |textbar "textquotedbl \`textasciigrave
    {textbraceleft }textbraceright _textunderscore $textdollar 'textquotesingle ‘textquoteleft ’textquoteright
    “textquotedblleft ”textquotedblright –textendash —textemdash …textellipsis ®textregistered ™texttrademark
    ©textcopyright °textdegree ±textpm ×texttimes µtextmu €texteuro •textbullet ·textperiodcentered /slash -hyphen
    «guillemotleft »guillemotright ¿textquestiondown ¡textexclamdown`,
  ),
);
/** These change only how the text after them looks. */
const STYLE =
  /^(?:text(?:bf|it|tt|sc|rm|sf|sl|up|normal)?|emph|em|it|bf|rm|sc|tt|sl|sf|[hm]box|relax|protect|(?:it|sc|up)shape|bfseries|mkbib\w+|NoCaseChange|Make\w+case)$/;
const LIGATURES: Record<string, string> = { "---": "—", "--": "–", "``": "“", "''": "”", "~": " " };

const GROUP = String.raw`\{((?:[^{}]|\{[^{}]*\})*)\}`;
const TOKEN = new RegExp(
  [
    String.raw`\\(?:url|href)\s*\{(?<link>[^{}]*)\}`,
    String.raw`\\(?<wrapper>ensuremath|textsuperscript|textsubscript|enquote|mkbibquote|noopsort)\s*${GROUP}`,
    String.raw`(?<math>\$[^$]{1,400}\$(?!\d))`,
    String.raw`\\(?<accent>[\x60'^~=."]|[uvHrdckb](?![a-zA-Z]))\s*(?:\{\s*\\?(?<braced>\p{L})\s*\}|\\(?<dotless>[ij])(?![a-z]) ?|(?<letter>\p{L}))`,
    String.raw`\\(?<command>[a-zA-Z]+)(?<space>\s*)`,
    String.raw`\\(?<escaped>[^a-zA-Z])`,
    String.raw`---?|\x60\x60|''|[~{}]`,
  ].join("|"),
  "gu",
);

const mathText = (math: string): string => plainText(math).replace(/(?<!\\[a-z]+)\{([^{}]*)\}/g, "$1");

function unwrapped(wrapper: string, inner: string): string {
  if (wrapper === "noopsort") return "";
  if (wrapper === "ensuremath") return mathText(`$${inner}$`);
  if (wrapper.endsWith("quote")) return `“${latexText(inner)}”`;
  const tag = wrapper === "textsuperscript" ? "sup" : "sub";
  return plainText(`<${tag}>${latexText(inner)}</${tag}>`);
}

function commandText(command: string, space: string): string {
  if (command === "par") return "\n\n";
  if (ACCENTS.has(command)) return "";
  const symbol = SYMBOLS.get(command) ?? (STYLE.test(command) ? "" : undefined);
  if (symbol !== undefined) return symbol;
  if (/^(?:La|Bib)?TeX$/.test(command)) return command + space;
  const greek = plainText(`\\${command.replace(/^text/, "")}`);
  return greek.length === 1 ? greek + space : `\\${command}${space || " "}`;
}

/** The text that a BibTeX field prints. A command that has no plain form stays. */
export function latexText(latex: string): string {
  if (!/[\\{}$~]|--|``|''/.test(latex)) return latex;
  return latex
    .replace(TOKEN, (all, ...parts) => {
      const { link, wrapper, math, accent, braced, dotless, letter, command, space, escaped } = parts.at(-1);
      if (link !== undefined) return all.startsWith("\\url") ? link : "";
      if (wrapper) return unwrapped(wrapper, parts[2]);
      if (math) return mathText(math);
      if (accent) return `${braced ?? dotless ?? letter}${ACCENTS.get(accent)}`;
      if (command) return commandText(command, space);
      if (escaped) return /[-/@!]/.test(escaped) ? "" : escaped.replace("\\", "\n").replace(/[,;:]/, " ");
      return LIGATURES[all] ?? "";
    })
    .normalize("NFC");
}
