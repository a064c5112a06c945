import { RaiseStack } from '#contracts';
import { handler, timer } from '#eventing';
import { logger, messageOf } from '#platform';
import { DockerProvider } from '../providers/docker/docker-provider.js';
import { isUnreachable } from '../providers/docker/engine.js';
import { removeOrphanedStacks } from './site.js';
import { Stacks } from './stacks.js';

const log = logger('stacks');

/** A stack goes as its computer does. This finds what a crash, or a removal that failed, has left. */
const sweepStacks = timer('sweep-stacks', 60_000, async (_now, { get }) => {
  const provider = get(DockerProvider);
  if (!provider.objects.mayExist) return;
  await removeOrphanedStacks(provider).catch((error: unknown) => {
    if (!isUnreachable(error)) log.warn(`A stack's leftovers stay for now: ${messageOf(error)}`);
  });
});

export const stacks = [
  Stacks,
  handler(RaiseStack, async ({ data }, { get }) => ({ ready: await get(Stacks).raise(data) })),
  sweepStacks,
];
