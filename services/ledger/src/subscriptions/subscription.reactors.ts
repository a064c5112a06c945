import { AwaitStep, CloseSubscription, FileTask, FindTask, Happening, idFrom, IsOutsider } from '#contracts';
import { ListWorkspaceProjects, PauseSubscription, RecordSubscribedTask, Refusal, type Message } from '#contracts';
import { reactor } from '#eventing';
import { wakeCoordinator } from '../task/wake-coordinator.js';
import { detailOf, promptOf } from './brief.js';
import { sourceOf } from './check.js';
import { subscription } from './subscription.js';
import { rowsOf } from './subscription.handlers.js';

/** The task's id and the turn's derive from what happened, so a repeat makes neither again. */
export const fileSubscribedTasks = reactor('file-subscribed-tasks', {
  'subscription.fired': async ({ streamId, data: { taskId, text, projectId, member, earlier } }, context) => {
    const { send, store, texts } = context;
    const state = await store.load(subscription, streamId);
    const [source, stored] = [state && (await sourceOf(state.source, context)), await texts.find(text)];
    if (!source || !stored) return [];
    const happening = Happening.parse(JSON.parse(stored));
    const detail = detailOf(source.kind, happening);
    const filing = { taskId, projectId, requester: member, conversationId: `subscribed-${taskId}`, detail };
    const task = await send(new FileTask({ ...filing, title: happening.title })).catch((error: unknown) => {
      // Its member has just left, or its project has gone.
      if (!(error instanceof Refusal && error.code === 'unknown-project')) throw error;
    });
    if (!task) return [];
    const before = earlier ? await send(new FindTask({ id: earlier })) : undefined;
    const turnId = idFrom('subscribed', taskId);
    return [
      new RecordSubscribedTask(streamId, { taskId, text }, `filed-${taskId}`),
      new AwaitStep(taskId, { turnId }, `await-${turnId}`),
      await wakeCoordinator(task, turnId, promptOf(source.kind, task, detail, before), context),
    ];
  },
});

export const endSubscriptions = reactor('end-subscriptions', {
  'project.deleted': async ({ streamId }, context) =>
    (await rowsOf(streamId, context)).map(({ id }) => new CloseSubscription(id, {})),

  'workspace.member-removed': async ({ streamId: workspaceId, data: { personId } }, context) => {
    const orders: Message[] = [];
    for (const { id: projectId } of await context.send(new ListWorkspaceProjects({ workspaceId }))) {
      const theirs = (await rowsOf(projectId, context)).filter(({ state }) => state.member === personId);
      // They may have joined again since.
      if (theirs.length && (await context.send(new IsOutsider({ projectId, personId }))))
        orders.push(...theirs.map(({ id }) => new PauseSubscription(id, {})));
    }
    return orders;
  },
});
