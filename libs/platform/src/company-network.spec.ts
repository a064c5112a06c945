import { expect, test } from '@jest/globals';
import { goesDirect } from './company-network.js';
import { Settings } from './settings.js';

test.each([
  ['corp.example', 'corp.example', true],
  ['.corp.example', 'git.corp.example.', true],
  ['*.corp.example', 'git.corp.example', true],
  ['corp.example', 'notcorp.example', false],
  ['10.0.0.0/8', '10.1.2.3', true],
  ['10.0.0.0/8', '11.1.2.3', false],
  ['2.3', '10.1.2.3', false],
  ['*', 'anywhere.example', true],
  ['corp.example', '::1', true],
])('with %s excepted, whether %s goes direct is %s', (entry, host, direct) =>
  expect(goesDirect({ except: [entry] }, [host])).toBe(direct),
);

test.each([
  [
    { ADJUTANT_PROXY: 'socks5://user:secret@proxy' },
    /^ADJUTANT_PROXY must be a URL like http:\/\/proxy.example.org:3128$/,
  ],
  [{ ADJUTANT_CA_FILE: '/no/such.pem' }, /ADJUTANT_CA_FILE must name a file of PEM certificates: .*ENOENT/],
  [{ ADJUTANT_CA_FILE: 'package.json' }, /it holds none/],
  [{ ADJUTANT_IMAGE_MIRROR: 'https://mirror.example' }, /must be a registry like/],
  [{ ADJUTANT_COMPUTER_MEBIBYTES: '4g' }, /ADJUTANT_COMPUTER_MEBIBYTES must be a number from 256/],
])('%j is refused', (env, reason) => expect(() => new Settings(env)).toThrow(reason));
