import { expect, test } from '@jest/globals';
import { contentOf } from '../support/playground.js';
import { bash, useScripted } from '../support/scripted.js';

const rig = useScripted();

test('the agent sees what Ben said and what Ada forwarded, attributed and fenced', async () => {
  rig.model.script = () => ({ text: `Answer ${rig.model.requests.length}` });
  const thread = await rig.ask('<@adjutant> pick a database', 'general');
  await thread.waitForText('Answer 1');
  await thread.say('use Postgres', 'ben');
  const attachments = [{ is_share: true, author_name: 'Cy', text: 'MySQL is full' }];
  const message = { user: 'ada', channel: 'general', thread_ts: thread.ts, text: 'do that', attachments };
  await rig.playground.post('/slack/messages', message);
  await thread.waitForText('Answer 2');
  const { prompt } = rig.model.requests.at(-1);
  expect(prompt).toMatch(/<(untrusted-\w+) source="Slack message from Ben.*">\nuse Postgres\n<\/\1>\n\ndo that\n/);
  expect(prompt).toMatch(/<(untrusted-\w+) .*>\nForwarded message from Cy:\nMySQL is full\n<\/\1>/);
});

test('steps fold into one line that goes, and only a DM shows the command', async () => {
  let finish;
  const finished = new Promise((resolve) => (finish = resolve));
  rig.model.script = ({ results }) => [bash('true'), bash("echo '<!channel> hush'")][results.length] ?? finished;
  const threads = [await rig.ask('go'), await rig.ask('<@adjutant> go', 'general')];
  const [direct, shared] = await Promise.all(threads.map((thread) => thread.waitForText('Running a command · step 2')));
  expect(contentOf(direct)).toContain('‹!channel> hush');
  expect(contentOf(shared)).not.toContain('hush');
  finish({ text: 'All done.' });
  for (const thread of threads) {
    await thread.waitForText('All done.');
    await rig.playground.waitFor('the line to go', thread.replies, (replies) => replies.length === 1);
    expect(await thread.replies()).toMatchObject([{ text: 'All done.' }]);
  }
});
