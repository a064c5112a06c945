import { expect, test } from '@jest/globals';
import { CompletionRequest } from '../completions.js';
import { playScript } from '../script.js';

const play = (tool, ...said: [string, string][]) =>
  playScript(
    CompletionRequest.parse({
      tools: [{ function: { name: tool } }],
      messages: said.map(([role, content]) => ({ role, content })),
    }),
  );

test('the engineer asks, looks and reports, and the coordinator then closes the task', () => {
  const asked = play('dispatch_worker', ['user', 'Ada wrote: Look into the blurry logo']);
  expect(asked).toMatchObject({ tool: 'create_task' });

  const task: [string, string] = ['user', 'Task #4: Look into the blurry logo'];
  const answer: [string, string] = ['tool', 'The person answered your question card.'];
  expect(play('create_pull_request', task)).toMatchObject({ tool: 'ask_user' });
  expect(play('create_pull_request', task, answer)).toMatchObject({ tool: 'bash' });
  const steer: [string, string] = ['user', "Ben wrote in the task's thread: Try zooming"];
  const { text } = play('create_pull_request', task, answer, ['tool', '0'], steer) as { text: string };
  expect(text).toMatch(/^Nothing needs to change[^]*Try zooming$/);

  expect(play('dispatch_worker', ['user', `The engineer on task #4 ended: finished.\n${text}`])).toEqual({
    tool: 'update_task',
    input: { task: 4, status: 'done' },
  });
});
