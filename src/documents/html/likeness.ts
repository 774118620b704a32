/** Letters and digits, which are all that a PDF's text layer and other forms of a formula reliably share. */
export function symbolsOf(text: string): string[] {
  return text.normalize("NFKC").match(/[\p{L}\p{N}]/gu) ?? [];
}

/** From 0 to 1: how much two collections have in common, whatever their order. */
export function likeness(one: string[], other: string[]): number {
  const left = new Map<string, number>();
  for (const item of one) left.set(item, (left.get(item) ?? 0) + 1);
  const shared = other.filter((item) => {
    const count = left.get(item) ?? 0;
    left.set(item, count - 1);
    return count > 0;
  });
  return (2 * shared.length) / (one.length + other.length || 1);
}
