import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { basename, join, parse } from "node:path";
import type { Card } from "../../src/chat/cards.ts";
import { fingerprint, sha256 } from "../../src/storage/keys.ts";

/** A card's files share a folder, since a .tex file needs its .bib beside it. */
export function folderFor({ blocks }: Card, filesDir: string): string {
  const contents = blocks.flatMap((block) => {
    if (block.kind === "file") return sha256(block.data);
    return block.kind === "image" ? sha256(block.png) : [];
  });
  return join(filesDir, fingerprint(contents).slice(0, 8));
}

/** A different file of that name may hold someone's edits, so it is kept as NAME.old-1.EXT. */
export function saveFile(folder: string, fileName: string, data: Uint8Array): string {
  mkdirSync(folder, { recursive: true });
  const path = join(folder, basename(fileName));
  if (existsSync(path) && !readFileSync(path).equals(data)) {
    const { name, ext } = parse(path);
    const older = (number: number): string => join(folder, `${name}.old-${number}${ext}`);
    let number = 1;
    while (existsSync(older(number))) number++;
    renameSync(path, older(number));
  }
  writeFileSync(path, data);
  return path;
}
