import { expect, test } from '@jest/globals';
import { askForm } from './health-forms.js';
import { serviceModal } from './health-modals.js';
import { headlineOf, healthCard, subjectRow } from './health.js';
import { LIMITS } from './limits.js';

const part = (state, name = 'prod') => ({
  id: 'p',
  name,
  checking: false,
  latest: state && { at: '2030-01-31T09:00:00.000Z', state, detail: 'Why' },
  address: { url: 'https://a.test/up?key=hidden', auth: 'none' },
});
const service = (name, parts) => ({ id: 's', kind: 'service', name, icon: 'web', parts });

test.each([
  [['healthy', 'healthy'], 'Everything is healthy'],
  [['healthy', 'slow'], 'Something is slow'],
  [['slow', 'unknown'], 'Something could not be checked'],
  [['healthy', undefined], 'Not everything has been checked yet'],
  [['unknown', 'down', undefined], 'Something is down'],
])('%j is headed "%s"', (states, headline) => {
  expect(headlineOf(states.map((state) => service('Meta', [part(state)])))).toContain(headline);
});

test('names stay text, and a query is not shown or sent to a bot', () => {
  const hostile = service('<!channel>', [part('down', '<@ben>'), part('healthy')]);
  const [first] = hostile.parts;
  const shown = [subjectRow(hostile), serviceModal(hostile), healthCard([hostile])];
  expect(JSON.stringify(shown)).not.toMatch(/<!channel|<@ben|hidden/);
  expect(JSON.stringify(askForm('a', [], hostile, first, first.latest))).toMatch(/a\.test\/up\\n/);
});

test('a message that cannot hold everything keeps what is down', () => {
  const six = (state) => Array.from({ length: 6 }, () => part(state, '&'.repeat(40)));
  const many = Array.from({ length: 30 }, (_, n) => service(`Fine ${n}`, six('healthy')));
  const blocks = JSON.stringify(healthCard([...many, service('Zed', six('down'))])[0].blocks);
  expect(blocks).toMatch(/Zed.*And \d+ others/);
  expect(blocks.length).toBeLessThan(LIMITS.blocksText);
});
