import { expect, test } from '@jest/globals';
import { environmentOf } from '../../../../worker/src/turn/environment.js';
import { isReserved, viewsOf, withSecret } from './secret-rules.js';

const secret = (name, value = 'a value') => ({ name, value, by: 'ada' });

test("every variable of a turn's own is reserved", () => {
  const start = { turnId: 'turn', key: 'key', brief: { author: { name: 'A', email: 'a@example.com' } } };
  const own = environmentOf(start, { port: 1, environment: { HOME: '/', PATH: '/', LANG: 'C' } });
  expect([...Object.keys(own), 'NODE_OPTIONS', 'LD_PRELOAD'].filter((name) => !isReserved(name))).toEqual([]);
  expect(['API_KEY', 'GITLAB_TOKEN', 'NODE_AUTH_TOKEN'].filter(isReserved)).toEqual([]);
});

test.each([
  [secret('OTHER'), 'does not declare OTHER'],
  [secret('PATH'), 'needs PATH itself'],
  [secret('KEY', ' \n'), 'is empty'],
  [secret('KEY', 'a\0b'), 'NUL'],
  [secret('KEY', 'x'.repeat(10_001)), '10000 characters'],
])('a bad name or value is refused: %#', (one, words) => {
  expect(() => withSecret([], one, ['KEY', 'PATH'])).toThrow(words);
});

test('a value replaces the last, within a limit on all of them', () => {
  expect(withSecret([secret('KEY', 'old')], secret('KEY'), ['KEY'])).toEqual([secret('KEY')]);
  const many = Array.from({ length: 10 }, (_, index) => secret(`K${index}`, 'x'.repeat(9900)));
  expect(() => withSecret(many, secret('KEY', 'x'.repeat(9900)), ['KEY'])).toThrow('Clear one first');
});

test('the list has every name once, and no value', () => {
  expect(viewsOf([secret('OLD'), secret('KEY')], ['KEY', 'NEW', 'NEW', 'PATH'])).toEqual([
    { name: 'KEY', state: 'set', by: 'ada' },
    { name: 'NEW', state: 'unset' },
    { name: 'PATH', state: 'reserved' },
    { name: 'OLD', state: 'undeclared', by: 'ada' },
  ]);
});
