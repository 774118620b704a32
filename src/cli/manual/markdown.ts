export const GENERATED = "<!-- Made from the code by `npm run docs`. Edit the code, not this page. -->";

export const code = (text: string): string => `\`${text}\``;

export function table(headings: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [line(headings), `|${"---|".repeat(headings.length)}`, ...rows.map(line)].join("\n");
}

export const page = (blocks: string[]): string => `${blocks.filter(Boolean).join("\n\n")}\n`;
