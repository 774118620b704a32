/** Text as LaTeX. Characters beyond ASCII stay as they are in the source, and the preamble says how to print them. */

const ESCAPES: Record<string, string> = {
  "\\": "\\textbackslash{}",
  "~": "\\textasciitilde{}",
  "^": "\\textasciicircum{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "|": "\\textbar{}",
  '"': "\\textquotedbl{}",
  "`": "\\textasciigrave{}",
  // BibTeX counts even escaped braces.
  "{": "\\textbraceleft{}",
  "}": "\\textbraceright{}",
  // After a command or a line's end, these would be read as its options.
  "[": "{[}",
  "]": "{]}",
  "*": "{*}",
};

export function escapeLatex(text: string): string {
  return text
    .normalize("NFC")
    .replace(/[\\~^<>|"`[\]*{}$&#_%]/g, (mark) => ESCAPES[mark] ?? `\\${mark}`)
    .replace(/([-,'])(?=\1)/g, "$1{}");
}

const pairs = (list: string): [string, string][] => list.split(/\s+/).map((pair) => [pair.slice(0, 1), pair.slice(1)]);

const MATHS = new Map(
  pairs(
    `αalpha βbeta γgamma δdelta εvarepsilon ϵepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa λlambda μmu νnu ξxi πpi
    ρrho ςvarsigma σsigma τtau υupsilon φvarphi ϕphi χchi ψpsi ωomega ΓGamma ΔDelta ∆Delta ΘTheta ΛLambda ΞXi ΠPi ΣSigma
    ΥUpsilon ΦPhi ΨPsi ΩOmega ≤leq ≥geq ⩽leqslant ⩾geqslant ≠neq ≈approx ∼sim ≃simeq ≅cong ≡equiv ∝propto ≪ll ≫gg
    ≲lesssim ≳gtrsim ∞infty ∂partial ∇nabla ∑sum ∏prod ∫int √surd ∈in ∉notin ⊂subset ⊆subseteq ⊃supset ∪cup ∩cap
    ∅emptyset ∀forall ∃exists ∧wedge ∨vee ⊕oplus ⊗otimes ⊙odot ⊤top ⊥perp ∗ast ⋆star ⋅cdot ∘circ ◦circ ∓mp
    →rightarrow ←leftarrow ↔leftrightarrow ⇒Rightarrow ⇔Leftrightarrow ↦mapsto ↑uparrow ↓downarrow ⟨langle ⟩rangle
    ∥parallel ‖Vert ∣mid ⌊lfloor ⌋rfloor ⌈lceil ⌉rceil ⋯cdots ℓell ℏhbar ✓checkmark`,
  ),
);
const OTHERS: Record<string, string> = { "−": "\\ensuremath{-}", "′": "\\ensuremath{'}" };
const ACCENTS = new Map(
  pairs("\u0300` \u0301' \u0302^ \u0303~ \u0304= \u0306u \u0307. \u0308\" \u030Ar \u030BH \u030Cv \u0323d \u0327c"),
);

/** What LaTeX prints unaided, with every engine. */
const KNOWN = /[\0-\x7f\u00a0-\u0125\u0128-\u0137\u0139-\u013e\u0141-\u0148\u014a-\u0165\u0168-\u017e–—‘’“”„†‡•…‰€™]/;
export const CHINESE = /[\u3000-\u303f\u3041-\u30ff\u4e00-\u9fff\uff01-\uff5e]/;

function standIn(character: string): string | undefined {
  const command = MATHS.get(character);
  if (command) return `\\ensuremath{\\${command}}`;
  if (OTHERS[character]) return OTHERS[character];
  if (/\p{Cf}|\p{Variation_Selector}/u.test(character)) return "";
  if (/[‐‑‒]/.test(character)) return "-";
  const [base = "", ...marks] = character.normalize("NFD");
  if (marks.length > 0 && /[a-z]/i.test(base) && marks.every((mark) => ACCENTS.has(mark))) {
    return marks.reduce((inner, mark) => `\\${ACCENTS.get(mark)}{${inner}}`, base);
  }
  const plain = character.normalize("NFKC");
  const letters = [...plain].map((one) =>
    KNOWN.test(one) ? escapeLatex(one) : one === character ? undefined : standIn(one),
  );
  if (letters.includes(undefined)) return undefined;
  if (/[\u2070-\u207f\u02b0-\u02b8\u1d2c-\u1d61]/.test(character)) return `\\textsuperscript{${letters.join("")}}`;
  return /[\u2080-\u209c\u1d62-\u1d6a]/.test(character) ? `\\textsubscript{${letters.join("")}}` : letters.join("");
}

/** For a .bib file, which has no preamble. BibTeX leaves the case of a command in braces alone. */
export function portableLatex(text: string): string {
  const characters = [...escapeLatex(text)].map((character) => {
    const command = KNOWN.test(character) || CHINESE.test(character) ? undefined : standIn(character);
    return command === undefined ? character : `{{${command}}}`;
  });
  return characters.join("");
}

const SUBSTITUTE = String.raw`% Characters that the fonts lack. One with no stand-in prints as its code point.
\ifPDFTeX
  \newcommand{\substitute}[2]{\DeclareUnicodeCharacter{#1}{#2}}
  \newcommand{\ifprintable}[1]{{\small[U+#1]}}
\else
  \newcommand{\substitute}[2]{\catcode"#1=\active\begingroup\lccode126="#1\relax\lowercase{\endgroup\protected\def~}{#2}}
  \newcommand{\ifprintable}[1]{\iffontchar\font"#1 \char"#1\relax\else{\small[U+#1]}\fi}
\fi`;

/** Lines for the preamble, without which a character would stop the compiler or vanish. */
export function substitutions(source: string): string[] {
  const lines = [...new Set(source)]
    .filter((character) => !KNOWN.test(character) && !CHINESE.test(character))
    .sort()
    .map((character) => {
      const hex = (character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0");
      return `\\substitute{${hex}}{${standIn(character) ?? `\\ifprintable{${hex}}`}}`;
    });
  return lines.length > 0 ? [SUBSTITUTE, ...lines] : [];
}
