import { expect, test } from '@jest/globals';
import { allButMetadata, mayReach } from './addresses.js';

const may = (address, { listed = [], own = [] } = {}) => mayReach('site.test', address, { listed, own });

test.each(['93.184.216.34', '2606:4700::1111', '::ffff:93.184.216.34'])('%s is public', (address) => {
  expect(may(address)).toBe(true);
});

test.each([
  ...['127.0.0.1', '0.0.0.0', '10.1.2.3', '172.16.0.1', '192.168.1.1', '224.0.0.1', '255.255.255.255'],
  ...['169.254.169.254', '100.100.100.200', '168.63.129.16', 'fd00:ec2::254', '34.118.224.1'],
  ...['::1', '::', 'fe80::1', '::ffff:10.0.0.1', '::ffff:a9fe:a9fe', '::7f00:1', '64:ff9b::a00:1', '2002:a00:1::'],
  'nonsense',
])('%s is refused', (address) => {
  expect(may(address)).toBe(false);
});

test("this machine's own public address is refused", () => {
  expect(may('93.184.216.34', { own: ['93.184.216.34'] })).toBe(false);
});

test.each(['site.test', '10.1.2.3', '10.0.0.0/8'])('listing %s opens it', (entry) => {
  expect(may('10.1.2.3', { listed: [entry] })).toBe(true);
  expect(may('::ffff:10.1.2.3', { listed: [entry] })).toBe(true);
});

test('listing one thing opens no other', () => {
  expect(may('10.1.2.3', { listed: ['other.test', '10.1.2.4', '10.2.0.0/16', 'fd00::/8', '10.0.0.0/99'] })).toBe(false);
});

test.each(['93.184.216.34', '127.0.0.1', '::1', '10.1.2.3', '100.64.0.1', 'fd12::1', '64:ff9b::a00:1'])(
  '%s is no metadata address',
  (address) => expect(allButMetadata.mayReach('site.test', address)).toBe(true),
);

test.each([
  ...['169.254.169.254', '169.254.170.2', '100.100.100.200', '168.63.129.16', '192.0.0.192'],
  ...['fd00:ec2::254', 'fd20:ce::254', 'fe80::1%eth0', 'nonsense'],
  ...['::ffff:169.254.169.254', '::a9fe:a9fe', '64:ff9b::a9fe:a9fe', '2002:a9fe:a9fe::'],
])('%s is refused even where private addresses are not', (address) => {
  expect(allButMetadata.mayReach('site.test', address)).toBe(false);
});

test("a metadata name is not left to the company's proxy", () => {
  const names = ['metadata.goog', 'metadata.google.internal.', 'instance-data', 'site.test'];
  expect(names.filter((name) => allButMetadata.mayAskFor!(name))).toEqual(['site.test']);
});
