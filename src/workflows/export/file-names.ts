/** In bytes. A picture's path holds its paper's name once more, and Windows allows 260 characters in all. */
const LONGEST_NAME = 80;
const WINDOWS_DEVICE = /^(?:con|prn|aux|nul|com\d|lpt\d)(?=\.|$)/i;

/** A name that every system takes, and that Obsidian can link to. */
export function fileName(text: string): string {
  const plain = text
    .normalize("NFC")
    .toWellFormed()
    .replace(/[\p{C}<>:"/\\|?*#^[\]%\s]+/gu, " ");
  let name = "";
  for (const character of plain.replace(/^[. ]+/, "")) {
    if (Buffer.byteLength(name + character) > LONGEST_NAME) break;
    name += character;
  }
  return name.replace(/[. ]+$/, "").replace(WINDOWS_DEVICE, "$&_") || "paper";
}

/** Gives names that differ even where a file system ignores case. */
export function namer(...reserved: string[]): (text: string) => string {
  const uses = new Map(reserved.map((name) => [name.toLowerCase(), 1]));
  return (text) => {
    const stem = fileName(text);
    let name = stem;
    while (uses.has(name.toLowerCase())) {
      const copy = (uses.get(stem.toLowerCase()) ?? 1) + 1;
      uses.set(stem.toLowerCase(), copy);
      name = `${stem} ${copy}`;
    }
    uses.set(name.toLowerCase(), 1);
    return name;
  };
}
