import { hasHeardSlack, idFrom, MentionTask, RecordMention } from '#contracts';
import { handler, reactor } from '#eventing';
import { taskOfMember } from '../attention/attention.handlers.js';
import { loadTask } from '../task/load-task.js';
import { task } from '../task/task.js';
import { wakeCoordinator } from '../task/wake-coordinator.js';

const mentionTask = handler(MentionTask, async ({ data }, context) => {
  const { taskId, messageId, ...mention } = data;
  const { projectId } = await taskOfMember(data, context);
  const message = await context.texts.put(projectId, messageId, mention.message);
  const turnId = idFrom('mention', messageId);
  await context.store.run(task, new RecordMention(taskId, { ...mention, message, turnId }, turnId));
  return {};
});

const tellCoordinatorOfMentions = reactor('tell-coordinator-of-mentions', {
  'task.mentioned': async ({ streamId, data: { by, place, at, message, turnId, question, afterHalt } }, context) => {
    const { send, texts } = context;
    const found = await loadTask(streamId, context);
    if (!found.openSteps.includes(turnId)) return [];
    const asked =
      question && !(await hasHeardSlack(found, send)) ? `, after you asked ${JSON.stringify(question)}` : '';
    // It may have been stopped before the coordinator had read it.
    const request = afterHalt && found.issue && !found.jobs.length && found.details[0];
    const prompt = [
      `About task #${found.number}${asked}:`,
      await texts.read(message),
      ...(request ? ['The task was stopped before any job. It began like this:', await texts.read(request)] : []),
    ].join('\n\n');
    return [await wakeCoordinator({ ...found, requester: by }, turnId, prompt, context, { ...place, askedAt: at })];
  },
});

export const mentionProviders = [mentionTask, tellCoordinatorOfMentions];
