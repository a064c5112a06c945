import { expect, test } from '@jest/globals';
import { namespaceFix } from '#platform';
import { parseOsRelease, sourceLists } from './sources.js';
import { isAtLeast, versionIn } from './versions.js';

test.each([
  ['nats-server: v2.10.23', true],
  ['nats-server: v2.11.0-dev', true],
  ['nats-server: v2.10.22', false],
  ['nats-server: v2.9.25', false],
  ['no version here', false],
])('%s is at least 2.10.23: %s', (output, fits) => {
  expect(isAtLeast(versionIn(output), [2, 10, 23])).toBe(fits);
});

test('only Debian has a release to fetch from', () => {
  expect(parseOsRelease('VERSION_ID="12"\nVERSION_CODENAME=bookworm\nID=debian\n')).toEqual({
    codename: 'bookworm',
    version: 12,
  });
  expect(parseOsRelease('VERSION_CODENAME=noble\nID=ubuntu\nID_LIKE=debian\n')).toBeUndefined();
});

const targets = [
  'http://vendor.test/debian/ bookworm main',
  'http://node.test/ nodistro main',
  'http://mirror.test/debian/ bookworm main',
  'http://mirror.test/debian/ bookworm main',
  'http://mirror.test/debian/ bookworm contrib',
  'http://mirror.test/debian/ bookworm-updates main',
  'http://mirror.test/security/ bookworm-security main',
].join('\n');
const sourcesOf = (list = '') =>
  list
    .trim()
    .replace(/deb \[signed-by=\S+\] /g, '')
    .split('\n');

test("the machine's own mirror is tried first, with its security updates", () => {
  const lists = sourceLists(targets, 'bookworm');
  expect(lists).toHaveLength(2);
  expect(sourcesOf(lists[0])).toEqual([
    'http://mirror.test/debian/ bookworm main',
    'http://mirror.test/debian/ bookworm-updates main',
    'http://mirror.test/security/ bookworm-security main',
  ]);
});

test('another suite comes from the same mirror, alone', () => {
  expect(sourcesOf(sourceLists(targets, 'bookworm', 'trixie')[0])).toEqual(['http://mirror.test/debian/ trixie main']);
});

test.each([
  ['kernel.unprivileged_userns_clone', '0', 'sysctl -w kernel.unprivileged_userns_clone=1`'],
  ['user.max_user_namespaces', '0', 'sysctl -w user.max_user_namespaces=15000`'],
  ['kernel.apparmor_restrict_unprivileged_userns', '1', 'sysctl -w kernel.apparmor_restrict_unprivileged_userns=0`'],
  ['kernel.unprivileged_userns_clone', '1', 'A container'],
])('blocked namespaces with %s=%s get their fix', (name, value, fix) => {
  expect(namespaceFix((asked) => (asked === name ? value : undefined))).toContain(fix);
});
