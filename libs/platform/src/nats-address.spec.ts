import { expect, test } from '@jest/globals';
import { natsAddressOf } from './nats-address.js';
import { Settings } from './settings.js';

const addressOf = (NATS_URL: string) => natsAddressOf(new Settings({ NATS_URL }).natsUrl!);

test('several servers share the login that any of them names, commas and all', () => {
  expect(addressOf('tls://a:1, tls://ada:x,y%40@b:2,tls://[::1]:3')).toEqual({
    hosts: ['a:1', 'b:2', '[::1]:3'],
    tls: true,
    user: 'ada',
    password: 'x,y@',
  });
});

test.each([
  ['nats://a,b', 'NATS_URL must be a URL like'],
  ['nats://a:1,b:2', 'NATS_URL must be a URL like'],
  ['nats://a:1,http://b:2', 'NATS_URL must be a URL like'],
  ['nats://a:1,tls://b:2', 'NATS_URL must not mix'],
  ['nats://ada:x@a:1,nats://ada:y@b:2', 'NATS_URL must name one user and password'],
])('%s is refused', (list, reason) => {
  expect(() => addressOf(list)).toThrow(reason);
});
