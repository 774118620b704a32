import { globSync } from "node:fs";
import { normalize } from "node:path";

/** On Windows only `*` and `?` are special, so the brackets of "Papers [2024]" stand for themselves. */
const asPattern = (word) => word.replaceAll("\\", "/").replace(/[[(]/g, "[$&]");

/** Windows' shells leave `*.pdf` to the program. As in other shells, a pattern that matches nothing stays. */
export function expandPdfPatterns(words) {
  return words.flatMap((word) => {
    if (!/\*.*\.pdf$/i.test(word) || word.includes("://")) return word;
    const found = globSync(asPattern(word)).map(normalize).sort();
    return found.length > 0 ? found : word;
  });
}
