import { Readable } from 'node:stream';
import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { Blobs, startServices } from '#eventing';
import { LOW_DISK, Settings } from '#platform';
import { runningOn } from '../../services/cli/src/home/run-record.js';
import { expectOneLine, type Instance } from '../support/instance.js';
import { ThreadView } from '../support/job.js';
import { startModel } from '../support/model.js';
import { PlaygroundClient } from '../support/playground.js';
import { MEBIBYTE, onSmallDisk } from '../support/small-disk.js';
import { until } from '../support/until.js';

const UNDER_THE_RESERVE = 150 * MEBIBYTE;

let disk: Awaited<ReturnType<typeof onSmallDisk>>;
let model: Awaited<ReturnType<typeof startModel>>;
let instance: Instance;
let playground: PlaygroundClient;
/** What the model does first for a ping, if anything. */
const steps = new Map<string, () => Promise<object | void>>();

const ask = (text: string, user = 'ada') => ThreadView.start(instance, text, `dm-${user}`, user);
const read = async (path: string) => (await fetch(`${instance.url}${path}`)).text();
const says = (words: string) => instance.until(words, () => instance.output.stderr.includes(words));

const untilOneWaits = () =>
  until('a turn to wait', async () => (await read('/metrics')).includes('adjutant_turns{state="waiting"} 1'));

/** The pings that a thread has answers to, and its refusals. */
const outcomesIn = async (thread: ThreadView) =>
  (await thread.replies()).flatMap(({ text }) =>
    text.includes(LOW_DISK) ? ['refused'] : (/(?<=Answer to )ping-\w+/.exec(text) ?? []),
  );

/** A message whose turn is running, and whose model goes on only when told to. */
async function held(ping: string, next?: object) {
  let [asked, release] = [false, () => {}];
  const released = new Promise<void>((resolve) => (release = resolve));
  steps.set(ping, () => ((asked = true), released.then(() => next)));
  const thread = await ask(ping);
  await until('the model to be asked', () => asked);
  return { thread, release };
}

beforeAll(async () => {
  model = await startModel();
  model.script = async ({ prompt, results }) => {
    const ping = prompt.match(/ping-\w+/g)?.at(-1) ?? '';
    return (!results.length && (await steps.get(ping)?.())) || { text: `Answer to ${ping} ${results.join()}` };
  };
  disk = await onSmallDisk(400, { ...model.env, ADJUTANT_GITHUB_POLL_SECONDS: '1', ADJUTANT_TURNS_AT_ONCE: '1' });
  ({ instance } = disk);
  await instance.start();
  playground = new PlaygroundClient(instance.playgroundUrl);
});

afterEach(() => disk.free());

afterAll(async () => {
  await disk?.remove();
  await model?.stop();
});

test('under the reserve new work is refused with the reason, what was acknowledged ends, and all resumes', async () => {
  const input = { project: 'shop', title: 'A footer', request: 'Add a footer', acceptance: 'It has a footer' };
  const running = await held('ping-running', { tool: 'send_to_project', input });
  disk.fill(UNDER_THE_RESERVE);

  const refused = await ask('ping-refused');
  await refused.waitForText(LOW_DISK);
  await (await ask('help')).waitForText('stop');
  const { number } = await playground.github.openIssue('ada', 'The page has no footer');
  await playground.comment('ada', number, '@adjutant /status');
  await instance.until('a refused webhook', async () => {
    const { deliveries } = await playground.get('/github/log');
    return deliveries.some(({ event, attempts }) => event === 'issue_comment' && attempts[0] === 507);
  });
  expect(JSON.parse(await read('/healthz')).unready).toContain(`slack-app: ${LOW_DISK}`);
  expect(await read('/metrics')).toContain('\nadjutant_disk_low 1\n');
  running.release();
  expect((await running.thread.waitForText('Answer to ping-running')).text).toContain(LOW_DISK);

  disk.free();
  await instance.until('health', instance.isHealthy);
  expect(await read('/metrics')).toContain('\nadjutant_disk_low 0\n');
  await playground.waitForRepo(({ issues }) => issues.find((issue) => issue.number === number)!.comments[1]);
  await refused.say('ping-again');
  await refused.waitForText('Answer to ping-again');
  expect(await outcomesIn(refused)).toEqual(['refused', 'ping-again']);
});

test('under the reserve a message that was acknowledged is told that it gets no new computer', async () => {
  const first = await held('ping-first');
  const second = await ask('ping-second', 'ben');
  await untilOneWaits();
  disk.fill(UNDER_THE_RESERVE);
  first.release();
  await second.waitForText(`The computer could not start: ${LOW_DISK}`);
});

test('a disk that fills to the last byte loses nothing, though both servers die meanwhile', async () => {
  const running = await held('ping-running');
  const queued = await ask('ping-queued');
  await untilOneWaits();
  const pids = ['postgres', 'nats'].map(instance.pidOf);
  const filling = setInterval(disk.fill, 10);
  let meanwhile: ThreadView;
  try {
    disk.fill();
    // The log's last block has room for a few more events.
    await instance.until('a write to fail', async () => {
      await ask('help');
      return instance.output.stderr.includes('no space left on device');
    });
    for (const pid of pids) process.kill(pid, 'SIGKILL');
    await says('The disk is full; postgres starts once');
    await says('The disk is full; nats starts once');
    meanwhile = await ask('ping-meanwhile');
  } finally {
    clearInterval(filling);
  }

  disk.free();
  // Only now, since a turn whose own computer cannot write may fail.
  running.release();
  await instance.until('health', instance.isHealthy);
  await running.thread.waitForText('Answer to ping-running');
  await queued.waitForText('Answer to ping-queued');
  await until('the last message to be dealt with', async () => (await outcomesIn(meanwhile)).length);
  await (await ask('ping-after')).waitForText('Answer to ping-after');
  expect(await Promise.all([running.thread, queued, meanwhile].map(outcomesIn))).toEqual([
    ['ping-running'],
    ['ping-queued'],
    // Which it is depends on whether it was looked at before the space was freed.
    [expect.stringMatching(/^(refused|ping-meanwhile)$/)],
  ]);
  await instance.cli('verify');
});

test('a start is refused on a full disk, and one under the reserve works on once space is freed', async () => {
  await instance.stop();
  disk.fill();
  expectOneLine(await instance.attempt(['start']), 'is full; free at least 32 MiB');

  disk.free();
  disk.fill(40 * MEBIBYTE);
  await instance.start();
  await says(LOW_DISK);
  disk.free();
  await (await ask('ping-last')).waitForText('Answer to ping-last');

  // More than was free when NATS started.
  const settings = new Settings({ NATS_URL: runningOn(instance.home)!.servers!.natsUrl });
  const client = await startServices({ settings, services: {} });
  const large = Readable.from([Buffer.alloc(45 * MEBIBYTE)]);
  await client.get(Blobs).put('test/large', large).finally(client.close);
});
