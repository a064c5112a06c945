import { expect, test } from '@jest/globals';
import { refusalIn } from './push-upstream.js';

const rejected = (...reasons) => reasons.map((why) => `!\tabc:refs/heads/x\t[remote rejected] (${why})\n`).join('');

test("gives GitHub's reason and remarks, without the refs that only failed along", () => {
  const stdout = rejected('atomic transaction failed', 'protected branch hook declined');
  const stderr = 'remote: error: GH006: Protected branch update failed.   \nerror: failed to push some refs';
  expect(refusalIn({ stdout, stderr })).toBe(
    'GitHub refused it: protected branch hook declined; GH006: Protected branch update failed.',
  );
});

test('a 403 is a refusal', () => {
  const stderr = "fatal: unable to access 'x': The requested URL returned error: 403";
  expect(refusalIn({ stdout: '', stderr })).toBe('GitHub refused it: HTTP 403.');
});

test.each([
  { stdout: rejected('Internal Server Error'), stderr: '' },
  { stdout: '', stderr: 'fatal: The requested URL returned error: 500' },
  { stdout: '', stderr: 'fatal: the remote end hung up unexpectedly' },
])('an outage is not a refusal: %j', (answer) => expect(refusalIn(answer)).toBeUndefined());
