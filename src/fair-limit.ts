export type FairLimit = <Result>(owner: string | undefined, work: () => Promise<Result>) => Promise<Result>;

/** Runs so many tasks at once. A free place goes to the owner who has the fewest, however long another's line is. */
export function fairLimit(atOnce: number): FairLimit {
  const owners = new Map<string | undefined, { running: number; waiting: (() => void)[] }>();
  let running = 0;

  function startNext(): void {
    const waiting = [...owners].filter(([, line]) => line.waiting.length > 0);
    const [next] = waiting.sort(([, a], [, b]) => a.running - b.running);
    if (!next || running >= atOnce) return;
    const [owner, line] = next;
    // Among equals, the one who was served last goes to the back.
    owners.delete(owner);
    owners.set(owner, line);
    running++;
    line.running++;
    line.waiting.shift()?.();
  }

  return async (owner, work) => {
    const line = owners.get(owner) ?? { running: 0, waiting: [] };
    owners.set(owner, line);
    const turn = Promise.withResolvers<void>();
    line.waiting.push(turn.resolve);
    startNext();
    await turn.promise;
    try {
      return await work();
    } finally {
      running--;
      line.running--;
      if (line.running + line.waiting.length === 0) owners.delete(owner);
      startNext();
    }
  };
}
