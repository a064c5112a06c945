import { z } from 'zod';
import {
  AddTaskFiles,
  fenceUntrusted,
  FindTask,
  JoinTask,
  ListTasks,
  LongText,
  Refusal,
  threadOfTask,
  UpdateTask,
} from '#contracts';
import type { TaskSummary, TaskView, Turn } from '#contracts';
import type { Context } from '#eventing';
import { clip } from '#platform';
import { listsOfThread } from '../files/task-files.js';
import { carryOn } from './carry-on.js';
import { inSlack, noteSlackText } from './github-side.js';
import { ownTask, taskNumber } from './ledger-tools.js';
import { taskReport } from './task-report.js';
import { threadOf, tool, type Caller } from './tool.js';

/** A handoff is filed before the coordinator sees it, so the request that joins may be a task already. */
async function doubleOf(covering: TaskView, { turn: { audience }, send }: Caller): Promise<TaskView | undefined> {
  const double = audience.kind === 'task' ? await send(new FindTask({ id: audience.taskId })) : undefined;
  if (double?.id === covering.id) throw new Refusal('same-task', 'A task cannot join itself.');
  if (double?.jobs.length || double?.pullRequest) {
    throw new Refusal('work-begun', `Work on task #${double.number} has begun, so it cannot join another.`);
  }
  return double;
}

export const joinTask = tool({
  name: 'join_task',
  offeredTo: inSlack,
  description:
    "Join this turn's request to an open task that already covers it. Whoever asked gets a card that follows the " +
    'task, and is told its outcome. If the request came as a new task, that one is closed.',
  input: z.object({
    task: taskNumber.describe('The task that covers it.'),
    detail: LongText.optional().describe('What this request adds to the task, if anything.'),
  }),
  async run({ task, detail }, caller) {
    const { turn, send } = caller;
    const covering = await ownTask(task, caller);
    const double = await doubleOf(covering, caller);
    const follower = {
      personId: turn.requester,
      thread: threadOf(turn) ?? (double && (threadOfTask(double) ?? double.thread)),
    };
    await noteSlackText(covering, detail, caller);
    await carryOn(covering, caller);
    await send(new JoinTask(covering.id, { followers: [follower, ...(double?.followers ?? [])] }));
    await send(new AddTaskFiles(covering.id, { lists: double?.files ?? (await listsOfThread(caller)) }));
    if (double && double.status !== 'abandoned') {
      // In the title, since that is what its card, its bot and its issue all show.
      const title = `Joined task #${task}: ${clip(double.title, 150)}`;
      await send(new UpdateTask({ taskId: double.id, title, status: 'abandoned' }));
    }
    return taskReport(detail ? await send(new UpdateTask({ taskId: covering.id, detail })) : covering, caller);
  },
});

const lineOf = ({ number, status, title }: TaskSummary): string =>
  `- task ${number}, ${status}: ${JSON.stringify(title)}`;

export async function openTasksInstructions({ agent, github }: Turn, { send }: Context): Promise<string | undefined> {
  if (agent.kind !== 'coordinator' || github) return undefined;
  const tasks = await send(
    new ListTasks({ projectId: agent.projectId, statuses: ['open', 'in_progress', 'needs_input'] }),
  );
  if (!tasks.length) return 'The project has no open task.';
  return (
    'When an open task already covers a new request, whoever asked for it, call join_task and say which task it is. ' +
    'File no second task, and send no second engineer. The open tasks, newest first and a hundred at most:\n' +
    fenceUntrusted("the tasks' titles", tasks.map(lineOf).join('\n'))
  );
}
