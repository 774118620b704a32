import { expect, test } from "vitest";
import { plainText } from "../../src/sources/plain-text.ts";

test.each([
  ["<jats:title>Abstract</jats:title><jats:p>One.</jats:p>\n<jats:p>Two &amp; three.</jats:p>", "One. Two & three."],
  ["&lt;i&gt;E. coli&lt;/i&gt; R&amp;amp;D", "E. coli R&D"],
  ["10<sup>6</sup> cells in CO<jats:sub>2</jats:sub>", "10⁶ cells in CO₂"],
  ["10<jats:sup><jats:italic>6</jats:italic></jats:sup> cells", "10^6 cells"],
  [
    String.raw`$10^{-6}$ of $\alpha$ in \textbf{Schr\"{o}dinger}'s {\'e}tude, 5\%`,
    "10⁻⁶ of α in Schrödinger's étude, 5%",
  ],
  [String.raw`$\frac{a}{b}$`, String.raw`\frac{a}{b}`],
  ["p < 0.05, a<b and c>d, <mask>, $5 to $10", "p < 0.05, a<b and c>d, <mask>, $5 to $10"],
])("%j becomes plain", (marked, plain) => expect(plainText(marked)).toBe(plain));
