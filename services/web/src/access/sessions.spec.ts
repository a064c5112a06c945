import { expect, test } from '@jest/globals';
import { Settings } from '#platform';
import { Sessions } from './sessions.js';

const browserWith = (setCookie = '') => ({ headers: { cookie: setCookie.split(';')[0] } });

function newSessions() {
  const stored = new Map();
  const bucket = { get: (key) => stored.get(key), put: stored.set.bind(stored), delete: (key) => stored.delete(key) };
  return new Sessions({ open: () => bucket }, new Settings({}));
}

test("a second link leaves that person's open pages signed in, until they sign out of any", async () => {
  const sessions = newSessions();
  const first = browserWith(await sessions.begin('ada', browserWith()));
  const second = browserWith(await sessions.begin('ada', first));
  expect(await sessions.personOf(first)).toBe('ada');
  await sessions.end(second);
  expect(await sessions.personOf(first)).toBeUndefined();
});

test("a token that was someone else's, or made up, is never kept", async () => {
  const sessions = newSessions();
  const bens = browserWith(await sessions.begin('ben', browserWith()));
  for (const before of [bens, browserWith('adjutant-7400=planted')]) {
    const after = browserWith(await sessions.begin('ada', before));
    expect([await sessions.personOf(before), await sessions.personOf(after)]).toEqual([undefined, 'ada']);
  }
});
