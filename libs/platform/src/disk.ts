import { existsSync, statfsSync } from 'node:fs';
import type { Settings } from './settings.js';

/** For the person, agent or sender that is refused. It holds no figure, since a stranger may read it. */
export const LOW_DISK = "Adjutant's disk is nearly full, so it takes no new work until its operator frees some space.";

export function freeMebibytes(folder: string): number {
  if (!existsSync(folder)) return Infinity;
  const { bavail, bsize, files, ffree } = statfsSync(folder);
  // With no inode left nothing can be made, however many blocks there are. Some file systems count none.
  return files && !ffree ? 0 : (bavail * bsize) / 2 ** 20;
}

/** What is left under the reserve is for the work that has already been acknowledged. */
export const isDiskLow = ({ home, reserveMebibytes }: Settings): boolean => freeMebibytes(home) < reserveMebibytes;
