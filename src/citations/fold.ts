/** One character that counts when texts are compared, with what stood between it and the one before. */
export interface Glyph {
  char: string;
  start: number;
  end: number;
  script: "base" | "raised" | "lowered";
  spaced: boolean;
  /** A "soft" dash joins words and may come and go; a "hard" one is a sign, a range or punctuation. */
  dash?: "soft" | "hard";
}

/** A text without case, spacing, dashes or markup. `text[i]` is `glyphs[i].char`. */
export interface Folded {
  text: string;
  glyphs: Glyph[];
}

export const DASH = /[-‐‑‒–—―−﹣－⁻₋]/;
const INVISIBLE = /[\u00ad\u200b-\u200f\u2060\ufeff]/;
const RAISED = /[⁰¹²³⁴-⁾ⁱⁿᵀ]/;
const LOWERED = /[₀-₎ₐ-ₜᵢ-ᵥⱼ]/;
const BARE_SCRIPT = /^(?:[-−–+]?(?:\d+(?:\.\d+)?|[A-Za-z]+)|\([^()]{1,20}\)|[^\s{])/;
const LOOK_ALIKES: [RegExp, string][] = [
  [/["'`´‘’‚‛“”„«»′「」『』]/, "'"],
  [/。/, "."],
  [/、/, ","],
  [/[∗⋆]/, "*"],
  [/[⋅∙]/, "·"],
  [/∼/, "~"],
  [/⩽/, "≤"],
  [/⩾/, "≥"],
  [/ς/, "σ"],
];

export function fold(source: string): Folded {
  const glyphs: Glyph[] = [];
  const scripts: { script: Glyph["script"]; close: number; bracketed: boolean }[] = [];
  let spaced = false;
  let dash: Glyph["dash"];
  for (let at = 0; at < source.length; ) {
    const start = at;
    const code = source.codePointAt(at) ?? 0;
    const char = String.fromCodePoint(code);
    at += char.length;
    const last = glyphs.at(-1);
    while (scripts.at(-1)?.close === start && !scripts.at(-1)?.bracketed) scripts.pop();
    if (scripts.at(-1)?.close === start) {
      scripts.pop();
      if (last) last.end = at;
      continue;
    }
    const opened = char === "^" || char === "_" ? scriptAt(source, at) : undefined;
    if (opened) {
      scripts.push({ script: char === "^" ? "raised" : "lowered", ...opened });
      if (opened.bracketed) at++;
    } else if (DASH.test(char)) dash = dash || !joinsWords(source, start) ? "hard" : "soft";
    else if (INVISIBLE.test(char)) {
      if (char === "\u00ad") dash ??= "soft";
    } else if (/\s/.test(char)) spaced = true;
    else {
      const own = RAISED.test(char) ? "raised" : LOWERED.test(char) ? "lowered" : undefined;
      const script =
        own ?? scripts.findLast((open) => open.script === "raised")?.script ?? scripts[0]?.script ?? "base";
      for (const unit of plainForm(char, code).split("")) {
        glyphs.push({ char: unit, start, end: at, script, spaced, dash });
        spaced = false;
        dash = undefined;
      }
    }
  }
  return { text: glyphs.map(({ char }) => char).join(""), glyphs };
}

function plainForm(char: string, code: number): string {
  const alike = LOOK_ALIKES.find(([pattern]) => pattern.test(char));
  if (alike) return alike[1];
  // Decomposing makes both spellings of an accent equal. It also leaves the stroke of ≠ as a character of its own.
  return (code < 0x80 ? char : char.normalize("NFKD")).toLowerCase();
}

/** The extent of the exponent or subscript that begins at `from`, in any of the ways that people type one. */
function scriptAt(source: string, from: number): { close: number; bracketed: boolean } | undefined {
  if (source[from] === "{") {
    let depth = 0;
    for (let at = from; at < source.length; at++) {
      if (source[at] === "{") depth++;
      else if (source[at] === "}" && --depth === 0) return { close: at, bracketed: true };
    }
    return { close: source.length, bracketed: true };
  }
  const bare = source.slice(from, from + 24).match(BARE_SCRIPT)?.[0];
  if (!bare) return undefined;
  // The brackets of 10^(-4) only group, but those of x^(i) are printed.
  const grouped = /^\(.+\)$/.test(bare) && /\d/.test(source.charAt(from - 2));
  return { close: from + bare.length - (grouped ? 1 : 0), bracketed: grouped };
}

/** True of "state-of", "8-layer" and "trans- former"; false of "x-y", "GPT-3" and "1e-4". */
function joinsWords(source: string, at: number): boolean {
  if (!/[-‐‑–]/.test(source.charAt(at))) return false;
  const before = source.slice(Math.max(0, at - 2), at);
  const after = source.slice(at + 1, at + 12).trimStart();
  if (!/[\p{L}\d]$/u.test(before) || !/^\p{L}/u.test(after)) return false;
  return /^\p{L}{2}/u.test(before) || /^(\p{L}{2}|[ﬀ-ﬆ])/u.test(after);
}
