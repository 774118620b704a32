import { globSync } from "node:fs";
import { normalize } from "node:path";

/** Windows' shells leave `*.pdf` to the program. As in other shells, a pattern that matches nothing stays. */
export function expandPdfPatterns(words) {
  return words.flatMap((word) => {
    if (!/\*.*\.pdf$/i.test(word) || word.includes("://")) return word;
    const found = globSync(word.replaceAll("\\", "/")).map(normalize).sort();
    return found.length > 0 ? found : word;
  });
}
