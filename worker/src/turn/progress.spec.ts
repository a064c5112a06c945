import { expect, test } from '@jest/globals';
import { Progress } from './progress.js';

function after(...commands) {
  const progress = new Progress({ step() {} });
  for (const input of commands) {
    progress.follow({ type: 'tool.execution_start', data: { toolCallId: 'call', toolName: 'bash', arguments: input } });
  }
  return progress;
}
const running = (command) => ({ type: 'shell', status: 'running', command });

test('a turn waits for a slow command and a sub-agent, but not for a server', () => {
  const progress = after({ command: 'npm test' }, { command: 'npm start', mode: 'async' });
  const tasks = [running('npm test'), { type: 'agent', status: 'running' }, running('npm start')];
  expect(tasks.map((task) => progress.awaits(task))).toEqual([true, true, false]);
  expect(progress.awaits({ ...running('npm test'), status: 'completed' })).toBe(false);
});
