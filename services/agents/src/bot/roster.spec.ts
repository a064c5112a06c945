import { expect, test } from '@jest/globals';
import { DeleteKeptFiles, EnrolBot, MAX_BOTS, RenameBot, StrikeBot } from '#contracts';
import { scenario } from '#eventing';
import { roster } from './roster.js';

const { given, event } = scenario(roster);
const owner = 'ada';
const enrol = (botId, name = botId, filesOf?) => new EnrolBot(owner, { owner, botId, name, filesOf });
const rename = (botId, name) => new RenameBot(owner, { owner, botId, name });
const strike = (botId, keepFiles) => new StrikeBot(owner, { owner, botId, keepFiles });
const deleteFiles = (botId) => new DeleteKeptFiles(owner, { owner, botId });
const withScout = given().after(enrol('scout'));

test('a Chief of Staff from before rosters holds its name, and can be renamed', () => {
  given().when(enrol('b', 'chief of  STAFF')).thenRefused('bad-name');
  const { state } = given().after(rename('chief-ada', 'Jeeves'), enrol('b', 'Chief of Staff'));
  expect(state?.map(({ name }) => name)).toEqual(['Jeeves', 'Chief of Staff']);
});

test('names that a message could not tell apart are one name', () => {
  for (const name of ['SCOUT', ' scout ', 'ｓｃｏｕｔ', '_scout_', 'sc\u200bout']) {
    withScout.when(enrol('b', name)).thenRefused('bad-name');
    withScout.when(rename('chief-ada', name)).thenRefused('bad-name');
  }
});

test('a bot can change the case of its own name', () =>
  withScout
    .when(rename('scout', 'Scout'))
    .thenEmits(event('roster.renamed', { owner, botId: 'scout', name: 'Scout' })));

test('enrolling twice changes nothing', () => withScout.when(enrol('scout')).thenNothing());

test('a deleted bot frees its name, and cannot be renamed', () => {
  const struck = withScout.after(strike('scout', true));
  struck.when(enrol('b', 'scout')).thenEmits(event('roster.enrolled', { owner, botId: 'b', name: 'scout' }));
  struck.when(rename('scout', 'x')).thenRefused('not-yours');
});

test('kept files go to one new bot, or are deleted, never both', () => {
  const kept = withScout.after(strike('scout', true));
  const inherited = kept.after(enrol('heir', 'heir', 'scout'));
  inherited.when(enrol('rival', 'rival', 'scout')).thenRefused('no-files');
  inherited.when(deleteFiles('scout')).thenRefused('no-files');
  inherited.when(strike('scout', true)).thenNothing();
  kept
    .after(deleteFiles('scout'))
    .when(enrol('heir', 'heir', 'scout'))
    .thenRefused('no-files');
});

test("a living bot's files, or a stranger's, are not on offer", () => {
  for (const botId of ['scout', 'chief-ben']) {
    withScout.when(deleteFiles(botId)).thenRefused('no-files');
    withScout.when(enrol('heir', 'heir', botId)).thenRefused('no-files');
  }
});

test('the limit counts kept files, whose heir takes their place', () => {
  const full = given().after(...Array.from({ length: MAX_BOTS - 1 }, (_, index) => enrol(`b${index}`)));
  full.when(enrol('more')).thenRefused('too-many-bots');
  full.after(strike('b0', true)).when(enrol('more')).thenRefused('too-many-bots');
  expect(full.after(strike('b0', true), enrol('more', 'more', 'b0')).state?.at(-1)?.botId).toBe('more');
  expect(full.after(strike('b0', false), enrol('more')).state?.at(-1)?.botId).toBe('more');
});
