import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from 'nats';
import pg from 'pg';
import { idFrom } from '#contracts';
import { runningOn } from '../../services/cli/src/home/run-record.js';
import type { Instance } from './instance.js';
import { ThreadView } from './job.js';

/** As the workspace's owner does it. Resolves once the project is gone from her list. */
export async function deleteInSlack(instance: Instance, name: string) {
  const thread = await ThreadView.start(instance, `project delete ${name}`);
  const { playground } = thread;
  const shown = (words: string) =>
    playground.waitFor(
      `"${words}" in a modal`,
      async () => JSON.stringify((await playground.views('ada')).modal ?? ''),
      (modal) => modal.includes(words),
    );
  await playground.click('ada', await thread.waitForText('Nothing is deleted yet'), 'Delete');
  await shown('What stays');
  await playground.submitModal('ada', {});
  await playground.waitFor(
    'the confirmation to be answered',
    async () => JSON.stringify((await playground.views('ada')).modal ?? ''),
    (modal) => modal && !modal.includes('What stays') && !modal.includes('One moment'),
  );
  while ((await playground.views('ada')).modal) await playground.closeModal('ada');
}

/** Which kinds of thing the instance still holds of the playground's project. */
export async function leftOfShop({ home }: Instance) {
  const { natsUrl, databaseUrl } = runningOn(home)!.servers!;
  const { host, username: user, password: pass } = new URL(natsUrl);
  const nats = await connect({ servers: host, ...(pass ? { user, pass } : { token: user }) });
  const database = new pg.Client(databaseUrl);
  try {
    await database.connect();
    const subjects_filter = `texts.${idFrom('playground', 'project', 'shop')}.>`;
    const { state } = await (await nats.jetstreamManager()).streams.info('texts', { subjects_filter });
    const found = {
      texts: Object.keys(state.subjects ?? {}),
      blobs: await (await nats.jetstream().views.os('blobs')).list(),
      disks: readdirSync(join(home, 'computers')).filter((id) => /^(project|engineer|verifier)-/.test(id)),
      'search rows': (
        await database.query(
          'SELECT id FROM task_search.task_text UNION SELECT id FROM memory.passage WHERE "inProject"',
        )
      ).rows,
    };
    return Object.entries(found).flatMap(([kind, all]) => (all.length ? [kind] : []));
  } finally {
    await Promise.all([nats.close(), database.end()]);
  }
}
