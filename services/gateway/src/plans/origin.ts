import { isClosed, Refusal, threadOfTask, type PlanOrigin, type TaskView } from '#contracts';
import { listsOfThread } from '../files/task-files.js';
import { ownTask } from '../tools/ledger-tools.js';
import { agentOf, threadOf, type Caller } from '../tools/tool.js';
import { checkIsNoStep, taskOfTurn } from './reach.js';

function checkMayWait(task: TaskView, requester: string): void {
  const { number, status, held, issue } = task;
  checkIsNoStep(task);
  if (isClosed(status)) throw new Refusal('task-closed', `Task #${number} is ${status}, so it needs no plan.`);
  if (held) throw new Refusal('has-plan', `Task #${number} already waits for plan ${held.planNumber}.`);
  // It would be told the plan's outcome, and answer with it on GitHub.
  if (issue) throw new Refusal('on-github', `Task #${number} was asked for on GitHub, where plans are not shown.`);
  // It would be held from now on, for a draft that its own requester could neither approve nor discard.
  if (task.requester !== requester) {
    const how = 'They can ask for its plan, or the task can be reassigned first.';
    throw new Refusal('not-yours', `Task #${number} is another member's, so it cannot wait for this plan. ${how}`);
  }
}

/** Whom a new plan is for and where it shows. It comes from the turn, and the model picks only the task. */
export async function originOf(taskNumber: number | undefined, caller: Caller): Promise<Omit<PlanOrigin, 'source'>> {
  const { turn } = caller;
  const own = await taskOfTurn(turn, caller);
  checkIsNoStep(own);
  const task = taskNumber === undefined ? own : await ownTask(taskNumber, caller);
  if (task) checkMayWait(task, turn.requester);
  return {
    projectId: agentOf(turn, 'coordinator').projectId,
    requester: turn.requester,
    conversationId: turn.conversationId,
    thread: threadOf(turn) ?? (own && (threadOfTask(own) ?? own.thread)),
    forTask: task?.id,
    files: [...new Set([...(task?.files ?? []), ...(await listsOfThread(caller))])],
  };
}
