import { expect, test } from '@jest/globals';
import { StreamableHTTPError } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { McpError } from '@modelcontextprotocol/sdk/types.js';
import { explain, isSessionLost } from './explain.js';
import { scrub } from './scrub.js';

const notes = { title: 'Notes', auth: 'token' } as const;
const http = (status: number, body = '') => new StreamableHTTPError(status, `Error POSTing to endpoint: ${body}`);

test.each([
  [http(403), false],
  [http(408), true],
  [http(504), true],
  [http(303), true],
  [new McpError(-32602, 'Wrong'), false],
  [new McpError(-32603, 'Oops'), true],
])('after %s a call may have run: %s', (error, mayHaveRun) => {
  expect(explain(notes, error, true, []).mayHaveRun).toBe(mayHaveRun);
  expect(explain(notes, error, false, []).mayHaveRun).toBe(false);
});

test.each([
  [http(404), true],
  [http(400, 'Bad Request: No valid session ID provided'), true],
  [http(400, 'Wrong arguments'), false],
  [http(500, 'The session store is down'), false],
])('%s means a lost session: %s', (error, isLost) => expect(isSessionLost(error)).toBe(isLost));

test('a long error is cut only after its secret is gone', () => {
  const secret = 'abcdefghijklmnopqrstuvwxyz';
  const { message } = explain(notes, http(403, `${'x'.repeat(285)}\n${secret} and more`), true, [secret]);
  expect(message).toContain('x [credential]');
  expect(message).not.toContain('more');
});

test('a secret goes from keys and nested texts, encoded or not', () =>
  expect(scrub({ 'a/b+c=d': [{ url: '?t=a%2Fb%2Bc%3Dd' }, 1, null] }, ['a/b+c=d'])).toEqual({
    '[credential]': [{ url: '?t=[credential]' }, 1, null],
  }));
