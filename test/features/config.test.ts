import { createHmac } from 'node:crypto';
import { expect, test } from '@jest/globals';
import { playgroundEnvironment } from '../../services/playground/src/index.js';
import { buttonLabels, contentOf } from '../support/playground.js';
import { useScripted } from '../support/scripted.js';

const rig = useScripted();

const commit = (path, content, branch = 'main') =>
  rig.playground.post('/github/commits', { user: 'ada', repo: 'acme/shop', branch, path, content });
const wordsOf = (view) =>
  [...JSON.stringify(view ?? {}).matchAll(/"(?:text|initial_value)":("(?:[^"\\]|\\.)*")/g)]
    .map(([, text]) => JSON.parse(text))
    .join('');
const shown = (user, type, words) =>
  rig.playground.waitFor(
    `"${words}" in ${user}'s ${type}`,
    async () => wordsOf((await rig.playground.views(user))[type]),
    (seen) => seen.includes(words) && seen,
  );

async function openConfig(user, button?, words?) {
  const { playground } = rig;
  while ((await playground.views(user)).modal) await playground.closeModal(user);
  await playground.openHomeTab(user, 'Projects');
  await playground.clickInView(user, 'home', 'Config');
  const config = await shown(user, 'modal', 'commands.setup');
  if (!button) return config;
  await playground.clickInView(user, 'modal', button);
  return shown(user, 'modal', words);
}
const edit = (user) => openConfig(user, 'Edit settings', 'YAML');

/** On a busy machine the answer comes on top of the form, not under its field. */
async function refused(user, values, words) {
  const answer = JSON.stringify(await rig.playground.submitModal(user, values));
  if (answer.includes(words)) return;
  await shown(user, 'modal', words);
  await rig.playground.closeModal(user);
}
async function submit(user, values, words) {
  const { playground } = rig;
  await playground.submitModal(user, values);
  if ((await playground.waitForView(user, 'modal')).external_id) await playground.closeModal(user);
  return shown(user, 'modal', words);
}
const asCoordinator = (calls) => rig.makeCalls(calls, (text) => rig.ask(`<@adjutant> ${text}`, 'shop'));

test('settings overlay the file, and of two edits at once neither is lost', async () => {
  await commit('chiefbot.project.yaml', 'workers: { max: 9 }');
  const config = await openConfig('ada');
  expect(config).toContain('Ignored: `chiefbot.project.yaml`');
  expect(config).toContain('commands.test  node --test  ·  file');
  expect(config).toContain('workers.max  2  ·  default');

  await edit('ada');
  await edit('ben');
  await refused('ada', { Settings: 'workers: { max: 0 }' }, 'Line 1: workers.max must be');
  await submit('ada', { Settings: 'secrets: [ADAS]' }, 'secrets  [ADAS]  ·  settings');
  const bens = '# ours\ncommands: { setup: echo from the settings; exit 3 }';
  const conflict = await submit('ben', { Settings: bens }, 'Not saved');
  expect(conflict).toContain('secrets: [ADAS]');
  expect(conflict).toContain(bens);
  const merged = await submit('ben', { Settings: `${bens}\nsecrets: [ADAS]` }, 'exit 3  ·  settings');
  expect(merged).toContain('commands.test  node --test  ·  file');
});

test('a template is picked from the catalogue, with only repos that the member can read', async () => {
  await openConfig('ben', 'Template and services', 'No template');
  await submit('ben', { template: 'java-react-enterprise' }, 'This repo is');
  await refused('ben', { service: 'ui', api: 'acme/no-such-repo' }, 'services.api');
  const config = await submit('ben', { service: 'ui', api: 'acme/shop@main' }, 'service  ui  ·  settings');
  expect(config).toContain('api: {repo: acme/shop, ref: main}');

  await openConfig('ben', 'Template and services', 'No template');
  await submit('ben', { template: 'As in the project file' }, 'template  not set  ·  default');
  expect(await edit('ben')).toContain('# ours');
});

test('a push webhook brings an invalid file to the row, and a job says that it has the settings alone', async () => {
  const { instance, playground } = rig;
  await commit('adjutant.project.yaml', 'commands: { test: x }\nconectors: [github]');
  const body = JSON.stringify({
    ref: 'refs/heads/main',
    repository: { full_name: 'acme/shop', default_branch: 'main' },
  });
  const { ADJUTANT_GITHUB_WEBHOOK_SECRET: secret } = playgroundEnvironment({
    home: instance.home,
    port: Number(new URL(instance.playgroundUrl).port),
  }).github;
  const signature = `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`;
  await playground.openHomeTab('ada', 'Projects');
  const headers = { 'content-type': 'application/json', 'x-github-event': 'push', 'x-hub-signature-256': signature };
  expect((await fetch(`${instance.url}/github/webhooks`, { method: 'POST', headers, body })).ok).toBe(true);
  await shown('ada', 'home', 'Invalid project file');
  expect(await openConfig('ada')).toContain('Line 2: Unknown key "conectors". The nearest valid key is "connectors".');

  const [, dispatched] = await asCoordinator([
    { tool: 'create_task', input: { title: 'Anything' } },
    { tool: 'dispatch_worker', input: { task: 1 } },
  ]);
  expect(dispatched).toContain('adjutant.project.yaml is invalid');
  await playground.waitForMessage('shop', (message) =>
    ['was blocked', 'settings alone'].every((words) => contentOf(message).includes(words)),
  );
  const [transcript] = await asCoordinator([{ tool: 'worker_transcript', input: { task: 1 } }]);
  expect(transcript).toContain('from the settings');
});

test('proposed settings apply only once a member accepts them', async () => {
  const { playground } = rig;
  const thread = await rig.ask('<@adjutant> propose some settings', 'shop');
  // A message during that turn would steer it, and bring no news.
  await thread.waitForText('Fetched main at');
  const card = await playground.waitForButton('shop', 'Accept');
  await playground.click('gus', card, 'Accept');
  await playground.waitForMessage('shop', ({ ephemeral_to }) => ephemeral_to === 'gus');
  expect(await openConfig('ada')).toContain('workers.max  2  ·  default');

  await playground.click('ben', card, 'Accept');
  const answered = await playground.waitForMessage('shop', (message) => contentOf(message).includes('<@ben> accepted'));
  expect(buttonLabels(answered)).toEqual([]);
  const config = await openConfig('ada');
  expect(config).toContain('workers.max  3  ·  settings');
  expect(config).toContain('exit 3  ·  settings');

  await thread.say('<@adjutant> and now?');
  await rig.instance.until('the coordinator to be told', () =>
    rig.model.requests.some(({ prompt }) => prompt.includes('accepted the settings')),
  );
});

test('the typed command shows the state of the file, and its button opens nothing for an outsider', async () => {
  const { playground } = rig;
  await rig.ask('<@adjutant> project config', 'shop');
  const card = await playground.waitForButton('shop', 'Config');
  expect(contentOf(card)).toContain('Invalid project file');
  await playground.click('gus', card, 'Config');
  await playground.waitForMessage('shop', (one) => one.ephemeral_to === 'gus' && one.ts > card.ts);
  expect((await playground.views('gus')).modal).toBeFalsy();
});
