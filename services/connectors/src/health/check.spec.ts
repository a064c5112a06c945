import { expect, test } from '@jest/globals';
import { Check } from './check.js';
import { googleGrant } from './google-key.js';
import { urlOf } from './prober.js';

const probe = { name: 'API', url: '{{url}}/ping' };

test.each([
  [{ probes: [] }, 'probes'],
  [{ probes: [{ ...probe, url: 'file:///x' }] }, 'probes.0.url'],
  [{ probes: [{ ...probe, headers: { Host: 'x' } }] }, 'probes.0.headers.Host'],
  [{ probes: [{ ...probe, expect: [{ at: 'a[0]', is: '0', otherwise: 'No' }] }] }, 'probes.0.expect.0.at'],
  [{ probes: [probe], signIn: { kind: 'magic' } }, 'signIn.kind'],
])('%j is wrong at %s', (check, key) => {
  expect(Check.safeParse(check).error?.issues.map(({ path }) => path.join('.'))).toEqual([key]);
});

test('only an address field can steer a request', () => {
  const fields = { url: { kind: 'url' }, project: { kind: 'text' } };
  const values = { url: 'https://a.test/x', project: 'p/../q?r' };
  expect(urlOf('{{url}}/{{project}}', { fields }, values)).toBe('https://a.test/x/p%2F..%2Fq%3Fr');
});

test.each(['', '{}', '{"client_email":"a@b.test","private_key":"nonsense"}'])('%j is no Google key', (file) => {
  expect(googleGrant(file, 'scope', 'https://a.test', new Date())).toBeUndefined();
});
