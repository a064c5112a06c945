import { expect, test } from '@jest/globals';
import { Settings } from '#platform';
import { exclusionOf } from './admission.js';
import { profileFrom } from './profile.js';

const grid = { team_id: 'T1', enterprise_id: 'E1' };
const profile = (fields, home = grid) => profileFrom({ id: 'U1', team_id: 'T1', ...fields }, home);
const sibling = { team_id: 'T2', enterprise_user: { enterprise_id: 'E1' } };

test.each([
  ['a member', {}, [], undefined],
  ['a Grid sibling', sibling, [], undefined],
  ["a sibling's guest", { ...sibling, is_restricted: true }, [], 'guests'],
  ['another Grid', { team_id: 'T2', enterprise_user: { enterprise_id: 'E2' } }, [], 'other-organisations'],
  ['someone with no team', { team_id: undefined }, [], 'other-organisations'],
  ["another organisation's guest", { team_id: 'T2', is_restricted: true }, ['guests'], 'other-organisations'],
  ['an allowed guest', { is_restricted: true }, ['guests'], undefined],
  ['a bot', { is_bot: true }, ['guests', 'other-organisations'], 'bot'],
  ['Slackbot', { id: 'USLACKBOT' }, [], 'bot'],
])('%s', (_name, fields, allowed, exclusion) => expect(exclusionOf(profile(fields), allowed)).toBe(exclusion));

test('two workspaces with no Grid are not siblings', () =>
  expect(profile({ team_id: 'T2' }, { team_id: 'T1' }).isExternal).toBe(true));

test("another workspace's admin is none here", () => {
  expect(profile({ is_owner: true }).isAdmin).toBe(true);
  expect(profile({ ...sibling, is_admin: true }).isAdmin).toBe(false);
});

test.each(['T2', undefined])('on Grid, an admin whose team_id is %s is one where they are a member', (team_id) => {
  const admin = (teams) => profile({ team_id, is_admin: true, enterprise_user: { enterprise_id: 'E1', teams } });
  expect([admin(['T2', 'T1']).isAdmin, admin(['T2']).isAdmin]).toEqual([true, false]);
});

test('the setting cannot let bots in', () =>
  expect(() => new Settings({ ADJUTANT_ALLOW: 'guests,bots' })).toThrow('ADJUTANT_ALLOW must be one of guests,'));
