import { isArtifactBlob, isScreenshotBlob } from '#contracts';

/** What Adjutant holds for one bot. The log shares its disk. */
export const QUOTA_MB = 500;
/** A younger copy may belong to a message that is still queued. */
const KEEP_MS = 86_400_000;

interface Copy {
  name: string;
  bytes: number;
  storedAt: string;
}

/** The oldest copies that must go for `bytes` more to fit, or nothing if it cannot be made to. */
export function roomFor(bytes: number, all: Copy[], now: Date): string[] | undefined {
  // A verdict's screenshots are no copies: they go with its report. Nor are a plan's artifacts.
  const held = all.filter(({ name }) => !isScreenshotBlob(name) && !isArtifactBlob(name));
  let over = held.reduce((sum, copy) => sum + copy.bytes, bytes) - QUOTA_MB * 1024 * 1024;
  const old = held.filter(({ storedAt }) => now.getTime() - Date.parse(storedAt) > KEEP_MS);
  const dropped: string[] = [];
  for (const copy of old.toSorted((one, other) => Date.parse(one.storedAt) - Date.parse(other.storedAt))) {
    if (over <= 0) break;
    over -= copy.bytes;
    dropped.push(copy.name);
  }
  return over > 0 ? undefined : dropped;
}
