import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { OperatorError, writePrivateFile } from '#platform';

const markerIn = (home: string): string => join(home, 'restoring');

/** The mark stays if the work fails or is killed. */
export async function markedAsRestoring<T>(home: string, work: () => Promise<T>): Promise<T> {
  writePrivateFile(markerIn(home), '');
  const result = await work();
  rmSync(markerIn(home));
  return result;
}

export function refuseHalfRestored(home: string): void {
  if (!existsSync(markerIn(home))) return;
  throw new OperatorError(
    `a restore into ${home} has not finished; if it has stopped, empty that folder and any NATS of your own, and restore again`,
  );
}
