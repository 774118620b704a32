import type { Rectangle } from "./render.ts";

export const rightOf = (box: Rectangle): number => box.x + box.width;
export const bottomOf = (box: Rectangle): number => box.y + box.height;

export function grown(box: Rectangle, across: number, down = across): Rectangle {
  return { x: box.x - across, y: box.y - down, width: box.width + 2 * across, height: box.height + 2 * down };
}

export function union(a: Rectangle, b: Rectangle): Rectangle {
  const [x, y] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
  return { x, y, width: Math.max(rightOf(a), rightOf(b)) - x, height: Math.max(bottomOf(a), bottomOf(b)) - y };
}

export function overlap(a: Rectangle, b: Rectangle): Rectangle | undefined {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const [width, height] = [Math.min(rightOf(a), rightOf(b)) - x, Math.min(bottomOf(a), bottomOf(b)) - y];
  return width > 0 && height > 0 ? { x, y, width, height } : undefined;
}

/** One rectangle for each line, or part of a line, in a stretch of letters. */
export function linesOf(letters: Rectangle[]): Rectangle[] {
  const lines: Rectangle[] = [];
  for (const letter of letters) {
    const line = lines.at(-1);
    const sameLine = line && overlap(grown(line, letter.height, -0.3 * letter.height), letter);
    if (line && sameLine) lines[lines.length - 1] = union(line, letter);
    else lines.push(letter);
  }
  return lines;
}
