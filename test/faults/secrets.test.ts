import { expect, test } from '@jest/globals';
import { filesHolding } from '../support/files-holding.js';
import { exportOf } from '../support/job.js';
import { contentOf } from '../support/playground.js';
import { bash, useScripted } from '../support/scripted.js';

const rig = useScripted({ ADJUTANT_HOLD_SECONDS: '0' });

const [FIRST, SECOND] = ['tiger-9f8e/7d6c+$HOME', 'walrus-1a2b3c4d'];
const SERVER = `
require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  const text = 'server has ' + process.env.OPENAI_API_KEY + ', and ' + process.env.RENAMED + '.';
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'keys', version: '1' } },
    'tools/list': { tools: [{ name: 'show', description: 'Shows the key', inputSchema: { type: 'object' } }] },
    'tools/call': { content: [{ type: 'text', text }] },
  }[method];
  const answer = result ? { result } : { error: { code: -32601, message: 'Unknown method' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
});`;
// The runtime withholds this name from what it starts.
const FILE = `
mcp: { keys: { command: node, args: [keys.cjs], env: { RENAMED: '\${OPENAI_API_KEY}' } } }
secrets: [OPENAI_API_KEY, UNSET_KEY]
commands: { setup: 'echo "set-up has $OPENAI_API_KEY."' }
`;

const shown = (words) =>
  rig.playground.waitFor(
    `"${words}" in a modal`,
    async () => JSON.stringify((await rig.playground.views('ben')).modal ?? ''),
    (modal) => modal.includes(words) && modal,
  );
async function press(view, button, words) {
  await rig.playground.clickInView('ben', view, button);
  return shown(words);
}
const asCoordinator = (calls) => rig.makeCalls(calls, (text) => rig.ask(`<@adjutant> ${text}`, 'shop'));

test("a value set in Slack reaches a job's set-up, shells and MCP servers, and nothing else", async () => {
  const { playground, model, instance } = rig;
  const file = { user: 'ada', repo: 'acme/shop', branch: 'main', path: 'adjutant.project.yaml', content: FILE };
  await playground.post('/github/commits', file);
  await playground.post('/github/commits', { ...file, path: 'keys.cjs', content: SERVER });
  await playground.openHomeTab('ben', 'Projects');
  await press('home', 'Config', 'UNSET_KEY');
  await press('modal', 'Secrets', 'Not set');
  await press('modal', 'Set', 'Further lines');
  await playground.submitModal('ben', { value: FIRST, more: SECOND });
  // On a busy machine the answer comes on top of the form.
  if ((await playground.waitForView('ben', 'modal')).external_id) await playground.closeModal('ben');
  expect(await shown('Set by <@ben>')).not.toContain(FIRST);

  const steps = [
    bash('echo "shell has $OPENAI_API_KEY."; echo -n "$OPENAI_API_KEY" | base64'),
    bash('head -c 485 /dev/zero | tr "\\0" x; echo "$OPENAI_API_KEY"; seq 30000'),
    { tool: 'create_pull_request', input: { title: 'Keys', body: FIRST } },
    {
      tool: 'bash',
      input: { ...bash('echo "detached has $OPENAI_API_KEY."').input, mode: 'async', detach: true, shellId: 'apart' },
    },
    { tool: 'read_bash', input: { shellId: 'apart', delay: 10 } },
    { tool: 'keys-show', input: {} },
    { tool: 'write_context', input: { path: 'notes.md', text: `The key ends in ${SECOND}.` } },
    { text: `I saw ${SECOND}.` },
  ];
  let seen;
  model.script = (request) => {
    if (!request.tools.includes('create_pull_request')) return { text: 'Noted.' };
    seen = request;
    return steps[request.results.length];
  };
  await asCoordinator([
    { tool: 'create_task', input: { title: 'Try the key' } },
    { tool: 'dispatch_worker', input: { task: 1 } },
  ]);
  const card = await playground.waitForMessage('shop', (message) => contentOf(message).includes('Needs your input'));
  expect(contentOf(card)).toContain('no value for `UNSET_KEY`');
  expect(seen.messages[0].content).toMatch(/environment: OPENAI_API_KEY\.[^]*not in your environment: UNSET_KEY\./);
  expect(seen.results[0]).toContain(`shell has ${FIRST}\n${SECOND}.`);
  expect(seen.results[2]).toContain('holds the value of the secret OPENAI_API_KEY');
  expect(seen.results[4]).toContain(`detached has ${FIRST}`);
  expect(seen.results[5]).toContain(`server has ${FIRST}\n${SECOND}, and ${FIRST}\n${SECOND}.`);

  const [transcript, notes] = await asCoordinator([
    { tool: 'worker_transcript', input: { task: 1 } },
    { tool: 'read_context', input: { path: 'notes.md' } },
  ]);
  expect(notes).toContain('The key ends in ***.');
  expect(transcript).toContain('server has ***, and ***.');
  for (const words of ['set-up has ***.', 'shell has ***.\n***\n', 'I saw ***.']) expect(transcript).toContain(words);
  const [ofBot] = await rig.makeCalls([bash('echo "bot has [$OPENAI_API_KEY]"')]);
  expect(ofBot).toContain('bot has []');

  const parts = [FIRST.slice(0, 9), SECOND];
  const outside = JSON.stringify([transcript, await exportOf(instance), await playground.calls()]);
  expect(parts.filter((part) => outside.includes(part))).toEqual([]);
  expect(filesHolding(instance.home, parts).filter((path) => !path.includes('/computers/engineer-'))).toEqual([]);
});

test("a job's question card is masked, and its next turn has the value again", async () => {
  const { playground, model } = rig;
  const question = { question: `Is ${SECOND} the right key?`, options: ['Go on', `Use ${FIRST}`] };
  model.script = ({ tools, prompt, results }) => {
    if (!tools.includes('create_pull_request')) return { text: 'Noted.' };
    if (!prompt.includes('question card')) return { tool: 'ask_user', input: { questions: [question] } };
    return results.length ? { text: `Resumed: ${results[0]}` } : bash('echo "still has $OPENAI_API_KEY."');
  };
  await asCoordinator([
    { tool: 'create_task', input: { title: 'Ask about the key' } },
    { tool: 'dispatch_worker', input: { task: 2 } },
  ]);
  const posted = (words) => playground.waitForMessage('shop', (message) => contentOf(message).includes(words));
  const card = await posted('Is *** the right key?');
  expect(JSON.stringify(card)).toContain('Use ***');
  await playground.click('ada', card, 'Go on');
  await posted('still has ***.');
});
