import { expect, test } from '@jest/globals';
import { InvalidGrantError } from '@modelcontextprotocol/sdk/server/auth/errors.js';
import type { Credential } from '../credentials/credential.js';
import { problemOf } from './problem.js';
import { grantOf, isDue } from './tokens.js';

const granted = (more: object) =>
  grantOf({ url: '' }, { access_token: 'access', token_type: 'bearer', refresh_token: 'r', ...more }, 0) as Credential;

test.each([
  [{ expires_in: 3600 }, 3539, false],
  [{ expires_in: 3600 }, 3540, true],
  [{ expires_in: 20 }, 9, false],
  [{ expires_in: 0 }, 9999, false],
  [{}, 9999, false],
  [{ expires_in: 1, refresh_token: undefined }, 9999, false],
])('%j after %d s is due: %s', (tokens, seconds, due) => expect(isDue(granted(tokens), seconds * 1000)).toBe(due));

test('a token that no header can carry is not kept', () =>
  expect(() => granted({ access_token: 'a\nb' })).toThrow('cannot be sent'));

test('a problem repeats no secret, known or new', () => {
  expect(problemOf(new InvalidGrantError('refresh-1 is spent'), ['refresh-1'])).toMatchObject({
    code: 'invalid_grant',
    message: 'Its sign-in server said invalid_grant: "[credential] is spent".',
  });
  expect(problemOf(new SyntaxError('"access_token=new" is not valid JSON'), []).message).not.toContain('new');
});
