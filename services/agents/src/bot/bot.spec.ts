import { expect, test } from '@jest/globals';
import { ChangePersona, CreateBot, DeleteBot, RecordBotWaking, StartBot, StopBot } from '#contracts';
import { scenario } from '#eventing';
import { bot } from './bot.js';

const { given, event } = scenario(bot);
const creation = { owner: 'ada', name: 'Chief of Staff' };
const chief = given(event('bot.created', creation));
const remove = (by = 'ada') => new DeleteBot('b', { by, keepFiles: false });
const changes = (by) => [
  new ChangePersona('b', { by, face: ':owl:' }),
  new StartBot('b', { by }),
  new StopBot('b', { by }),
];

test('a bot stored with only an owner and a name loads', () =>
  expect(chief.state).toEqual({ ...creation, stopped: false, deleted: false }));

test('only its owner may change it', () => {
  for (const command of [...changes('ben'), remove('ben')]) chief.when(command).thenRefused('not-yours');
});

test('deleted, it stays deleted', () => {
  const deleted = chief.after(remove());
  deleted.when(new CreateBot('b', creation)).thenNothing();
  deleted.when(remove()).thenNothing();
  for (const command of changes('ada')) deleted.when(command).thenRefused('bot-deleted');
});

test('it is stopped until it is started or woken', () => {
  const stopped = chief.after(new StopBot('b', { by: 'ada' }));
  expect(stopped.state?.stopped).toBe(true);
  expect(stopped.after(new StartBot('b', { by: 'ada' })).state?.stopped).toBe(false);
  expect(stopped.after(new RecordBotWaking('b', {})).state?.stopped).toBe(false);
  chief.when(new RecordBotWaking('b', {})).thenNothing();
});

test('a face can be taken off', () =>
  expect(chief.after(changes('ada')[0], new ChangePersona('b', { by: 'ada' })).state?.face).toBeUndefined());
