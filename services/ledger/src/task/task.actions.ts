import {
  AddDetail,
  AddJob,
  DispatchJob,
  FileTask,
  idFrom,
  NumberTask,
  OpenTask,
  Retitle,
  SetStatus,
  TaskNumbered,
  UpdateTask,
} from '#contracts';
import { handler, Locks } from '#eventing';
import { pinConfig } from '../config/read-config.js';
import { lookAtReadiness } from '../follow-through/watch.js';
import { project } from '../project/project.js';
import { projectOfMember } from '../project/project.queries.js';
import { loadTask, lookAtPullRequest } from './load-task.js';
import { task } from './task.js';
import { taskInThread } from './task-in-thread.js';

const fileTask = handler(FileTask, async ({ data: { taskId, detail, ...filing } }, context) => {
  const { store, texts } = context;
  const { id: projectId, repo } = await projectOfMember(filing.projectId, filing.requester, context);
  const { events } = await store.run(project, new NumberTask(projectId, { taskId }, `number-${taskId}`));
  const { number } = TaskNumbered.parse(events[0]).data;
  // The suffix keeps apart two projects, or two installations, that share a repo.
  const branch = `adjutant/task-${number}-${idFrom(taskId).slice(0, 6)}`;
  const opening = { ...filing, number, repo, branch, detail: await texts.put(projectId, taskId, detail) };
  const { thread } = filing;
  // A thread's tasks are opened one at a time, so that only the first takes it.
  await context.get(Locks).inTurn(`tasks of ${thread ? idFrom(thread.channel, thread.ts) : taskId}`, async () => {
    const apart = thread && (filing.step ?? (await taskInThread(thread, context))) && true;
    await store.run(task, new OpenTask(taskId, { ...opening, apart }));
  });
  return loadTask(taskId, context);
});

const updateTask = handler(UpdateTask, async ({ data: { taskId, title, detail, question, ...rest } }, context) => {
  const { store, texts } = context;
  const before = await loadTask(taskId, context);
  const status = rest.status ?? (question ? 'needs_input' : undefined);
  if (title) await store.run(task, new Retitle(taskId, { title }));
  if (detail) {
    const stored = await texts.put(before.projectId, idFrom(taskId, detail), detail);
    await store.run(task, new AddDetail(taskId, { detail: stored }));
  }
  if (status) {
    const seen = status === 'done' && before.pullRequest ? await lookAtReadiness(taskId, context) : undefined;
    await store.run(
      task,
      new SetStatus(taskId, { status, question, seen, askedAt: rest.askedAt, askedIn: rest.askedIn }),
    );
  }
  return loadTask(taskId, context);
});

const dispatchJob = handler(DispatchJob, async ({ data: { taskId, instructions, ...job } }, context) => {
  const before = await loadTask(taskId, context);
  const ofTask = await projectOfMember(before.projectId, job.requester, context);
  const [config, seen, stored] = await Promise.all([
    pinConfig(ofTask, context),
    job.kind === 'verifier' ? lookAtPullRequest(before, context) : undefined,
    instructions && context.texts.put(before.projectId, job.jobId, instructions),
  ]);
  await context.store.run(task, new AddJob(taskId, { ...job, ...config, instructions: stored, sha: seen?.sha, seen }));
  return loadTask(taskId, context);
});

export const taskActions = [fileTask, updateTask, dispatchJob];
