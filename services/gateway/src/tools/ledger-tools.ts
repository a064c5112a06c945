import { z } from 'zod';
import {
  Acceptance,
  asKnownOnGitHub,
  FileTask,
  FindTask,
  idFrom,
  ListTasks,
  LongText,
  PrioritiseTask,
  Question,
  Refusal,
  taskOf,
  TaskStatus,
  Title,
  UpdateTask,
  type TaskView,
} from '#contracts';
import { listsOfThread, passOnFiles } from '../files/task-files.js';
import { carryOn } from './carry-on.js';
import { checkWithinReach, inSlack, noteSlackText } from './github-side.js';
import { checksReport } from './readiness-report.js';
import { taskReport } from './task-report.js';
import { agentOf, threadOf, tool, type Caller } from './tool.js';

export const taskNumber = z.number().int().min(1).max(1e9).describe("The task's number.");

export async function ownTask(number: number, { turn, send }: Caller): Promise<TaskView> {
  const task = await send(new FindTask({ projectId: agentOf(turn, 'coordinator').projectId, number }));
  checkWithinReach(task, turn);
  if (!task) throw new Refusal('unknown-task', `This project has no task with the number ${number}.`);
  return task;
}

const createTask = tool({
  name: 'create_task',
  offeredTo: inSlack,
  description: 'Add a task to the ledger. If an open task already covers the request, use join_task instead.',
  input: z.object({
    title: Title.describe('A few words.'),
    detail: LongText.optional().describe('What is wanted. Engineers and verifiers read this, not the conversation.'),
    acceptance: Acceptance.optional().describe('How anyone can tell that it is done.'),
  }),
  async run({ title, detail = title, acceptance }, caller) {
    const { turn, callId, send } = caller;
    const { conversationId, requester, audience } = turn;
    const { projectId } = agentOf(turn, 'coordinator');
    const parent = audience.kind === 'task' ? await send(new FindTask({ id: audience.taskId })) : undefined;
    // Or a coordinator could go on for ever by filing each round as a new task.
    const automaticSteps = parent && parent.automaticSteps - (parent.stepsForgiven ?? 0);
    const place = { projectId, conversationId, requester, automaticSteps, thread: threadOf(turn) ?? parent?.thread };
    const files = parent?.files ?? (await listsOfThread(caller));
    return taskReport(
      await send(new FileTask({ ...place, files, taskId: idFrom('task', callId), title, detail, acceptance })),
      caller,
    );
  },
});

const updateTask = tool({
  name: 'update_task',
  description:
    'Change a task. The status done is refused while a job or card is open, and unless a verifier has passed the ' +
    "pull request's current head, which has no failed check and no conflict. If checks still run, ask for done all " +
    'the same and end your turn: it follows by itself. Abandoned is final, and stops its job.',
  input: z.object({
    task: taskNumber,
    status: TaskStatus.exclude(['merged']).optional(),
    question: Question.optional().describe('With needs_input: what the requester must answer.'),
    title: Title.optional(),
    detail: LongText.optional().describe(
      'Added to what the task already says, for its next job. One at work is not told.',
    ),
    priority: z
      .enum(['next', 'normal'])
      .optional()
      .describe('Only when a person asks. With next, its jobs go ahead of all that are queued. It starts no job.'),
  }),
  async run({ task, priority, ...changes }, caller) {
    const { requester: by, messageTs, github } = caller.turn;
    const found = await ownTask(task, caller);
    const askedAt = messageTs ? new Date(Number(messageTs) * 1000).toISOString() : github?.askedAt;
    await noteSlackText(found, changes.title ?? changes.detail ?? changes.question, caller);
    await passOnFiles(found, caller);
    if (changes.status || changes.question) await carryOn(found, caller);
    const updated = await caller.send(new UpdateTask({ taskId: found.id, askedAt, askedIn: github, ...changes }));
    if (priority) await caller.send(new PrioritiseTask({ taskId: found.id, by, next: priority === 'next' }));
    return { ...(await taskReport(updated, caller)), priority };
  },
});

const listTasks = tool({
  name: 'list_tasks',
  readOnly: true,
  description: "List the project's tasks, newest first, a hundred at most.",
  input: z.object({
    statuses: z.array(TaskStatus).min(1).optional().describe('Only these. Leave it out for all.'),
    before: taskNumber.optional().describe('Only tasks with a lower number, to see older ones.'),
  }),
  async run({ statuses, before }, { turn, send }) {
    const { projectId } = agentOf(turn, 'coordinator');
    const own = turn.github && (await send(new FindTask({ id: taskOf(turn) ?? '' })));
    const tasks = turn.github
      ? await Promise.all(own ? [asKnownOnGitHub(own, send)] : [])
      : await send(new ListTasks({ projectId, statuses, beforeNumber: before }));
    return {
      tasks: tasks.map(({ number, title, status, question, pullRequest, readiness, priority, override }) => ({
        task: number,
        title,
        status,
        question,
        pullRequest: pullRequest?.url,
        ...checksReport({ status, pullRequest, readiness }),
        priority: priority && 'next',
        markedDoneByAMember: override && true,
      })),
    };
  },
});

export const ledgerTools = [createTask, updateTask, listTasks];
