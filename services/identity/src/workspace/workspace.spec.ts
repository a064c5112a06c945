import { describe, expect, test } from '@jest/globals';
import {
  AddMember,
  CreateWorkspace,
  NameDeputy,
  RecordAnswer,
  RecordInvitation,
  RemoveDeputy,
  RemoveMember,
  SwitchGrants,
  WithdrawInvitation,
} from '#contracts';
import { scenario } from '#eventing';
import { workspace } from './workspace.js';

const { given, event } = scenario(workspace);
const DEE = { kind: 'person', id: 'dee' };
const ACCOUNT = { kind: 'github', id: 1004, login: 'dee' };

const invite = (to, { invitationId = 'one', by = 'ada', aliases = [] } = {}) =>
  new RecordInvitation('w', { invitationId, to, by, aliases });
const answer = (accept, { invitationId = 'one', by = 'dee', aliases = [] } = {}) =>
  new RecordAnswer('w', { invitationId, by, accept, aliases });
const withdraw = (by = 'ada') => new WithdrawInvitation('w', { invitationId: 'one', by });
const remove = (personId, by) => new RemoveMember('w', { personId, by });
const closed = (outcome, to = DEE, invitationId = 'one') =>
  event('workspace.invitation-closed', { invitationId, to, outcome });
const joined = event('workspace.member-added', { personId: 'dee' });

const team = given().after(
  new CreateWorkspace('w', { name: 'Acme', owner: 'ada' }),
  new AddMember('w', { personId: 'ben', by: 'ada' }),
);
const invited = team.after(invite(DEE));

describe('an invitation', () => {
  test('makes a member when accepted', () => invited.when(answer(true)).thenEmits(closed('accepted'), joined));
  test('makes none when declined', () => invited.when(answer(false)).thenEmits(closed('declined')));
  test('can be withdrawn', () => invited.when(withdraw()).thenEmits(closed('withdrawn')));
  test('is accepted once by a double click', () => invited.after(answer(true)).when(answer(true)).thenNothing());
  test("is nobody else's to answer", () => invited.when(answer(true, { by: 'gus' })).thenRefused('unknown-invitation'));

  test('is only for the owner to make or withdraw', () => {
    team.when(invite(DEE, { by: 'ben' })).thenRefused('not-the-owner');
    invited.when(withdraw('ben')).thenRefused('not-the-owner');
  });

  test('goes to whichever of accepting and withdrawing comes first', () => {
    invited.after(withdraw()).when(answer(true)).thenRefused('unknown-invitation');
    invited.after(answer(true)).when(withdraw()).thenRefused('unknown-invitation');
  });

  test('that is used up lets nobody back in, even while a newer one is open', () => {
    const removed = invited.after(answer(true), remove('dee', 'ada'));
    removed.when(answer(true)).thenRefused('unknown-invitation');
    removed
      .after(invite(DEE, { invitationId: 'two' }))
      .when(answer(true))
      .thenRefused('unknown-invitation');
  });

  test('is not made for a member, or twice, under either name', () => {
    const ben = { kind: 'person', id: 'ben' };
    team.when(invite(ben)).thenRefused('already-a-member');
    team.when(invite(ACCOUNT, { aliases: [ben] })).thenRefused('already-a-member');
    invited.when(invite(DEE, { invitationId: 'two' })).thenRefused('already-invited');
    invited.when(invite(ACCOUNT, { invitationId: 'two', aliases: [DEE] })).thenRefused('already-invited');
  });

  test('by login follows the account, not the name', () => {
    const waiting = team.after(invite(ACCOUNT));
    waiting.when(answer(true, { aliases: [{ ...ACCOUNT, id: 7 }] })).thenRefused('unknown-invitation');
    waiting
      .when(answer(true, { aliases: [{ ...ACCOUNT, login: 'renamed' }] }))
      .thenEmits(closed('accepted', ACCOUNT), joined);
  });

  test('by name and one by login are answered together', () =>
    invited
      .after(invite(ACCOUNT, { invitationId: 'two' }))
      .when(answer(true, { aliases: [ACCOUNT] }))
      .thenEmits(closed('accepted'), closed('accepted', ACCOUNT, 'two'), joined));
});

describe('a member', () => {
  test.each(['ada', 'ben'])('can be removed by %s', (by) =>
    team.when(remove('ben', by)).thenEmits(event('workspace.member-removed', { personId: 'ben', by })),
  );
  test('loses an invitation to the account they now use', () =>
    team
      .after(invite(ACCOUNT))
      .when(new RemoveMember('w', { personId: 'ben', by: 'ada', aliases: [ACCOUNT] }))
      .thenEmits(closed('withdrawn', ACCOUNT), event('workspace.member-removed', { personId: 'ben', by: 'ada' })));
  test('is removed once', () => team.after(remove('ben', 'ada')).when(remove('ben', 'ada')).thenNothing());
  test('removes nobody else', () => team.when(remove('ada', 'ben')).thenRefused('not-the-owner'));
  test('cannot leave as the owner', () => team.when(remove('ada', 'ada')).thenRefused('owner-stays'));
});

test.each([
  invite(DEE, { by: 'gus' }),
  answer(true, { by: 'gus' }),
  answer(false, { by: 'gus' }),
  withdraw('gus'),
  remove('ben', 'gus'),
  remove('gus', 'gus'),
  new AddMember('w', { personId: 'gus', by: 'gus' }),
])("an outsider's $type gets the answer that it would with no workspace", (command) => {
  const refusalFrom = (state) => {
    try {
      return workspace.decide(state, command);
    } catch ({ code, message }) {
      return { code, message };
    }
  };
  expect(refusalFrom(invited.state)).toEqual({ ...refusalFrom(undefined), code: expect.stringMatching(/^unknown-/) });
});

describe('grants and deputies', () => {
  const name = (personId, by = 'ada') => new NameDeputy('w', { personId, by });

  test('only the owner changes them', () => {
    const orders = [
      name('ben', 'ben'),
      new RemoveDeputy('w', { personId: 'ben', by: 'ben' }),
      new SwitchGrants('w', { on: false, by: 'ben' }),
    ];
    for (const order of orders) team.when(order).thenRefused('not-the-owner');
  });

  test('a deputy must be a member', () => team.when(name('dee')).thenRefused('not-a-member'));

  test('a deputy who left comes back as a plain member', () =>
    team
      .after(name('ben'), remove('ben', 'ada'), new AddMember('w', { personId: 'ben', by: 'ada' }))
      .when(name('ben'))
      .thenEmits(event('workspace.deputy-named', { personId: 'ben', by: 'ada' })));
});
