import { expect, test } from '@jest/globals';
import { renamed, withEnvironment, without } from './services.js';

const prod = { serviceId: 'auth', environmentId: 'prod', environment: 'prod', url: 'https://a.test/up', isNew: true };
const save = (services, typed = {}) =>
  withEnvironment(services, { ...prod, auth: 'none', newService: { name: 'Auth', icon: 'auth' }, ...typed });
const saved = save([], { auth: 'bearer', secret: 'Bearer s3cret' }).services;

function refusalOf(work) {
  try {
    work();
  } catch (error) {
    return error.code;
  }
}

test('a form that is sent twice makes one service', () => {
  expect(save(saved, { auth: 'bearer', secret: 's3cret' }).services).toEqual(saved);
});

test('a secret is kept for the same origin and kind, and dropped with the authentication', () => {
  expect(save(saved, { auth: 'bearer', url: 'https://A.test:443/other#x' }).environment).toMatchObject({
    url: 'https://a.test/other',
    secret: 's3cret',
  });
  expect(JSON.stringify(save(saved).services)).not.toContain('s3cret');
});

test.each([
  [{ auth: 'bearer', url: 'https://b.test/up' }, 'bad-secret'],
  [{ auth: 'bearer', url: 'http://a.test/up' }, 'bad-secret'],
  [{ auth: 'bearer', url: 'https://a.test:8443/up' }, 'bad-secret'],
  [{ auth: 'header', header: 'X-Key' }, 'bad-secret'],
  [{ auth: 'bearer', secret: 'a\r\nb: c' }, 'bad-secret'],
  [{ secret: 'typed but unused' }, 'bad-auth'],
  ...['', 'Host', 'Proxy-Authorization', 'X Key'].map((header) => [
    { auth: 'header', header, secret: 's' },
    'bad-header',
  ]),
  ...['a.test', 'file:///etc/hosts', 'https://', 'https://me:pw@a.test', 'https://a.test/a b'].map((url) => [
    { url },
    'bad-url',
  ]),
  [{ environment: ' \u200b ' }, 'bad-environment'],
  [{ environmentId: 'second', environment: 'PROD' }, 'bad-environment'],
  [{ serviceId: 'second' }, 'bad-name'],
  [{ environmentId: 'removed', isNew: false }, 'no-such-service'],
  [{ serviceId: 'removed', newService: undefined }, 'no-such-service'],
])('%j is refused as %s', (typed, code) => {
  expect(refusalOf(() => save(saved, typed))).toBe(code);
});

const adding = (count, typed) =>
  Array.from({ length: count }, (_, n) => `n${n}`).reduce((services, name) => save(services, typed(name)).services, []);

test('there are at most 6 environments and 20 services', () => {
  const environment = (name) => ({ environmentId: name, environment: name });
  const service = (name) => ({ serviceId: name, newService: { name, icon: 'web' } });
  expect([6, 7].map((count) => refusalOf(() => adding(count, environment)))).toEqual([undefined, 'bad-environment']);
  expect([20, 21].map((count) => refusalOf(() => adding(count, service)))).toEqual([undefined, 'bad-name']);
});

test('a service can be renamed, and goes with its last environment', () => {
  expect(renamed(saved, { serviceId: 'auth', name: ' AUTH ', icon: 'api' })).toMatchObject([
    { name: 'AUTH', icon: 'api' },
  ]);
  const two = save(saved, { environmentId: 'int', environment: 'int' }).services;
  expect(without(two, { serviceId: 'auth', environmentId: 'int' })).toEqual(saved);
  expect(without(saved, { serviceId: 'auth', environmentId: 'prod' })).toEqual([]);
  expect(without(two, { serviceId: 'auth' })).toEqual([]);
});
