import { addAbortListener } from "node:events";

/**
 * Aborts after `limitMs`, or when `outer` does. Declare it with `using`, in place of `AbortSignal.timeout`: that timer
 * cannot be cleared, and until it fires it keeps the whole request in memory, its parsed papers too.
 */
export function deadlineIn(limitMs: number, outer?: AbortSignal): { signal: AbortSignal } & Disposable {
  const abort = new AbortController();
  const timeOut = (): void => abort.abort(new DOMException("The operation was aborted due to timeout", "TimeoutError"));
  const timer = setTimeout(timeOut, limitMs).unref();
  if (outer?.aborted) abort.abort(outer.reason);
  const following = outer && addAbortListener(outer, () => abort.abort(outer.reason));
  return {
    signal: abort.signal,
    [Symbol.dispose]() {
      clearTimeout(timer);
      following?.[Symbol.dispose]();
    },
  };
}
