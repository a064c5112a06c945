import { expect, test } from '@jest/globals';
import { RATES, Rates } from './rates.js';
import { senderAt } from './sender.js';

const [LIMIT] = RATES.slackMessages;

function afterAFlood() {
  const rates = Object.assign(new Rates(), { now: () => 0 });
  const answers = Array.from({ length: LIMIT + 1 }, () => rates.excess('slackMessages', 'ada'));
  return { rates, answers };
}

test('one more than the limit is refused, until the minute is over', () => {
  const { rates, answers } = afterAFlood();
  expect(answers.findIndex(Boolean)).toBe(LIMIT);
  rates.now = () => 59_500;
  expect(rates.excess('slackMessages', 'ada')).toEqual({
    reason: 'The limit is 600 messages from one person in a minute. Try again in 1 s.',
    seconds: 1,
    minuteId: answers[LIMIT]!.minuteId,
  });
  rates.now = () => 60_000;
  expect(rates.excess('slackMessages', 'ada')).toBeUndefined();
});

test("a sender spends nobody else's allowance, nor their own at another entrance", () => {
  const { rates } = afterAFlood();
  expect([rates.excess('slackMessages', 'ben'), rates.excess('slackPresses', 'ada')]).toEqual([undefined, undefined]);
});

test('a crowd pushes out only counts of its own kind', () => {
  const { rates } = afterAFlood();
  const crowd = (rate) => Array.from({ length: 10_000 }, (_, index) => rates.excess(rate, String(index)));
  crowd('strangers');
  expect(rates.excess('slackMessages', 'ada')).toBeDefined();
  crowd('slackMessages');
  expect(rates.excess('slackMessages', 'ada')).toBeUndefined();
});

test.each([
  ['two clients of a proxy', ['10.0.0.2', '8.8.4.4'], ['10.0.0.2', '8.8.8.8'], false],
  ['a client, whatever it told the proxy', ['10.0.0.2', '1.1.1.1, 8.8.8.8'], ['10.0.0.2', '8.8.8.8'], true],
  ['a public peer, whatever it claims', ['8.8.8.8', '1.1.1.1'], ['::ffff:8.8.8.8', ''], true],
  ['a neighbour and the client that it names', ['10.0.0.9', '8.8.8.8'], ['10.0.0.2', '8.8.8.8'], false],
  ['two addresses of one /64', ['2606:4700:0:1::1', ''], ['2606:4700:0:1::2', ''], true],
])('%s', (_case, [peer, header], [otherPeer, otherHeader], areOne) =>
  expect(senderAt(peer, header) === senderAt(otherPeer, otherHeader)).toBe(areOne),
);
