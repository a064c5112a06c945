import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { AddMember, CreateWorkspace, FindWorkspace, Invite, ListSentInvitations, ListWorkspaces } from '#contracts';
import { AnswerInvitation, RegisterPerson, SignIn, WithdrawInvitation } from '#contracts';
import { GitHubModule } from '../../../services/github/src/index.js';
import { buttonsOf } from '../../../services/playground/src/slack/block-kit/buttons.js';
import { localWebClient } from '../../../test/support/local-bolt.js';
import { buttonLabels } from '../../../test/support/playground.js';
import { runServices } from '../../../test/support/services.js';
import { startSlackApp } from '../../../test/support/slack-app.js';
import { until } from '../../../test/support/until.js';
import { button, buttons } from '../cards/blocks.js';
import { target, WORKSPACE_ACTIONS, workspacesBlocks } from '../cards/workspaces.js';

let rig, slack, send, github;
beforeAll(async () => {
  rig = await startSlackApp();
  ({ slack } = rig);
  ({ send } = rig.core);
  github = await runServices(rig.servers, { github: GitHubModule }, rig.environment.github);
});
afterAll(async () => {
  await github?.close();
  await rig?.stop();
});

const textOf = (view) => JSON.stringify(view?.blocks ?? []);
const viewWhere = (user, type, matches) =>
  slack.waitFor(
    `${user}'s ${type} to match ${matches}`,
    () => slack.views(user),
    (views) => views[type] && matches(textOf(views[type])) && views[type],
  );
const viewWith = (user, type, words) => viewWhere(user, type, (text) => text.includes(words));
const dmsAbout = async (user, name) => (await slack.messages(`dm-${user}`)).filter(({ text }) => text.includes(name));
const dmWith = (user, name, words) =>
  slack.waitForMessage(`dm-${user}`, ({ text }) => text.includes(name) && text.includes(words));

/** Presses the button with this label whose value starts so, once it is there. */
async function press(user, type, label, about = '') {
  const { value } = await slack.waitFor(
    `"${label}" about ${about} in ${user}'s ${type}`,
    () => slack.views(user),
    (views) =>
      buttonsOf(views[type]?.blocks).find((one) => one.text.text === label && (one.value ?? '').startsWith(about)),
  );
  await slack.post(`/slack/${type}/clicks`, { user, button: label, value });
}

async function closeModals(user) {
  while ((await slack.views(user)).modal) await slack.closeModal(user);
}

/** Each is named to sort before the last, so that it is among the few that App Home shows. */
let made = 0;
async function adasWorkspace(...members) {
  const [id, name] = [randomUUID(), `${999 - made++} team`];
  await send(new CreateWorkspace(id, { name, owner: 'ada' }));
  for (const personId of members) await send(new AddMember(id, { personId, by: 'ada' }));
  await Promise.all(['ada', 'ben'].map(closeModals));
  await slack.openHomeTab('ada', 'Settings');
  return { id, name };
}

async function invite({ id }, values) {
  await closeModals('ada');
  await press('ada', 'home', 'Invite', id);
  await viewWith('ada', 'modal', 'GitHub login');
  return slack.submitModal('ada', values);
}

const membersOf = async ({ id }) => (await send(new FindWorkspace({ id }))).members;

test('anyone signed in creates a workspace, whatever names exist, and only they see it', async () => {
  await slack.openHomeTab('ben', 'Settings');
  for (const name of ['acme', '<!channel> & co']) {
    await press('ben', 'home', 'Create a workspace');
    await slack.waitForView('ben', 'modal');
    expect(await slack.submitModal('ben', { name: '   ' })).toEqual({
      ok: false,
      errors: { name: 'Give the workspace a name.' },
    });
    expect(await slack.submitModal('ben', { name })).toEqual({ ok: true });
  }
  await viewWith('ben', 'home', '&lt;!channel&gt; &amp; co');
  const owned = (await send(new ListWorkspaces({ personId: 'ben' }))).filter(({ owner }) => owner === 'ben');
  expect(owned.map(({ name }) => name).sort()).toEqual(['<!channel> & co', 'acme']);
  expect(await send(new ListWorkspaces({ personId: 'ada' }))).toMatchObject([{ id: 'acme' }]);
});

