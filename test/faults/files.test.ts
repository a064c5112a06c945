import { expect, test } from '@jest/globals';
import { png, share } from '../support/files.js';
import { ThreadView } from '../support/job.js';
import { bash, useScripted } from '../support/scripted.js';
import { enterCode, waitForCode } from '../support/sign-in.js';

const rig = useScripted({ ADJUTANT_MODEL_IMAGES: 'no' });

test('files outlast a sign-in and a crash, and a model that cannot see is sent no image', async () => {
  const { playground, instance, model } = rig;
  await playground.post('/github/sign-in', { intervalSeconds: 0 });
  const files = [{ name: 'shot.png', content: png() }];
  const { channel, ts } = await share(playground, 'look', files, { user: 'dee', channel: 'dm-dee' });
  const thread = new ThreadView(instance, channel, ts, 'dee');
  await waitForCode(playground, 'dee');
  await thread.waitForText('kept your message');
  expect(await playground.calls('file-download')).toEqual([]);

  await instance.killAndAwaitRestart('services');
  model.script = ({ results: [listed] }) => (listed ? { text: `Saw ${listed}` } : bash('cd attachments/*/ && ls'));
  await enterCode(playground, 'dee');
  await thread.waitForText('Saw shot.png');
  await thread.waitForText('My model cannot see images');
  expect(model.requests.flatMap(({ images }) => images)).toEqual([]);
});

test('the files of a message that waits at a daily cap arrive when it is raised', async () => {
  const { playground, instance, model } = rig;
  const setCap = async (member) => {
    await playground.openHomeTab('ada', 'Settings');
    await playground.clickInView('ada', 'home', 'Set caps');
    await playground.waitForView('ada', 'modal');
    await playground.submitModal('ada', { member });
  };
  const thread = await rig.ask('Use some tokens');
  await thread.waitForText('scripted');
  await setCap('1k');
  await share(playground, '', [{ name: 'late.txt', content: 'worth the wait' }], { thread_ts: thread.ts });
  await thread.waitForText('daily cap');

  await instance.killAndAwaitRestart('services');
  model.script = ({ results: [read] }) => (read ? { text: read } : bash('cat attachments/*/late.txt'));
  await setCap('50m');
  await thread.waitForText('worth the wait');
});

test('a file that Slack shared just before kill -9 of the services is not sent again', async () => {
  const { playground, instance } = rig;
  await playground.fault({ method: 'files.completeUploadExternal', kind: 'drop_response' });
  await playground.fault({ method: 'files.info', kind: 'rate_limit', retry_after: 600 });
  let thread;
  const [, sent] = await rig.makeCalls(
    [bash('echo hi > a.txt'), { tool: 'send_file', input: { path: 'a.txt' } }],
    async (text) => {
      thread = await rig.ask(text);
      await playground.waitForCall('files.info', ({ fault }) => fault);
      await instance.killAndAwaitRestart('services');
      return thread;
    },
  );
  expect(sent).toBe('The file is in the thread.');
  expect((await thread.replies()).filter(({ files }) => files)).toHaveLength(1);
  expect(await playground.calls('files.completeUploadExternal')).toHaveLength(1);
});
