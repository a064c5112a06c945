import type { ApprovalView } from '#contracts';
import { approvalCard } from './approval.js';
import { approvalSettingsModal, deputyModal, reminder } from './grants.js';
import { sampleApproval } from './sample-work.js';
import type { Sample } from './samples.js';

const [owner, deputy] = ['U0000000001', 'U0000000002'];
const workspace = { id: 'acme', name: 'Acme', owner, members: [owner, deputy], deputies: [deputy] };
const given = { by: deputy, at: '2026-01-01T09:00:00.000Z' };
const task = { taskId: 'task', number: 1, repo: 'acme/shop', branch: 'adjutant/task-1', holder: owner, moves: 0 };
const grant = { ...task, ...given, workspaceId: 'acme', approver: owner };
const details = { asker: 'Engineer', body: '', underGrant: { giver: 'Ben', grant } };

const card = (name: string, fields: Partial<ApprovalView>): Sample => ({
  name,
  surface: 'message',
  blocks: approvalCard(sampleApproval(fields), details)[0].blocks ?? [],
});

export const GRANT_SAMPLES: Sample[] = [
  card('push that can be approved for its task', { offersGrant: true }),
  card('push that a grant does not cover', { beyondGrant: true }),
  card('push that was approved for its task', { status: 'granted', answeredBy: deputy, grant }),
  card('push under a grant', { status: 'granted', underGrant: { id: 'card', ...given } }),
  { name: 'reminder', surface: 'message', blocks: reminder(sampleApproval(), 'Engineer').blocks ?? [] },
  {
    name: 'approval settings',
    surface: 'modal',
    blocks: approvalSettingsModal(owner, workspace, [{ id: 'card', ...grant }]).blocks,
  },
  { name: 'name a deputy', surface: 'modal', blocks: deputyModal(workspace).blocks },
];