describe('an invitation', () => {
  test('from the picker is one DM and a row in App Home, and accepting it redraws both people', async () => {
    const team = await adasWorkspace();
    expect(await invite(team, { person: 'ben' })).toEqual({ ok: true });
    await viewWith('ada', 'modal', '<@ben>  ·  Invited');
    await dmWith('ben', team.name, 'invited you');
    await press('ben', 'home', 'Accept', team.id);

    const answered = await dmWith('ben', team.name, 'You accepted.');
    expect(buttonLabels(answered)).toEqual([]);
    for (const user of ['ada', 'ben']) await viewWith(user, 'home', `*${team.name}*  ·  2 members`);
    expect(await dmsAbout('ben', team.name)).toHaveLength(1);
    expect((await invite(team, { person: 'ben' })).errors).toEqual({ person: 'They are already a member.' });
  });

  test('can be declined from the DM', async () => {
    const team = await adasWorkspace();
    await invite(team, { person: 'ben' });
    await slack.click('ben', await dmWith('ben', team.name, 'invited you'), 'Decline');
    await dmWith('ben', team.name, 'You declined.');
    await viewWhere('ben', 'home', (text) => !text.includes(team.name));
    expect(await membersOf(team)).toEqual(['ada']);
  });

  test('can be withdrawn', async () => {
    const team = await adasWorkspace();
    await invite(team, { person: 'ben' });
    await viewWith('ben', 'home', team.name);
    await press('ada', 'modal', 'Withdraw', team.id);
    await dmWith('ben', team.name, 'was withdrawn');
    await viewWhere('ben', 'home', (text) => !text.includes(team.name));
    await viewWhere('ada', 'modal', (text) => !text.includes('Invited'));
  });

  test('says under the field why it cannot be made', async () => {
    const team = await adasWorkspace();
    const errorsFrom = async (values) => (await slack.submitModal('ada', values)).errors;
    expect((await invite(team, {})).errors).toEqual({ person: 'Pick a person, or give a GitHub login.' });
    expect(await errorsFrom({ person: 'gus' })).toEqual({ person: 'Guests cannot join a workspace.' });
    expect(await errorsFrom({ person: 'adjutant' })).toEqual({ person: 'Bots cannot join a workspace.' });
    expect(await errorsFrom({ login: 'nobody' })).toEqual({ login: 'GitHub has no account called nobody.' });
    expect((await errorsFrom({ login: 'two words' })).login).toContain('not a GitHub login');
    expect((await errorsFrom({ person: 'ben', login: 'dee' })).login).toContain('not both');
    expect(await send(new ListSentInvitations({ workspaceId: team.id, by: 'ada' }))).toEqual([]);
  });

  test('by login waits for that account, and one by name for the sign-in', async () => {
    const [byLogin, byName] = [await adasWorkspace(), await adasWorkspace()];
    expect(await invite(byLogin, { login: ' https://github.com/DEE ' })).toEqual({ ok: true });
    expect((await invite(byLogin, { login: '@dee' })).errors).toEqual({ login: 'They already have an invitation.' });
    await invite(byName, { person: 'dee' });
    const named = await dmWith('dee', byName.name, 'invited you');
    await slack.click('dee', named, 'Accept');
    await slack.waitForMessage('dm-dee', ({ text }) => text.includes('Sign in with GitHub in the Home tab first'));
    expect(await dmsAbout('dee', byLogin.name)).toEqual([]);

    await send(new RegisterPerson('dee', { name: 'Dee' }));
    await send(new SignIn('dee', { github: { login: 'dee', id: 1004 } }));
    const waited = await dmWith('dee', byLogin.name, 'invited you');
    await viewWith('dee', 'home', byLogin.name);
    await send(new SignIn('dee', { github: { login: 'dee-renamed', id: 1004 } }));
    for (const message of [waited, named]) await slack.click('dee', message, 'Accept');
    for (const team of [byLogin, byName]) {
      await dmWith('dee', team.name, 'You accepted.');
      expect(await membersOf(team)).toEqual(['ada', 'dee']);
      expect(await dmsAbout('dee', team.name)).toHaveLength(1);
    }
  });

  test('is accepted or withdrawn, never both', async () => {
    const team = await adasWorkspace();
    const about = { workspaceId: team.id, invitationId: randomUUID() };
    await send(new Invite({ ...about, to: { kind: 'person', id: 'ben' }, by: 'ada' }));
    const [accepted, withdrawn] = await Promise.allSettled([
      send(new AnswerInvitation({ ...about, by: 'ben', accept: true })),
      send(new WithdrawInvitation(team.id, { ...about, by: 'ada' })),
    ]);
    expect([accepted.status, withdrawn.status].sort()).toEqual(['fulfilled', 'rejected']);
    expect((await membersOf(team)).includes('ben')).toBe(accepted.status === 'fulfilled');
  });
});

