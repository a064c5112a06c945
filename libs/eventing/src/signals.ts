import { setMaxListeners } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';

/** For a signal that any number of waits listen to, which Node would otherwise take for a leak. */
export function sharedController(): AbortController {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  return controller;
}

/** Waits, but no longer than the signal lives. */
export const pause = (ms: number, signal: AbortSignal): Promise<void> =>
  delay(ms, undefined, { signal }).catch(() => undefined);

/** Calls `listener` on abort, at once if that has happened. Returns how to stop listening. */
export function onAbort(signal: AbortSignal, listener: () => void): () => void {
  if (signal.aborted) listener();
  else signal.addEventListener('abort', listener, { once: true });
  return () => signal.removeEventListener('abort', listener);
}

/** Runs `work` with a signal that aborts with any of `parents`, and in any case when the work is over. */
export async function within<T>(parents: AbortSignal[], work: (scope: AbortController) => Promise<T>): Promise<T> {
  const scope = sharedController();
  const releases = parents.map((parent) => onAbort(parent, () => scope.abort()));
  try {
    return await work(scope);
  } finally {
    releases.forEach((release) => release());
    scope.abort();
  }
}
