import { expect, test } from '@jest/globals';
import { withClis } from './give-clis.js';

const jira = { title: 'Jira', secrets: ['hunter2'] };
const bot = { kind: 'bot', botId: 'chief' };
const give = (agent: object, computerId: string, runsClis = true) =>
  withClis(
    { brief: { instructions: 'Help.' } } as never,
    { agent, computerId, requester: 'ada' } as never,
    { runsClis } as never,
    { send: async () => ({ clis: [jira], others: [] }) } as never,
  );

test("only a bot's own computer is given connections", async () => {
  expect((await give(bot, 'bot-chief')).clis).toEqual([jira]);
  expect((await give(bot, 'thread-1')).clis).toBeUndefined();
  expect((await give({ kind: 'engineer' }, 'job-1')).clis).toBeUndefined();
  expect((await give({ kind: 'coordinator' }, 'project-1')).clis).toBeUndefined();
});

test('a worker that is too old to mask them is given none, and the bot is told why', async () => {
  const start = await give(bot, 'bot-chief', false);
  expect(JSON.stringify(start)).not.toContain('hunter2');
  expect(start.brief.instructions).toMatch(/Jira, but your computer is too old/);
});
