import { chmod, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { UNPACKED_DESKTOP } from '#worker-protocol';

/** It may still be empty: the programs appear in it when they have been fetched. Nothing if it cannot be made. */
export async function desktopFolderIn(cache: string): Promise<string | undefined> {
  const folder = join(cache, UNPACKED_DESKTOP.folder);
  try {
    if (await mkdir(folder, { recursive: true })) await chmod(folder, 0o755);
    return folder;
  } catch {
    return undefined;
  }
}
