import { decodeHTMLStrict } from "entities";

const pairs = (list: string): Map<string, string> =>
  new Map(list.split(" ").map((pair) => [pair.slice(0, -1), pair.slice(-1)]));

const SYMBOLS = pairs(
  "alphaα betaβ gammaγ deltaδ epsilonε varepsilonε zetaζ etaη thetaθ iotaι kappaκ lambdaλ muμ nuν xiξ piπ rhoρ " +
    "sigmaσ tauτ upsilonυ phiφ varphiφ chiχ psiψ omegaω GammaΓ DeltaΔ ThetaΘ LambdaΛ XiΞ PiΠ SigmaΣ UpsilonΥ PhiΦ " +
    "PsiΨ OmegaΩ times× pm± sim∼ approx≈ simeq≃ le≤ leq≤ ge≥ geq≥ lesssim≲ gtrsim≳ neq≠ to→ rightarrow→ infty∞ " +
    "cdot· ellℓ in∈ sqrt√ odot⊙ circ∘ dots… ldots… ssß oø OØ lł LŁ aeæ aaå",
);
const ACCENTS = pairs("'\u0301 `\u0300 ^\u0302 \"\u0308 ~\u0303 c\u0327 v\u030C u\u0306 H\u030B");
const RAISED = pairs("0⁰ 1¹ 2² 3³ 4⁴ 5⁵ 6⁶ 7⁷ 8⁸ 9⁹ +⁺ -⁻ −⁻");
const LOWERED = pairs("0₀ 1₁ 2₂ 3₃ 4₄ 5₅ 6₆ 7₇ 8₈ 9₉ +₊ -₋ −₋");
const TAG_END = String.raw`(?:\s+[\w:-]+=(?:"[^"]*"|'[^']*'))*\s*/?>`;
const BLOCK_TAG = new RegExp(`</?(?:jats:)?(?:p|sec|title|br|div|h[1-6]|list|list-item|li|abstract)${TAG_END}`, "gi");
/** Only known tags go, as abstracts also hold "p < 0.05" and "<mask>". */
const INLINE_TAG = new RegExp(
  `</?(?:(?:jats|mml|ns\\d):[\\w-]+|i|b|u|a|em|strong|span|tt|scp?|italic|bold|math|tex-math|inline-formula)${TAG_END}`,
  "gi",
);
const TEX_STYLE =
  /\\(?:text(?:bf|it|tt|sc|rm|sf)?|math(?:bf|it|rm|sf|tt|cal|bb)|emph|url|mbox|bm|operatorname)\s?\{([^{}]*)\}/g;

/** Keeps 10⁶ apart from 106. */
function shifted(text: string, raised: boolean): string {
  const letters = [...text].map((letter) => (raised ? RAISED : LOWERED).get(letter));
  if (letters.every(Boolean)) return letters.join("");
  return `${raised ? "^" : "_"}${text.length > 1 ? `(${text})` : text}`;
}

function withoutMarkup(text: string): string {
  return text
    .replace(/^\s*<(?:jats:)?title>\s*(?:abstract|summary)\s*<\/(?:jats:)?title>/i, "")
    .replace(/<((?:jats:)?su[pb])>([^<]*)<\/\1>/gi, (_, tag: string, inner: string) => shifted(inner, /p$/i.test(tag)))
    .replace(/<mml:msup>(<mml:m\w+>[^<]*<\/mml:m\w+>)/g, "$1^")
    .replace(/<(\/?)(?:jats:)?su([pb])>/gi, (_, closing, kind) => (closing ? "" : kind === "p" ? "^" : "_"))
    .replace(/<\/(?:jats:)?title>/gi, ": ")
    .replace(BLOCK_TAG, " ")
    .replace(INLINE_TAG, "");
}

function withoutTex(text: string): string {
  return (
    text
      .replace(
        /\{\\(['`^"~])\{?\\?([a-z])\}?\}|\\(['`^"~])(?:\{\\?([a-z])\}|([a-z]))|\\([cvuH])\{([a-z])\}/gi,
        (all, ...parts) => {
          const [accent = "", letter] = parts.slice(0, 7).filter(Boolean);
          return ACCENTS.has(accent) ? `${letter}${ACCENTS.get(accent)}` : all;
        },
      )
      .replace(TEX_STYLE, "$1")
      .replace(TEX_STYLE, "$1")
      .replace(/\{\\(?:it|bf|em|rm|tt|sc) ([^{}]*)\}/g, "$1")
      .replace(/\\(log|exp|min|max|ln|sin|cos)\b/g, "$1")
      .replace(/\{\\([a-z]+)\}|\\([a-z]+)/gi, (all, braced, bare) => SYMBOLS.get(braced ?? bare) ?? all)
      // A digit after the closing sign means prices, as in "$5 to $10".
      .replace(/(?<!\\)\$\$?([^$]+)\$\$?(?!\d)/g, (_, math: string) =>
        math.replace(/([_^])(?:\{([^{}]*)\}|(\w))/g, (_all, mark, many, one) => shifted(many ?? one, mark === "^")),
      )
      .replace(/\\([%&_#$])/g, "$1")
      .replace(/\\[,; ]/g, " ")
  );
}

/** A title or an abstract without its JATS, HTML, entities and common TeX. TeX that has no plain form stays. */
export function plainText(text: string): string {
  // Some publishers escape their markup, and some escape it twice.
  const unescaped = decodeHTMLStrict(withoutMarkup(decodeHTMLStrict(withoutMarkup(text))));
  return withoutTex(unescaped).replace(/\s+/g, " ").trim().normalize("NFC");
}
