import { timer } from '#eventing';
import { logger, messageOf, Settings } from '#platform';
import { KubernetesProvider } from './kubernetes-provider.js';

const log = logger('computers');

/** Finds what a copy has left that was killed while it started a computer. */
export const sweepPods = timer('sweep-pods', 60_000, async (_now, { get }) => {
  const settings = get(Settings);
  if (!settings.kubernetes) return;
  await new KubernetesProvider(settings, settings.kubernetes)
    .sweep()
    .catch((error: unknown) => log.warn(`A leftover pod stays for now: ${messageOf(error)}`));
});