test('a removed member is told and sees no more, and one who leaves is only asked to confirm', async () => {
  const [left, removed] = [await adasWorkspace('ben'), await adasWorkspace('ben')];
  const home = await viewWith('ben', 'home', removed.name);
  expect(buttonsOf(home.blocks).find(({ text }) => text.text === 'Leave').confirm).toBeDefined();
  await press('ben', 'home', 'Members', removed.id);
  expect(buttonLabels(await slack.waitForView('ben', 'modal'))).toEqual([]);
  await press('ben', 'home', 'Leave', left.id);
  await viewWith('ada', 'home', `*${left.name}*  ·  1 member`);

  await press('ada', 'home', 'Members', removed.id);
  await press('ada', 'modal', 'Remove', `${removed.id}/ben`);
  await dmWith('ben', removed.name, 'removed you');
  await viewWhere('ben', 'home', (text) => !text.includes(removed.name) && !text.includes(left.name));
  await viewWhere('ada', 'modal', (text) => !text.includes('<@ben>'));
  expect(await dmsAbout('ben', left.name)).toEqual([]);
});

test('a real id gets an outsider the very answer that a made-up one does', async () => {
  const team = await adasWorkspace();
  const invitationId = randomUUID();
  await send(new Invite({ workspaceId: team.id, invitationId, to: { kind: 'github', id: 7, login: 'x' }, by: 'ada' }));
  const client = localWebClient(rig.environment.slack);
  const forged = (user, action, value) =>
    client.chat.postMessage({
      channel: `dm-${user}`,
      text: 'Forged',
      blocks: [buttons(button('Press', action, value))],
    });
  const refusals = async (user) => (await slack.messages(`dm-${user}`)).filter(({ ephemeral_to }) => ephemeral_to);
  const answerTo = async (user, action, value) => {
    const before = (await refusals(user)).length;
    await slack.click(user, await forged(user, action, value), 'Press');
    return (await until('a refusal', async () => (await refusals(user))[before])).text;
  };

  const { members, invite, accept, decline, withdraw, remove, leave } = WORKSPACE_ACTIONS;
  for (const action of [members, invite, accept, decline, withdraw, remove, leave]) {
    const real = await answerTo('ben', action, target(team.id, invitationId));
    expect(real).toMatch(/^(There is no such workspace|That invitation is no longer open)\.$/);
    expect(await answerTo('ben', action, target('made.up'))).toBe(real);
  }
  expect(await answerTo('ada', leave, target(team.id))).toBe('The owner cannot leave their workspace.');
});

test('a button that has gone stale in a modal says so there', async () => {
  const team = await adasWorkspace();
  await invite(team, { person: 'ben' });
  await press('ben', 'home', 'Accept', team.id);
  await press('ada', 'modal', 'Withdraw', team.id);
  await viewWith('ada', 'modal', 'That invitation is no longer open.');
  expect(await membersOf(team)).toEqual(['ada', 'ben']);
});

test('many members and many workspaces fold in App Home, and page in a modal', async () => {
  for (let count = 0; count < 20; count++)
    await send(new CreateWorkspace(`z${count}`, { name: `z${count}`, owner: 'ada' }));
  const team = await adasWorkspace();
  for (let id = 0; id < 24; id++) {
    await send(
      new Invite({
        workspaceId: team.id,
        invitationId: `i${id}`,
        to: { kind: 'github', id: 5000 + id, login: `u${id}` },
        by: 'ada',
      }),
    );
  }
  const workspaces = await send(new ListWorkspaces({ personId: 'ada' }));
  await press('ada', 'home', `All ${workspaces.length} workspaces`);
  await press('ada', 'modal', 'Next');
  await viewWith('ada', 'modal', '*z9*');
  await press('ada', 'modal', 'Previous');
  await press('ada', 'modal', 'Members', team.id);
  await viewWith('ada', 'modal', '`u23` on GitHub');
  await press('ada', 'modal', 'Next');
  await press('ada', 'modal', 'Withdraw', `${team.id}/i0/`);
  await viewWhere('ada', 'modal', (text) => text.includes('Page 2 of 2') && !text.includes('`u0`'));

  const crowd = { ...workspaces[0], members: ['ada', ...Array.from({ length: 500 }, (_, index) => `U${index}`)] };
  const invitations = Array(50).fill({ workspaceId: 'w', invitationId: 'i', name: 'w', owner: 'ben' });
  const blocks = workspacesBlocks('ada', { signedIn: true, invitations, workspaces: Array(50).fill(crowd) });
  expect(blocks.length).toBeLessThanOrEqual(20);
  expect(textOf({ blocks })).toContain('and 492 more');
});
