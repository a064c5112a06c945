import { randomUUID } from 'node:crypto';
import { FindConversation, FindHandoff, IsOutsider, MarkTaskDone, OverrideDone, PrioritiseTask } from '#contracts';
import { ReassignTask, RecordReassignment, Refusal, SetPriority, threadOfTask, WithdrawApproval } from '#contracts';
import { FindProject, isClosed, type TaskView } from '#contracts';
import { handler, reactor, type Context } from '#eventing';
import { logger, messageOf } from '#platform';
import { taskOfMember } from '../attention/attention.handlers.js';
import { loadTask } from '../task/load-task.js';
import { lookAgain } from '../task/outside-pushes.js';
import { task } from '../task/task.js';
import { wakeCoordinator } from '../task/wake-coordinator.js';

const log = logger('ledger');

/** Whether any member can read the task's thread and be heard in it. */
async function isShared(found: TaskView, { send }: Context): Promise<boolean> {
  const thread = threadOfTask(found);
  const project = await send(new FindProject({ id: found.projectId }));
  if (!thread || thread.channel !== project?.channel) return false;
  return (await send(new FindConversation(thread)))?.agent.kind !== 'bot';
}

const reassignTask = handler(ReassignTask, async ({ data }, context) => {
  const { to, by } = data;
  const found = await taskOfMember(data, context);
  if (await context.send(new IsOutsider({ projectId: found.projectId, personId: to }))) {
    throw new Refusal('not-a-member', "That person is not a member of this project's workspace. Invite them first.");
  }
  const moved = to !== found.requester && !(await isShared(found, context));
  const turnId = randomUUID();
  // What was said to the coordinator in a thread that the task leaves must not be told to those who have it next.
  const conversationId = moved && !(await context.send(new FindHandoff({ taskId: found.id }))) ? turnId : undefined;
  await context.store.run(task, new RecordReassignment(found.id, { requester: to, by, moved, turnId, conversationId }));
  return {};
});

const markTaskDone = handler(MarkTaskDone, async ({ data }, context) => {
  const found = await taskOfMember(data, context);
  // So that a pass is not recorded as current when the head has moved. An override must work without GitHub too.
  if (found.pullRequest && !isClosed(found.status)) {
    await lookAgain(found.id, context).catch((error: unknown) => log.info({ task: found.id }, messageOf(error)));
  }
  await context.store.run(task, new OverrideDone(found.id, { by: data.by, at: new Date().toISOString() }));
  return {};
});

const prioritiseTask = handler(PrioritiseTask, async ({ data }, context) => {
  const { id } = await taskOfMember(data, context);
  await context.store.run(task, new SetPriority(id, { priority: data.next ? Date.now() : undefined, by: data.by }));
  return {};
});

const carryOutOrders = reactor('carry-out-orders-on-tasks', {
  'task.marked-done': async ({ streamId }, context) => {
    const { override, openCards } = await loadTask(streamId, context);
    return override ? openCards.map((id) => new WithdrawApproval(id, { reason: 'Its task was marked done.' })) : [];
  },

  'task.reassigned': async ({ streamId, data: { turnId } }, context) => {
    const found = await loadTask(streamId, context);
    if (!turnId || !found.openSteps.includes(turnId)) return [];
    const prompt =
      `About task #${found.number}: another member has taken it over, and any job that was at work was stopped. ` +
      `Look at where it stands, and carry on task #${found.number}.`;
    return [await wakeCoordinator(found, turnId, prompt, context)];
  },
});

export const orderProviders = [reassignTask, markTaskDone, prioritiseTask, carryOutOrders];
