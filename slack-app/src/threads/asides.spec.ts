import { expect, test } from '@jest/globals';
import { asideAfter } from './asides.js';

const BOTS = { app: 'B1', pager: 'B2' };
const after = (...lines) =>
  asideAfter(
    lines.map((line) => line.split(': ')).map(([user, text]) => ({ user, text, bot_id: BOTS[user] })),
    'ada',
    { user_id: 'app', bot_id: 'B1' },
  );

test.each([
  ['someone calls on the owner', ['ben: <@ada> look']],
  ['someone asks a question', ['app: Done.', 'ben: lunch? ']],
  ['someone answers the owner’s call', ['ada: <@ben> look', 'ben: fine']],
])('an aside begins when %s', (_name, lines) => expect(after(...lines)).toEqual({ partner: 'ben', begins: true }));

test('an aside goes on without more mentions', () =>
  expect(after('ben: <@ada> look', 'ada: yes', 'ben: sure?')).toEqual({ partner: 'ben', begins: false }));

test.each([
  ['nobody else has written', ['app: Done.']],
  ['someone only remarks', ['ben: use Postgres']],
  ['the owner’s call is unanswered', ['ada: <@ben> look', 'cy: hm']],
  ['others ask each other', ['ben: <@cy> lunch?']],
  ['another app asks', ['pager: <@ada> acknowledge?']],
  ['the app has spoken since', ['ben: <@ada> look', 'app: Which colour?']],
  ['the app has been called since', ['ben: <@ada> look', 'ada: <@app> go on']],
])('there is none when %s', (_name, lines) => expect(after(...lines)).toBeUndefined());
