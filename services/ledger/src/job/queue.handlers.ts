import { FindJobQueue, FindProject, isClosed, RankTask, ReadProjectConfig, SetPlaces } from '#contracts';
import { handler, handlersFor, reactor, type Context, type Recorded } from '#eventing';
import { loadTask } from '../task/load-task.js';
import { queue } from './queue.js';

async function followWorkersMax({ streamId: projectId }: Recorded, { send }: Context): Promise<SetPlaces[]> {
  if (!(await send(new FindProject({ id: projectId })))) return [];
  const { config } = await send(new ReadProjectConfig({ projectId, fresh: false }));
  return [new SetPlaces(projectId, { places: config.workers.max })];
}

export const queueProviders = [
  ...handlersFor(queue, [RankTask, SetPlaces]),

  handler(FindJobQueue, async ({ data: { projectId } }, { store }) => {
    const { places = 1, waiting = [] } = (await store.load(queue, projectId)) ?? {};
    return { places, waiting: waiting.map(({ taskId }) => taskId) };
  }),

  reactor('keep-job-queues-in-order', {
    'task.priority-set': async ({ streamId: taskId, data: { priority } }, context) => [
      new RankTask((await loadTask(taskId, context)).projectId, { taskId, priority }),
    ],
    'task.status-changed': async ({ streamId: taskId, data: { status } }, context) => {
      if (!isClosed(status)) return [];
      return [new RankTask((await loadTask(taskId, context)).projectId, { taskId })];
    },
    'config.file-read': followWorkersMax,
    'config.settings-changed': followWorkersMax,
  }),
];
