import { holdWords, isTestsOnly, RETIREMENT_WORDS, shortSha } from '#contracts';
import type { JobOutcome, TaskEvent, TaskStatus, Verdict } from '#contracts';
import { branchIn } from './branch-moves.js';
import { ADJUTANT, because, ON_GITHUB, quoted, untold, type Scene, type Told, type Wording } from './scene.js';

const ENDINGS: Record<JobOutcome['status'], string> = {
  finished: 'finished',
  blocked: 'was blocked',
  failed: 'failed',
  stopped: 'was stopped',
};
const RESULTS: Record<Verdict['result'], string> = {
  pass: 'passed',
  issues: 'found issues in',
  blocked: 'could not check',
};

function statusChange({ status, question }: { status: TaskStatus; question?: string }, scene: Scene): Told | undefined {
  const { sender, task } = scene;
  switch (status) {
    case 'needs_input':
      return [sender, `asked ${quoted(question ?? '')}`];
    case 'done':
      return scene.comesWith('task.marked-done') ? undefined : [sender, 'set the task to done'];
    case 'abandoned':
      if (scene.comesWith('task.retired')) return undefined;
      return [scene.comesWith('task.pull-request-ended') ? ADJUTANT : sender, 'abandoned the task'];
    case 'merged':
      return [ADJUTANT, 'closed the task as merged'];
    case 'open':
    case 'in_progress':
      if (task?.status === 'done') {
        return scene.comesWith('task.head-moved')
          ? [ADJUTANT, 'reopened the task, since its branch had moved']
          : [sender, 'reopened the task'];
      }
      return status === 'open' ? [sender, 'set the task back to open'] : undefined;
  }
}

function headMove({ sha }: { sha: string }, { task, story, event }: Scene): Told {
  const soFar = story.only(({ sequence }) => sequence <= event.sequence);
  const move = branchIn(soFar, ({ taskId }) => taskId === event.streamId).moves.at(-1);
  const stale = task?.verdict ? ', so the verdict is stale' : '';
  return move?.approved
    ? [ADJUTANT, `found that the approved push of ${shortSha(sha)} had arrived after all${stale}`]
    : [ON_GITHUB, `moved the branch to ${shortSha(sha)} from outside Adjutant${stale}`];
}

export const TASK_WORDING: Wording<TaskEvent['type']> = {
  'task.opened': ({ number, title, requester, step }, scene) => [
    scene.sender,
    `filed task #${number} for ${scene.name(requester)}${step ? `, as step ${step.stepId} of plan ${step.planNumber}` : ''}: ${quoted(title)}`,
  ],
  'task.detail-added': (_, { sender }) => (sender === ADJUTANT ? undefined : [sender, 'added to what is asked']),
  'task.retitled': ({ title }, { sender }) => [sender, `renamed the task to ${quoted(title)}`],
  'task.files-added': (_, { sender }) => [sender, 'added files to the task'],
  'task.status-changed': statusChange,
  'task.answered': ({ by, question }, scene) => [scene.person(by), `answered ${quoted(question)}`],
  'task.mentioned': ({ by, question }, scene) => [
    scene.person(by),
    question ? `answered ${quoted(question)} on GitHub` : 'added to the task from GitHub',
  ],
  'task.halted': ({ by }, scene) => [scene.person(by), 'stopped the work with /stop'],

  'task.held': (hold) => [ADJUTANT, `held the task, since it ${holdWords(hold)}`],
  'task.released': () => [ADJUTANT, 'let the task go on'],
  'task.retired': ({ why }) => [ADJUTANT, `abandoned the task, since ${RETIREMENT_WORDS[why]}`],

  'task.job-added': ({ kind, sha }, { sender }) => [
    sender,
    kind === 'engineer' ? 'sent an engineer' : `sent a verifier${sha ? ` to check ${shortSha(sha)}` : ''}`,
  ],
  'task.run-started': ({ jobId }, scene) => {
    const runs = scene.task?.jobs.find((job) => job.jobId === jobId)?.runIds.length ?? 0;
    return [scene.job(jobId), runs > 1 ? 'went on' : 'started'];
  },
  'task.job-paused': ({ jobId }, scene) => [scene.job(jobId), 'was paused by a daily cap'],
  'task.job-interrupted': ({ jobId }, scene) => [scene.job(jobId), 'lost its computer'],
  'task.steer-added': ({ steer }, scene) => [
    scene.person(steer.by),
    steer.thread ? "wrote to the engineer in the task's thread" : 'left a note or comment on the plan for the engineer',
  ],
  'task.steer-taken': ({ jobId, steer }, scene) => [scene.job(jobId), `read ${scene.name(steer.by)}'s message`],
  'task.job-ended': ({ jobId, outcome: { status, reason } }, scene) => {
    const { sender } = scene;
    const job = scene.job(jobId);
    return status === 'stopped' && sender !== ADJUTANT
      ? [sender, `stopped the ${job.kind}${because(reason)}`]
      : [job, `${ENDINGS[status]}${because(reason)}`];
  },
  'task.verdict-reported': (verdict, scene) => [
    scene.job(verdict.jobId),
    `${RESULTS[verdict.result]} ${shortSha(verdict.sha)}${isTestsOnly(verdict) ? ' (tests only)' : ''}: ${quoted(verdict.summary)}`,
  ],

  'task.landing-ended': ({ approvalId, sha }, { story }) => {
    const action = story.card(approvalId)?.action;
    const builtOn = sha && action?.kind === 'push' && !action.refs.some(({ to }) => to === sha);
    return builtOn ? [ON_GITHUB, `pushed ${shortSha(sha)} from outside Adjutant`] : undefined;
  },
  'task.pull-request-linked': ({ number, sha }, { sender }) => [
    sender,
    `${sender === ADJUTANT ? 'opened' : 'took up'} pull request #${number} at ${shortSha(sha)}`,
  ],
  'task.head-moved': headMove,

  'task.marked-done': ({ by, head, verdict }, scene) => {
    const passed = verdict?.result === 'pass' && !verdict.stale;
    const standing = head ? `, with ${shortSha(head)} ${passed ? 'verified' : 'not verified'}` : '';
    return [scene.person(by), `pressed Mark done${standing}`];
  },
  'task.priority-set': ({ by, priority }, scene) => [
    scene.person(by),
    priority === undefined ? 'gave the task its usual place in the queue' : 'put the task first in the queue',
  ],
  'task.reassigned': ({ by, requester }, scene) => [
    scene.person(by),
    by === requester ? 'took the task over' : `gave the task to ${scene.name(requester)}`,
  ],
  'task.taken-over': ({ requester }, scene) => [scene.person(requester), 'took the task on'],
  'task.orphaned': ({ requester }, scene) => [
    ADJUTANT,
    `left the task with ${scene.name(requester)}, since its requester is no longer a member`,
  ],
  'task.joined': ({ personId }, scene) => [scene.sender, `joined a request of ${scene.name(personId)}'s to the task`],
  'task.revisit-set': ({ by, revisitAt }, scene) => [
    scene.person(by),
    revisitAt ? `put the task off until ${revisitAt.slice(0, 10)}` : 'kept the task open',
  ],

  'task.told-in-slack': untold,
  'task.visited': untold,
  'task.run-queued': untold,
  'task.run-ended': untold,
  'task.job-parked': untold,
  'task.card-opened': untold,
  'task.card-closed': untold,
  'task.card-posted': untold,
  'task.landing-begun': untold,
  'task.push-failed': untold,
  'task.step-due': untold,
  'task.step-awaited': untold,
  'task.step-ended': untold,
  'task.project-deleted': untold,
};
