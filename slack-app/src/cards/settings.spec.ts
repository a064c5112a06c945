import { test } from '@jest/globals';
import fc from 'fast-check';
import {
  expectValidCard,
  expectValidHome,
  expectValidView,
  forAll,
  hostileText,
} from '../../../test/support/hostile.js';
import { capCard, capsModal } from './caps.js';
import { effortModal, modelModal, projectModal } from './models.js';
import { accountBlocks, signedInCard } from './sign-in.js';
import { usageBlocks, usageModal } from './usage.js';
import { inviteModal, membersModal, workspacesModal } from './workspace-modals.js';
import { closedInvitationCard, invitationCard, removalNotice, workspacesBlocks } from './workspaces.js';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const nameAndCount = fc.tuple(hostileText(80), fc.integer({ min: 1, max: 130 }));

test('workspaces and invitations take any name, and any number of them', () =>
  forAll(nameAndCount, ([name, count]) => {
    const workspace = { id: 'acme', name, owner: 'ada', members: ['ada', ...times(count, (index) => `U${index}`)] };
    const workspaces = times(count, (index) => ({ ...workspace, id: `w${index}` }));
    const received = { workspaceId: 'acme', invitationId: 'one', name, owner: 'ada' };
    const sent = times(count, (id) => ({ invitationId: `i${id}`, to: { kind: 'github', id, login: name } }));
    expectValidCard([invitationCard(received), closedInvitationCard(workspace, 'withdrawn'), removalNotice(workspace)]);
    expectValidHome(workspacesBlocks('ada', { signedIn: true, invitations: times(count, () => received), workspaces }));
    expectValidView(inviteModal(workspace));
    expectValidView(membersModal('ada', workspace, sent, 1));
    expectValidView(workspacesModal('ada', workspaces, 1));
  }));

test('usage and caps take any name, and any number of projects and members', () =>
  forAll(nameAndCount, ([name, count]) => {
    const usage = { calls: 1e6, estimatedCalls: 1, input: 1e12, output: 1e12, cached: 1e12 };
    const periods = { today: usage, month: usage };
    const workspace = {
      ...{ id: 'acme', name, owner: 'ada', caps: { workspace: 1e12, member: 1e12 }, total: periods },
      projects: times(count, () => ({ name, ...periods })),
      members: times(count, (index) => ({ personId: `U${index}`, raisedTo: 1e12, ...periods })),
    };
    const workspaces = times(Math.min(count, 6), (index) => ({ ...workspace, id: `w${index}` }));
    const standing = { workspaceId: 'acme', workspaceName: name, owner: 'ada', day: '2026-01-05', used: 2, limit: 1 };
    expectValidHome(usageBlocks('ada', { own: periods, bots: [], routines: [], workspaces }, 'UTC'));
    expectValidView(usageModal('ada', workspaces, 1));
    expectValidView(capsModal(workspace, 'UTC'));
    expectValidCard([capCard(standing, 'UTC')]);
  }));

test('models and accounts take any name that a vendor gives', () =>
  forAll(nameAndCount, ([name, count]) => {
    const user = { kind: 'bot', id: 'chief-ada' };
    const models = times(count, (index) => ({ id: `m${index}`, name, efforts: ['low', 'high'] }));
    expectValidView(modelModal(user, { payer: { kind: 'provider' }, fallback: 'auto', models }, {}));
    expectValidView(effortModal(user, models[0], 'high'));
    expectValidView(projectModal(models));
    expectValidHome(accountBlocks({ login: name, plan: name }));
    expectValidCard(signedInCard({ login: name, plan: name }));
  }));
