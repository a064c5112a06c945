import { expect, test } from '@jest/globals';
import { Gate } from './gate.js';

const SUPERVISED = { effects: ['reading-command', 'command', 'edit', 'tool'], tools: ['send'] };
const YES = { ok: true, text: '' };

const shell = (toolCallId) => ({ kind: 'shell', toolCallId, fullCommandText: toolCallId, commands: [] });
const start = (gate, toolCallId, agentId) =>
  gate.follow({ type: 'tool.execution_start', agentId, data: { toolCallId, toolName: 'bash', arguments: {} } });
const broken = () => Promise.reject(new Error('no line'));

test('what the mode does not ask about makes no round trip', async () => {
  const approved = { kind: 'approve-once' };
  expect(await new Gate(undefined, broken).config.onPermissionRequest(shell('a'))).toEqual(approved);
  expect(await new Gate(SUPERVISED, broken).config.onPermissionRequest({ kind: 'read', path: '/' })).toEqual(approved);
});

test('it fails closed, with a reason, also for a patch and for a kind that it does not know', async () => {
  const { onPermissionRequest, hooks } = new Gate(SUPERVISED, broken).config;
  const rejected = { kind: 'reject', feedback: expect.stringContaining('no line') };
  expect(await onPermissionRequest(shell('a'))).toEqual(rejected);
  expect(await onPermissionRequest({ kind: 'novel' })).toEqual(rejected);
  expect(await hooks.onPreToolUse({ toolName: 'apply_patch', toolArgs: 'p' })).toMatchObject({
    permissionDecision: 'deny',
  });
});

test('a refusal without words still has feedback, or the turn would end in silence', async () => {
  const gate = new Gate(SUPERVISED, async () => ({ ok: false, text: '' }));
  expect((await gate.config.onPermissionRequest(shell('a'))).feedback).toMatch(/\w/);
});

test("a step gets one card, counting the gateway's tools, and another agent's call waits for the answer", async () => {
  const asked = [];
  let answer;
  const answered = new Promise((resolve) => (answer = resolve));
  const gate = new Gate(SUPERVISED, ({ detail }) => (asked.push(detail), answered));
  for (const id of ['a', 'b', 'tool']) start(gate, id);
  start(gate, 'c', 'sub-agent');
  const [a, b, c] = ['a', 'b', 'c'].map((id) => gate.config.onPermissionRequest(shell(id)));

  expect((await b).feedback).toContain('one at a time');
  expect((await gate.callTool('send', 'tool', broken)).text).toContain('one at a time');
  expect(asked).toEqual(['a']);
  answer(YES);
  expect(await Promise.all([a, c])).toEqual([{ kind: 'approve-once' }, { kind: 'approve-once' }]);

  gate.follow({ type: 'tool.execution_complete', data: { toolCallId: 'a' } });
  expect(await gate.callTool('send', 'tool', async () => YES)).toEqual(YES);
});
