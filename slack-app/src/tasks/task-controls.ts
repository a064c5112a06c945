import { randomUUID } from 'node:crypto';
import type { ModalView } from '@slack/types';
import { z } from 'zod';
import { AbandonTask, AnswerTask, FindTask, Id, IsOutsider, parseOrRefuse, Refusal, RevisitTask } from '#contracts';
import { MarkTaskDone, PrioritiseTask, ReassignTask, type TaskView } from '#contracts';
import type { Context } from '#eventing';
import { reassignModal, TASK_ACTIONS, taskOrdersModal } from '../cards/task-buttons.js';
import { answerTaskModal, laterModal } from '../cards/task-rows.js';
import { FieldError, type Controls, type Press } from '../controls/controls.js';
import { Directory } from '../people/directory.js';
import { morningOf, tomorrowIn } from './revisit-day.js';
import { taskPageButtons } from './tasks-command.js';

const Asked = z.tuple([Id, Id, Id]);

async function taskOf({ user, value }: Press, { send }: Context): Promise<TaskView> {
  const task = await send(new FindTask({ id: value }));
  if (task && !(await send(new IsOutsider({ projectId: task.projectId, personId: user })))) return task;
  throw new Refusal('unknown-task', 'There is no such task.');
}

const zoneOf = async (user: string, { get }: Context): Promise<string> =>
  (await get(Directory).profile(user)).timeZone ?? 'UTC';

/** Behind More, the modal then shows how the task stands. */
const ordering =
  (orderOf: (order: { taskId: string; by: string }) => AbandonTask | MarkTaskDone | PrioritiseTask) =>
  async (press: Press, context: Context): Promise<ModalView | void> => {
    await context.send(orderOf({ taskId: press.value, by: press.user }));
    if (press.inModal) return taskOrdersModal(await taskOf(press, context));
  };

export const taskControls: Controls = {
  buttons: {
    [TASK_ACTIONS.answer]: async (press, context) => {
      const task = await taskOf(press, context);
      if (!task.question) throw new Refusal('no-question', `Task #${task.number} no longer waits for an answer.`);
      return answerTaskModal(task, task.question, randomUUID());
    },
    [TASK_ACTIONS.later]: async (press, context) =>
      laterModal(await taskOf(press, context), tomorrowIn(await zoneOf(press.user, context), new Date())),
    [TASK_ACTIONS.keep]: async ({ user, value }, { send }) =>
      void (await send(new RevisitTask({ taskId: value, by: user }))),
    [TASK_ACTIONS.more]: async (press, context) => taskOrdersModal(await taskOf(press, context)),
    [TASK_ACTIONS.abandon]: ordering((order) => new AbandonTask(order)),
    [TASK_ACTIONS.done]: ordering((order) => new MarkTaskDone(order)),
    [TASK_ACTIONS.next]: ordering((order) => new PrioritiseTask({ ...order, next: true })),
    [TASK_ACTIONS.normal]: ordering((order) => new PrioritiseTask({ ...order, next: false })),
    [TASK_ACTIONS.take]: async ({ user, value }, { send }) =>
      void (await send(new ReassignTask({ taskId: value, by: user, to: user }))),
    [TASK_ACTIONS.reassign]: async (press, context) => reassignModal(await taskOf(press, context)),
    ...taskPageButtons,
  },

  forms: {
    [TASK_ACTIONS.reassign]: async ({ user, metadata, values: { person } }, { send }) => {
      if (!person) throw new FieldError('person', 'Pick a member.');
      await send(new ReassignTask({ taskId: metadata, by: user, to: person })).catch((error: unknown) => {
        throw error instanceof Refusal && error.code === 'not-a-member'
          ? new FieldError('person', error.message)
          : error;
      });
    },
    [TASK_ACTIONS.answer]: async ({ user, metadata, values: { answer } }, { send }) => {
      if (!answer) throw new FieldError('answer', 'Write an answer.');
      const [taskId, questionId, answerId] = parseOrRefuse(Asked, metadata.split(':'), 'form');
      await send(new AnswerTask({ taskId, by: user, answerId, questionId, answer }));
    },
    [TASK_ACTIONS.later]: async ({ user, metadata, values }, context) => {
      const day = parseOrRefuse(z.iso.date().optional(), values.day, 'date');
      const revisitAt = day && morningOf(day, await zoneOf(user, context), new Date())?.toISOString();
      if (day && !revisitAt) throw new FieldError('day', '9:00 on that day has passed. Pick a later one.');
      await context.send(new RevisitTask({ taskId: metadata, by: user, revisitAt }));
    },
  },
};
