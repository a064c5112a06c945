import { samplePullRequest, sampleTask } from './sample-work.js';
import type { Sample } from './samples.js';
import { taskCard } from './task.js';
import { reassignModal, taskOrdersModal } from './task-buttons.js';
import { taskListCard, taskListModal } from './task-list.js';

const by = 'U0000000002';
const where = { project: 'shop', files: ['mock.png'] };
const override = { by, at: '2026-01-05T09:30:00Z', head: samplePullRequest.sha };
const given = { orphaned: true, assignedBy: by, priority: 1, question: 'Shall it go on?' };
const list = { withClosed: false, page: 1, total: 30, tasks: [{ ...sampleTask(), project: 'shop' }] };

const cardOf = (name: string, fields: Parameters<typeof sampleTask>[0]): Sample => ({
  name,
  surface: 'message',
  blocks: taskCard(sampleTask(fields), where)[0].blocks ?? [],
});

export const LEDGER_SAMPLES: Sample[] = [
  cardOf('task given to another member', { ...given, status: 'needs_input', stage: 'needs-input' }),
  cardOf("a plan's step on hold", {
    stage: 'held',
    step: { planId: 'plan', planNumber: 3, stepId: 'cart', bases: [] },
    held: { planId: 'plan', planNumber: 3, why: 'amendment' },
  }),
  cardOf('task marked done', { status: 'done', stage: 'done', override }),
  { name: "a task's orders", surface: 'modal', blocks: taskOrdersModal(sampleTask()).blocks },
  { name: 'reassigning a task', surface: 'modal', blocks: reassignModal(sampleTask()).blocks },
  { name: 'list of tasks', surface: 'message', blocks: taskListCard(list)[0].blocks ?? [] },
  { name: 'later page of tasks', surface: 'modal', blocks: taskListModal(list).blocks },
];
