import { setTimeout as delay } from 'node:timers/promises';

/** Waits for a condition that gives no signal of its own, and returns what made it true. */
export async function until<T>(what: string, check: () => T | Promise<T>, timeoutMs = 100_000) {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    const value = await check();
    if (value) return value as NonNullable<Exclude<T, false>>;
    if (Date.now() > deadline) throw new Error(`Timed out waiting for ${what}`);
    await delay(25);
  }
}
