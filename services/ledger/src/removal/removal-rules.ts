import {
  idFrom,
  isClosed,
  NO_LONGER_A_MEMBER,
  type DropMember,
  type TakeOverTask,
  type Task,
  type TaskEvent,
  isFinal,
} from '#contracts';
import { clip } from '#platform';
import { stopJob } from '../job/job-rules.js';
import { ask, ORPHANED } from '../task/next-step.js';
import { openJobOf, toInProgress } from '../task/standing.js';

/** Ends a former member's part in a task, and leaves it with someone who is told why. */
export function dropMember(task: Task, { personId, owner }: DropMember['data']): TaskEvent[] {
  if (isClosed(task.status)) return [];
  const job = openJobOf(task);
  const stopped = job?.requester === personId ? stopJob(task, NO_LONGER_A_MEMBER) : [];
  if (task.requester !== personId) {
    if (!job || !stopped.length) return [];
    const why = `The person who sent out the ${job.kind} is no longer a member of this project, so it was stopped.`;
    return [...stopped, ask(task.orphaned ? ORPHANED : `${why} How should the task go on?`)];
  }
  const conversationId = conversationAfter(task, personId);
  if (job && !stopped.length) return [{ type: 'task.taken-over', data: { requester: job.requester, conversationId } }];
  const question = task.question ? clip(`${ORPHANED} It was asking: ${task.question}`, 2000) : ORPHANED;
  return [...stopped, { type: 'task.orphaned', data: { requester: owner, conversationId } }, ask(question)];
}

/** What they told the coordinator in a thread must not reach the next holder. A handoff's conversation is the task's own. */
const conversationAfter = ({ conversationId, branch }: Task, personId: string): string =>
  conversationId.startsWith('handoff-') ? conversationId : idFrom('after', conversationId, branch, personId);

/** The first member to carry on an orphaned task gets it. */
export const takeOver = (task: Task, data: TakeOverTask['data']): TaskEvent[] =>
  task.orphaned && !isFinal(task.status) ? [{ type: 'task.taken-over', data }, ...toInProgress(task)] : [];
