import type { Settings } from '#platform';
import { passed, type Outcome } from '../checks/finding.js';
import { findDesktop } from '../programs/desktop.js';

export const DESKTOP_FIX = 'Until then, computers work without a screen.';

export async function lookForDesktop({ cache }: Settings): Promise<Outcome> {
  const { root } = await findDesktop(cache);
  return passed(root ? `its programs are unpacked in ${root}` : 'its programs are installed');
}
