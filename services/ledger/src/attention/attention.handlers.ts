import { In, Not } from 'typeorm';
import { AbandonTask, AnswerTask, FINAL_STATUSES, idFrom, ListNeedyTasks, NeedyTask, Refusal } from '#contracts';
import { RecordTaskAnswer, RevisitTask, SetRevisit, SetStatus, type TaskView } from '#contracts';
import { handler, reactor, type Context } from '#eventing';
import { LedgerRows } from '../ledger.rows.js';
import { projectOfMember } from '../project/project.queries.js';
import { loadTask } from '../task/load-task.js';
import { viewOf } from '../task/standing.js';
import { task } from '../task/task.js';
import { TaskRow } from '../task/task.rows.js';
import { wakeCoordinator } from '../task/wake-coordinator.js';
import { needOf } from './attention-rules.js';

export async function taskOfMember(
  { taskId, by }: { taskId: string; by: string },
  context: Context,
): Promise<TaskView> {
  const found = await loadTask(taskId, context);
  await projectOfMember(found.projectId, by, context);
  return found;
}

const answerTask = handler(AnswerTask, async ({ data }, context) => {
  const { store, texts } = context;
  const { id, projectId } = await taskOfMember(data, context);
  const { answerId, questionId, by } = data;
  const answer = await texts.put(projectId, idFrom(answerId, data.answer), data.answer);
  const turnId = idFrom('answer', answer);
  await store.run(task, new RecordTaskAnswer(id, { questionId, answer, by, turnId }, turnId)).catch(async (error) => {
    if (error instanceof Refusal) await texts.delete(answer);
    throw error;
  });
  return {};
});

const tellCoordinatorOfAnswers = reactor('tell-coordinator-of-answers', {
  'task.answered': async ({ streamId, data: { question, answer, by, turnId } }, context) => {
    const found = await loadTask(streamId, context);
    const prompt = `About task #${found.number}, after you asked ${JSON.stringify(question)}:\n\n${await context.texts.read(answer)}`;
    // An answer from Slack stays out of the session that answers on GitHub, and the other has not seen the request.
    const request = found.issue && found.details[0] && (await context.texts.read(found.details[0]));
    const told = request ? `${prompt}\n\nThe task began on GitHub, like this:\n\n${request}` : prompt;
    return [await wakeCoordinator({ ...found, requester: by, issue: undefined }, turnId, told, context)];
  },
});

export const attentionProviders = [
  answerTask,
  tellCoordinatorOfAnswers,

  handler(RevisitTask, async ({ data }, context) => {
    const { id } = await taskOfMember(data, context);
    await context.store.run(task, new SetRevisit(id, { revisitAt: data.revisitAt, by: data.by }));
    return {};
  }),

  handler(AbandonTask, async ({ data }, context) => {
    const { id, number, status } = await taskOfMember(data, context);
    if (status === 'done') throw new Refusal('task-closed', `Task #${number} is already done.`);
    await context.store.run(task, new SetStatus(id, { status: 'abandoned' }));
    return {};
  }),

  handler(ListNeedyTasks, async ({ data: { requester, now } }, { get }) => {
    const where = { requester, status: Not(In(['done', ...FINAL_STATUSES])) };
    const rows = await (await get(LedgerRows).current()).find(TaskRow, { where, order: { activeAt: 'ASC' } });
    return rows.flatMap(({ id, state, activeAt }) => {
      const why = needOf(state, activeAt, new Date(now));
      return why ? [NeedyTask.parse({ ...viewOf(id, state), why })] : [];
    });
  }),
];
