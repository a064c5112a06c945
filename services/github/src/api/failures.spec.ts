import { expect, test } from '@jest/globals';
import { Refusal } from '#contracts';
import { explainFailure } from './failures.js';

const failure = (status, data, headers = {}) => explainFailure({ response: { status, data, headers } }, 'acme/shop');

test.each([
  [429, { message: 'Too many requests' }, {}],
  [500, { message: 'Server Error' }, {}],
  [502, '<html>Bad gateway</html>', {}],
])('%d %j may pass, so it is no refusal', (status, data, headers) => {
  expect(failure(status, data, headers)).not.toBeInstanceOf(Refusal);
});

test('a refusal gives its reason from wherever GitHub put it', () => {
  const drafts = 'Draft pull requests are not supported in this repository.';
  expect(failure(422, { message: drafts }).message).toBe(`GitHub refused that in acme/shop: ${drafts}`);
  expect(failure(422, { message: 'Validation Failed', errors: [{ field: 'base', code: 'invalid' }] })).toMatchObject({
    code: 'github-refused',
    message: 'GitHub refused that in acme/shop: base is invalid',
  });
  expect(failure(401, { message: 'Bad credentials' }).message).toContain('ADJUTANT_GITHUB_PRIVATE_KEY');
});
