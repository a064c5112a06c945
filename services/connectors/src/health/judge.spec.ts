import { expect, test } from '@jest/globals';
import { judgeProbe, judgeService, judgeSignIn, PATIENCE } from './judge.js';

const answer = (status, body = '', more = {}) => ({ status, body, ms: 84, cut: false, ...more });
const said = ({ state, detail }) => `${state}: ${detail}`;

test.each([
  [answer(200, '{"status":"UP"}'), 'healthy: 200 · UP · 84 ms'],
  [answer(204), 'healthy: 204 · 84 ms'],
  [answer(200, '', { ms: 2000 }), 'healthy: 200 · 2000 ms'],
  [answer(200, '', { ms: 2001 }), 'slow: Answered in 2.1 s, over the 2 s limit'],
  [answer(200, '{"status":"down"}', { ms: 3000 }), 'down: Answered 200 and reports DOWN'],
  [answer(200, '{"status":"OUT_OF_SERVICE"}'), 'down: Answered 200 and reports OUT_OF_SERVICE'],
  [answer(200, '{ "status": "DOWN", "details": "aaa', { cut: true }), 'down: Answered 200 and reports DOWN'],
  [answer(200, '{"db":{"status":"DOWN"},"status":"UP"}'), 'healthy: 200 · UP · 84 ms'],
  [answer(200, '{"status":"a-password"}'), 'healthy: 200 · 84 ms'],
  [answer(200, 'null'), 'healthy: 200 · 84 ms'],
  [answer(503, '{"status":"DOWN"}'), 'down: Answered 503 and reports DOWN'],
  [answer(500, '{"status":"UP"}'), 'down: Answered 500'],
  [answer(302), 'down: Answered 302: a redirect, which is not followed'],
  [answer(401), 'down: Answered 401: its credential was refused'],
  [{ failure: 'late' }, 'down: No answer within 10 s'],
  [{ failure: 'no-answer' }, 'down: No connection'],
  [{ failure: 'proxy' }, "unknown: The company's proxy did not let the check through"],
])('a service that gives %j is %s', (given, expected) => {
  expect(said(judgeService(given, true, PATIENCE))).toBe(expected);
});

test('a service that was sent no credential is not said to have refused one', () => {
  expect(judgeService(answer(401), false, PATIENCE).detail).toContain('wants a credential');
});

const expectations = [
  { at: 'missed', is: '0', whenAbsent: '0', otherwise: 'Not asked', state: 'unknown' },
  { at: 'result.open', is: '0', otherwise: 'Open problems', state: 'down' },
];

test.each([
  [answer(200, '{"result":{"open":[]}}'), 'healthy: 200 · 84 ms'],
  [answer(200, '{"result":{"open":3}}'), 'down: Open problems: 3'],
  [answer(200, '{"result":{"open":"their words"}}'), 'down: Open problems'],
  [answer(200, '{"missed":["eu"],"result":{"open":0}}'), 'unknown: Not asked: 1'],
  [answer(200, '{"missed":["eu"],"result":{"open":[1,2]}}'), 'down: Open problems: 2'],
  [answer(200, '{}'), 'unknown: Its answer has no result.open'],
  [answer(200, '<html>'), 'unknown: Its answer is not JSON'],
  [answer(200, '{"result":', { cut: true }), 'unknown: Its answer is over 64 KB'],
  [answer(403), 'unknown: Answered 403: its credential is not allowed to ask this'],
  [answer(429), 'unknown: Answered 429'],
  [answer(502), 'down: Answered 502'],
])('a probe that gets %j is %s', (given, expected) => {
  expect(said(judgeProbe(given, expectations, PATIENCE))).toBe(expected);
});

test('a sign-in that is refused says nothing of health, and one that breaks does', () => {
  const states = [200, 400, 404, 503].map((status) => judgeSignIn(answer(status), PATIENCE).state);
  expect(states).toEqual(['unknown', 'unknown', 'unknown', 'down']);
});
