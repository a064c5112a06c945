import { join } from 'node:path';
import { messageOf, OperatorError, type KubernetesSettings, type Settings } from '#platform';
import { providerForNew } from '../../../computers/src/providers/choice.js';
import { readinessOf } from '../../../computers/src/providers/docker/engine.js';
import { KubernetesProvider } from '../../../computers/src/providers/kubernetes/kubernetes-provider.js';
import { findBubblewrap } from '../programs/bubblewrap.js';
import { entriesOf } from '../programs/program.js';
import { tell } from '../system/terminal.js';

const holdsSandboxes = ({ home }: Settings): boolean =>
  entriesOf(join(home, 'computers')).some((entry) => !entry.startsWith('.'));

export const usesSandbox = async (settings: Settings): Promise<boolean> =>
  holdsSandboxes(settings) || (await providerForNew(settings)) === 'sandbox';

async function requireEngine({ docker }: Settings): Promise<void> {
  const { has, problem } = await readinessOf(docker);
  if (has === 'nothing') throw new OperatorError(problem);
  tell(problem ?? `New computers run on Docker, from ${docker.image}`);
}

async function requireCluster(settings: Settings, cluster: KubernetesSettings): Promise<void> {
  await new KubernetesProvider(settings, cluster).requireNetworkPolicy().catch((error: unknown) => {
    throw new OperatorError(messageOf(error));
  });
  tell(`New computers run in the namespace ${cluster.namespace}, from ${settings.docker.image}`);
}

/** Checks that computers can be made, and gives the bubblewrap for those on `sandbox`. */
export async function prepareComputers(settings: Settings): Promise<string> {
  if ((await providerForNew(settings)) === 'sandbox') return findBubblewrap(settings);
  await (settings.kubernetes ? requireCluster(settings, settings.kubernetes) : requireEngine(settings));

  const hasSandboxes = holdsSandboxes(settings);
  if (settings.computers && !hasSandboxes) return settings.bwrap;
  return findBubblewrap(settings).catch((error: unknown) => {
    if (hasSandboxes) tell(`Computers that were made on sandbox cannot start: ${messageOf(error)}`);
    return settings.bwrap;
  });
}
