import { expect, test } from '@jest/globals';
import { Settings } from '#platform';
import { reachOf } from './reach.js';

const PLACES = { public: '93.184.216.34', db: '10.1.2.3', app: '10.9.0.1', loop: '127.0.0.1', meta: '169.254.169.254' };

test.each([
  ['', 'public db app loop'],
  ['none', 'public'],
  ['10.9.0.0/16, loop', 'public app loop'],
  ['meta 169.254.0.0/16', 'public'],
])('with ADJUTANT_HEALTH_HOSTS="%s", a check reaches %s', (list, reached) => {
  const rule = reachOf(new Settings({ ADJUTANT_HEALTH_HOSTS: list }).healthHosts);
  const allowed = Object.entries(PLACES).filter(([host, address]) => rule.mayReach(host, address));
  expect(allowed.map(([host]) => host).join(' ')).toBe(reached);
});
