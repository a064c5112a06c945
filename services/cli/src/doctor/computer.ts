import { randomUUID } from 'node:crypto';
import type { Settings } from '#platform';
import { chooseProvider } from '../../../computers/src/index.js';
import { failed, passed, type Outcome } from '../checks/finding.js';

export const computerFix = ({ kubernetes }: Settings): string =>
  kubernetes
    ? 'Mend that; see docs/kubernetes.md.'
    : 'Mend that, or set ADJUTANT_BWRAP to a bubblewrap that works here, or ADJUTANT_COMPUTERS to another provider.';

export async function tryComputer(settings: Settings): Promise<Outcome> {
  const [provider, id] = [chooseProvider(settings), 'doctor'];
  try {
    const name = await provider.nameFor(id);
    await provider.start(id, randomUUID());
    if (await provider.isRunning(id)) return passed(`a ${name} computer started`);
    return failed(`it stopped at once: ${await provider.lastWords(id)}`, computerFix(settings));
  } finally {
    await provider.remove(id);
  }
}
