import { AddJobSteer, FindPerson, IsOutsider, Refusal, SteerEngineer } from '#contracts';
import { handler } from '#eventing';
import { loadTask } from '../task/load-task.js';
import { task } from '../task/task.js';

export const steerEngineer = handler(SteerEngineer, async ({ data: { taskId, text, ...steer } }, context) => {
  const { send, store, texts } = context;
  const { projectId } = await loadTask(taskId, context);
  const author = await send(new FindPerson({ id: steer.by }));
  if (!author?.github) throw new Refusal('not-signed-in', 'You are not signed in to Adjutant.');
  if (await send(new IsOutsider({ projectId, personId: steer.by }))) {
    throw new Refusal('not-a-member', "Only members of this task's project can give it work.");
  }
  const words = await texts.put(projectId, steer.id, `${author.name} wrote in the task's thread: ${text}`);
  await store.run(task, new AddJobSteer(taskId, { ...steer, words }, steer.id));
  return {};
});
