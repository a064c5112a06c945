import { AddDetail, AwaitStep, idFrom, IsOutsider, SetStatus, TakeOverTask } from '#contracts';
import { reactor } from '#eventing';
import { loadTask } from '../task/load-task.js';
import { wakeCoordinator } from '../task/wake-coordinator.js';

export const tellCoordinatorOfHandoffs = reactor('tell-coordinator-of-handoffs', {
  'handoff.made': async ({ streamId, time, data: { taskId, title, request, acceptance, origin } }, context) => {
    const task = await loadTask(taskId, context);
    const from = origin.kind === 'bot' ? "a member's bot" : `GitHub issue ${origin.issue}`;
    const prompt = [
      `New task #${task.number}, handed over from ${from}. It is already in the ledger.`,
      `Title: ${title}`,
      await context.texts.read(request),
      `It is done when: ${acceptance}`,
    ].join('\n\n');
    const turnId = idFrom('handoff', streamId);
    const github = task.issue && { ...task.issue, askedAt: new Date(time).toISOString() };
    return [new AwaitStep(taskId, { turnId }), await wakeCoordinator(task, turnId, prompt, context, github)];
  },

  'handoff.followed-up': async ({ data: { taskId, message, by } }, context) => {
    const task = await loadTask(taskId, context);
    if (await context.send(new IsOutsider({ projectId: task.projectId, personId: by }))) return [];
    const asked = task.question ? `, after you asked ${JSON.stringify(task.question)}` : '';
    const prompt = `About task #${task.number}${asked}:\n\n${await context.texts.read(message)}`;
    const isNew = !task.details.includes(message);
    const turnId = idFrom('follow-up', message);
    return [
      new AwaitStep(taskId, { turnId }),
      ...(task.orphaned ? [new TakeOverTask(taskId, { requester: by })] : []),
      ...(isNew && task.question ? [new SetStatus(taskId, { status: 'in_progress' })] : []),
      new AddDetail(taskId, { detail: message }),
      await wakeCoordinator({ ...task, requester: by, orphaned: false }, turnId, prompt, context),
    ];
  },
});
