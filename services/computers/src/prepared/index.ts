import { KeepHome } from '#contracts';
import { handler, reactor, timer, type Context } from '#eventing';
import { logger, messageOf } from '#platform';
import { PreparedHomes } from './prepared-homes.js';

const log = logger('computers');

async function clearIfBarred({ streamId }: { streamId: string }, { get }: Context): Promise<void> {
  await get(PreparedHomes).clearIfBarred(streamId);
}

export const preparedHomes = [
  PreparedHomes,
  handler(KeepHome, async ({ data }, { get }) => ({ obstacle: await get(PreparedHomes).keep(data) })),

  reactor('remove-barred-prepared-homes', {
    'project.deleted': clearIfBarred,
    'config.file-read': clearIfBarred,
    'config.settings-changed': clearIfBarred,
  }),

  timer('sweep-prepared-homes', 60_000, (now, { get }) =>
    get(PreparedHomes)
      .sweep(now)
      .catch((error: unknown) => log.warn(`An old prepared home stays for now: ${messageOf(error)}`)),
  ),
];
