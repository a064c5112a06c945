import { expect, test } from '@jest/globals';
import { emptyModeConfig, helperGuard } from './helper.js';
import { Progress } from './progress.js';

const helper = { name: 'explore', description: '', prompt: '', advice: 'Use the helper.', tools: ['repo_read'] };
const use = (sessionId, toolName, toolArgs?) =>
  helperGuard(helper)({ sessionId, toolName, toolArgs }, { sessionId: 'main' });

test('a helper may call only its own tools, and its agent any', () => {
  expect(use('sub', 'repo_read')).toBeUndefined();
  expect(use('main', 'create_task')).toBeUndefined();
  for (const name of ['create_task', 'task']) {
    expect(use('sub', name, { agent_type: 'explore' })).toMatchObject({ permissionDecision: 'deny' });
  }
});

test("only that helper starts, in the foreground and on the turn's model", () => {
  for (const input of [{ agent_type: 'general-purpose' }, null, 'explore']) {
    expect(use('main', 'task', input)).toMatchObject({ permissionDecision: 'deny' });
  }
  expect(use('main', 'task', { agent_type: 'explore', prompt: 'Where?', mode: 'background', model: 'dear' })).toEqual({
    modifiedArgs: { agent_type: 'explore', prompt: 'Where?', mode: 'sync' },
  });
});

test('without the helper there is neither its tool nor a word of it', () => {
  const config = (offered) => JSON.stringify(emptyModeConfig({ instructions: 'Plan.' }, offered));
  expect(config(helper)).toMatch(/builtin:task.*Use the helper/);
  expect(config(undefined)).not.toMatch(/task|helper|explore/);
});

test('it is one row, without the calls that it makes', () => {
  const rows = [];
  const recorder = { step: (...step) => rows.push(step), tool: ({ name }) => rows.push(name) };
  const { follow } = new Progress(recorder, 'explore');
  const start = (toolName, input, agentId?) =>
    follow({ type: 'tool.execution_start', agentId, data: { toolCallId: '0', toolName, arguments: input } });
  const end = (agentId?) => follow({ type: 'tool.execution_complete', agentId, data: { toolCallId: '0' } });
  start('task', { description: 'Find the heading' });
  start('repo_read', { path: 'a' }, 'sub');
  end('sub');
  end();
  expect(rows).toEqual([['explore', 'Find the heading'], 'explore: Find the heading']);
});
