// Records the home of this version, for a new backup format or after stored data has gained much:
//   npm run test:features -- --testMatch '**/recorded/record.ts'
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from '@jest/globals';
import { readBackup, writeBackup } from '../../services/cli/src/backup/backup-file.js';
import { startInstance } from '../support/instance.js';
import { exportOf, FOOTER_REQUEST, ThreadView } from '../support/job.js';
import { RECORDED } from './folder.js';

/** No setting lets a card wait long enough for every later version to answer it. */
const withoutExpiry = (line: string) => {
  const { data, ...message } = JSON.parse(line);
  if (!message.subject?.startsWith('events.approval.')) return line;
  const commit = Buffer.from(data, 'base64').toString();
  const lasting = commit.replace(/"expiresAt":"\d{4}/, '"expiresAt":"2400');
  return JSON.stringify({ ...message, data: Buffer.from(lasting).toString('base64') });
};

async function* lastingParts(file: string) {
  for (const { name, open } of (await readBackup(file)).parts) {
    const lines = name.startsWith('streams/events.') && (await text(open())).trimEnd().split('\n');
    yield { name, content: lines ? lines.map((line) => `${withoutExpiry(line)}\n`) : open() };
  }
}

test('records a task that is done, a plan in draft, and a push that waits', async () => {
  const name = join(RECORDED, new Date().toISOString().slice(0, 10));
  expect(existsSync(`${name}.tar`)).toBe(false);
  const instance = await startInstance({ env: { ADJUTANT_HOLD_SECONDS: '0', ADJUTANT_TIME_ZONE: 'UTC' } });
  try {
    const done = await ThreadView.start(instance, FOOTER_REQUEST, 'dm-ben', 'ben');
    await done.answerNextCard();
    await done.answerNextCard();
    await done.waitForText('the verifier passed its head');
    await (await ThreadView.start(instance, '<@adjutant> plan a checkout page', 'shop')).nextCard();
    const waiting = await ThreadView.start(instance, FOOTER_REQUEST);
    await waiting.nextCard();
    await instance.until('every turn to end', async () => {
      const { turns } = JSON.parse(await instance.cli('status', '--json'));
      return turns.running + turns.waiting === 0;
    });
    await instance.stop();

    const whole = join(instance.home, 'whole.tar');
    await instance.cli('backup', whole);
    await writeBackup(`${name}.tar`, lastingParts(whole));
    const exported = JSON.stringify(await exportOf(instance)).replace(/"expiresAt":"\d{4}/g, '"expiresAt":"2400');
    writeFileSync(`${name}.json`, JSON.stringify({ waiting: waiting.ts, exported: JSON.parse(exported) }));
    expect(readFileSync(`${name}.tar`).length).toBeLessThan(1_000_000);
  } finally {
    await instance.remove();
  }
});
