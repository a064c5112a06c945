import { expect, test } from '@jest/globals';
import { isOfConnector, offeredName, plainToolIn } from './tool-names.js';

test('a plain name says which connector and which tool', () => {
  expect(offeredName('github-actions', 'get__job-logs')).toBe('github-actions__get__job-logs');
  expect(plainToolIn('github-actions__get__job-logs')).toBe('get__job-logs');
  expect(isOfConnector('github-actions__get__job-logs', 'github')).toBe(false);
});

test('odd names become names that a model takes, and no two become one', () => {
  const aliases = ['a', 'a_', 'a__b', 'a.b', 'a-b', '1st', 'x'.repeat(80), `${'x'.repeat(80)}y`];
  const lookalike = offeredName('a', 'a.b').slice(3);
  const tools = ['c', '_c', 'b__c', 'a.b', 'a/b', 'a_b', lookalike, '検索', '削除', 't'.repeat(99), 't'.repeat(100)];
  const offered = aliases.flatMap((alias) => tools.map((tool) => ({ alias, tool, name: offeredName(alias, tool) })));
  expect(new Set(offered.map(({ name }) => name)).size).toBe(offered.length);
  for (const { alias, tool, name } of offered) {
    expect(name).toMatch(/^[a-zA-Z][\w-]{0,63}$/);
    expect(aliases.filter((one) => isOfConnector(name, one))).toEqual([alias]);
    expect([tool, undefined]).toContain(plainToolIn(name));
  }
});
