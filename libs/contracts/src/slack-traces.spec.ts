import { expect, test } from '@jest/globals';
import { slackTraceIn, withoutSlack } from './slack-traces.js';

const names = ['Ada Lovelace', 'Mark', 'J. (Jo) Müller'];

test.each([
  ['Ask <@U012AB> in <#C1|secret>, <!here>', 'Ask someone in a channel, someone'],
  ['See https://acme.slack.com/archives/C024BE91L/p1700000000000100?x=1 now', 'See (link removed) now'],
  ['acme.enterprise.slack.com/team/x and slack://channel?id=1', '(link removed) and (link removed)'],
  ['http://127.0.0.1:4000/archives/shop/p1700000000000100', '(link removed)'],
  ['For U012AB3CD in C024BE91L', 'For (id removed) in (id removed)'],
  ['As ada  lovelace and J. (Jo) Müller asked', 'As someone and someone asked'],
  ['fix/ada-lovelace', 'fix/someone'],
])('%j becomes %j', (text, clean) => {
  expect(withoutSlack(text, names)).toBe(clean);
  expect(text).toContain(slackTraceIn(text, names));
  expect(slackTraceIn(clean, names)).toBeUndefined();
});

test.each([
  'Mark it done',
  'https://api.slack.com/methods and https://slack.com/help',
  '<!doctype html> <!-- a note -->',
  'D41D8CD98F, T20261225 and CHANGELOG',
])('%j stays', (text) => {
  expect(withoutSlack(text, names)).toBe(text);
  expect(slackTraceIn(text, names)).toBeUndefined();
});
