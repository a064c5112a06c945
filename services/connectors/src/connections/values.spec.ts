import { describe, expect, test } from '@jest/globals';
import { Definition, type Connection } from './definition.js';
import { readValues } from './values.js';
import { releaseOf, viewsOf } from './views.js';

const { cli, ...definition } = Definition.parse({
  title: 'Tickets',
  description: 'Ours.',
  fields: {
    url: { label: 'URL', kind: 'url', default: 'https://tickets.example' },
    site: { label: 'Site', kind: 'host', optional: 'true' },
    token: { label: 'Token', kind: 'secret', pattern: 'tkt-.*', hint: 'It begins with tkt-.' },
    key: { label: 'Key', kind: 'secret', optional: 'true', multiline: 'true' },
  },
  cli: { command: 'tickets', env: { AUTH: 'Bearer {{token}}', SITE: '{{site}}' } },
});
const tickets: Connection = { ...definition, name: 'tickets', cli: { ...cli!, skill: 'Use it.', install: 'true' } };
const saved = { url: 'https://tickets.example', token: 'tkt-123456', key: 'line one\nline two' };

test('what is pasted is tidied, and a default fills a gap', () => {
  expect(
    readValues(tickets, { site: 'https://Acme.example/browse/T-1', token: ' tkt-$&{{key}}\n', other: 'x' }),
  ).toEqual({
    values: { url: 'https://tickets.example', site: 'acme.example', token: 'tkt-$&{{key}}' },
    problems: {},
  });
  expect(readValues(tickets, { url: 'a.example/api/?x=1#y' }).values.url).toBe('https://a.example/api');
});

test.each([
  ['token', '', 'needed'],
  ['token', 'tkt-', 'too short'],
  ['token', 'hunter2-hunter2', 'It begins with tkt-'],
  ['token', 'tkt-one\ntwo', 'line break'],
  ['key', 'k'.repeat(3001), 'over 3000'],
  ['url', 'http://tickets.example', 'https://'],
  ['url', 'https://ada:hunter2@tickets.example', 'user and password'],
  ['site', 'not an address', 'not an address'],
])('a wrong %s is named, and not repeated (%#)', (key, value, problem) => {
  const { problems } = readValues(tickets, { token: 'tkt-123456', [key]: value });
  expect(problems).toEqual({ [key]: expect.stringContaining(problem) });
  expect(problems[key]).not.toContain('hunter2');
});

describe('a secret that is left empty', () => {
  test('is kept', () => expect(readValues(tickets, { url: `${saved.url}/` }, saved).values).toEqual(saved));

  test('is not sent to a new address', () => {
    const { values, problems } = readValues(tickets, { url: 'https://elsewhere.example' }, saved);
    expect(values).toEqual({ url: 'https://elsewhere.example' });
    expect(problems).toEqual({ token: expect.stringContaining('Type it again') });
  });
});

test('a computer gets only the fields that its variables name', () => {
  const released = releaseOf(tickets, saved);
  expect([released?.env, released?.secrets]).toEqual([{ AUTH: 'Bearer tkt-123456' }, ['tkt-123456']]);
  expect(JSON.stringify(released)).not.toContain('line one');
});

test('a view shows no secret, even once its folder has changed or gone', () => {
  const kept = new Map([['tickets', { values: saved, secret: ['token', 'key'] }]]);
  const renamed = { ...tickets, fields: { url: tickets.fields.url, password: tickets.fields.token } };
  const views = [[tickets], [renamed], []].flatMap((all) => viewsOf(all, kept));
  expect(views.map(({ state }) => state)).toEqual(['on', 'outdated', 'withdrawn']);
  expect(JSON.stringify(views)).not.toMatch(/123456|line one/);
});
