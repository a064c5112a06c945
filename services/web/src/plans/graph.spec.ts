import { expect, test } from '@jest/globals';
import { graphOf, nodesOf } from './graph.js';

const step = (id, ...depends_on) => ({ id, title: id, kind: 'work', status: 'pending', depends_on });
const amendment = (amendmentId, difference, status = 'open') => ({
  amendmentId,
  status,
  difference: { inserted: [], changed: [], removed: [], superseded: [], ...difference },
});
const plan = (steps, ...amendments) => ({ steps, amendments, notes: [] });
const drawn = (of) => graphOf(of).edges.map(({ from, to, apart }) => `${from} ${apart ? '~' : '>'} ${to}`);
const CHAIN = [step('a'), step('b', 'a'), step('c', 'b')];

test('two open amendments each get their own ghost, and a decided one none', () => {
  const insertion = { inserted: [step('x', 'a')], changed: [{ after: step('b', 'a', 'x') }] };
  const amended = plan(
    CHAIN,
    amendment('m', insertion),
    amendment('n', insertion),
    amendment('o', insertion, 'declined'),
  );
  expect(drawn(amended)).toEqual(['a > b', 'b > c', 'a ~ m:x', 'm:x ~ b', 'a ~ n:x', 'n:x ~ b']);
  expect(
    nodesOf(amended, [])
      .map(({ place }) => place)
      .slice(3),
  ).toEqual(['amendment=m', 'amendment=n']);
});

test('each step says what would become of it', () => {
  const difference = { changed: [{ after: step('a') }], removed: [step('b')], superseded: CHAIN };
  const nodes = nodesOf(plan(CHAIN, amendment('m', difference)), []);
  expect(nodes.map(({ proposal }) => proposal)).toEqual(['change', 'remove', 'redo']);
});

test('a returned draft marks what its approval would do again', () => {
  const nodes = nodesOf({ ...plan(CHAIN), superseded: [step('b')] }, []);
  expect(nodes.map(({ proposal }) => proposal)).toEqual([undefined, 'redo', undefined]);
});

test('a proposal that turns the order round hides none of the present order', () => {
  const turned = amendment('m', { changed: [{ after: step('a', 'c') }, { after: step('b') }] });
  expect(drawn(plan(CHAIN, turned))).toEqual(['a > b', 'b > c']);
});

test('a wide plan lies on its side', () => {
  const abreast = (ids) => graphOf(plan([...ids].map((id) => step(id)))).direction;
  expect([abreast('abc'), abreast('abcd')]).toEqual(['down', 'right']);
});
